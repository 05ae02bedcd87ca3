// A project's selectors as its files have them now, and edits of one.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { portablePath, readUserFile } from '../base/files.ts';
import { parseProject } from './project.ts';
import { findScenarioFiles } from './scenario-files.ts';
import type { Target } from './target.ts';
import { UserError } from '../base/errors.ts';
import { inlineYaml } from '../language/element/inline-yaml.ts';
import { isSameSelector, type Selector } from '../language/element/selector.ts';
import { loadScenarios } from '../language/scenario/load.ts';
import { errorsIn, LoadError } from '../language/scenario/problem.ts';
import { replaceSelector } from '../language/scenario/editing/replace-selector.ts';
import {
  sitesInFile,
  sitesInHooks,
  tokenValues,
  type WrittenSite,
} from '../language/scenario/editing/selector-sites.ts';

/** A selector in a file, whose path is from the project's folder. */
export interface Place extends WrittenSite {
  file: string;
}

export interface FileEdit {
  /** From the project's folder. */
  file: string;
  before: string;
  after: string;
}

export function diffOf({ file, before, after }: FileEdit): string {
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    `a/${file}`,
    `b/${file}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
}

export class ProjectSelectors {
  readonly #target: Target;
  readonly #unsaved: Map<string, string>;

  /** `unsaved` holds texts that stand in for their files. */
  constructor(target: Target, unsaved = new Map<string, string>()) {
    this.#target = target;
    this.#unsaved = unsaved;
  }

  async read(file: string): Promise<string> {
    return this.#unsaved.get(file) ?? readUserFile(path.resolve(this.#target.root, file));
  }

  /** Where a selector that ran is written. The file may have changed since, so the line only breaks a tie. */
  async find(file: string, line: number, ran: Selector): Promise<Place> {
    const fitting = this.#sitesOf(file, await this.read(file)).filter(({ selector }) =>
      tokenValues(selector, ran),
    );
    const literal = fitting.filter(({ selector }) => isSameSelector(selector, ran));
    const choices = [literal, fitting].map((sites) => sites.filter((site) => site.line === line));
    const [site] = [...choices, literal].find(({ length }) => length === 1) ?? choices.flat();
    if (site) return { ...site, file };
    const state = fitting.length > 0 ? 'has moved in' : 'is no longer in';
    throw new UserError(`${inlineYaml(ran)} ${state} ${file} since the run.`, 'run it again');
  }

  /** Files that do not load are passed over. */
  async otherUses(place: Place): Promise<Place[]> {
    const { root, scenariosDirectory, configFile } = this.#target;
    const folder = existsSync(scenariosDirectory)
      ? await findScenarioFiles([scenariosDirectory])
      : [];
    const files = [...folder, configFile]
      .filter(existsSync)
      .map((file) => portablePath(root, file));
    const uses: Place[] = [];
    for (const file of new Set([place.file, ...files])) {
      const sites = await this.read(file)
        .then((text) => this.#sitesOf(file, text))
        .catch(() => []);
      uses.push(...sites.map((site) => ({ ...site, file })));
    }
    return uses.filter(
      ({ file, path: where, selector }) =>
        isSameSelector(selector, place.selector) &&
        (file !== place.file || where.join() !== place.path.join()),
    );
  }

  async replace(place: Place, wanted: Selector): Promise<FileEdit> {
    const { file } = place;
    const before = await this.read(file);
    const after = replaceSelector(before, place, wanted);
    const now = this.#sitesOf(file, after).find((site) => site.path.join() === place.path.join());
    if (now && isSameSelector(now.selector, wanted)) return { file, before, after };
    throw new UserError(
      `Reins cannot change line ${place.line} of ${file} safely.`,
      'change it by hand',
    );
  }

  #sitesOf(file: string, text: string): WrittenSite[] {
    const { root, name, configFile } = this.#target;
    const full = path.resolve(root, file);
    if (full === configFile) {
      const { targets } = parseProject(text, full);
      return targets.filter((one) => one.name === name).flatMap(({ hooks }) => sitesInHooks(hooks));
    }
    const loaded = loadScenarios(text, file);
    if (errorsIn(loaded.problems).length > 0) throw new LoadError(loaded.problems);
    return sitesInFile(loaded);
  }
}
