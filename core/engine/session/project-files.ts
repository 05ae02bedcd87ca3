import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { confined, displayPath, portablePath, readUserFile } from '../../base/files.ts';
import { projectFile } from '../../project/suite.ts';
import type { Target } from '../../project/target.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Attachment, Services, VisualRequest } from '../../language/steps/services.ts';
import { goldenHash } from '../evidence/golden-hash.ts';
import type { Capture } from './capture.ts';

type FileServices = Pick<Services, 'locateUploads' | 'breachesOf' | 'readGolden' | 'compareScreen'>;

/** What steps read from the project. `shoot` takes a lossless picture of the screen. */
export function projectFiles(
  target: Target,
  scenarioFile: string,
  shoot: () => Promise<Capture>,
): FileServices {
  return {
    async locateUploads(names) {
      return names.map((name) => {
        const file = projectFile(target.root, scenarioFile, name);
        if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
        throw new UserError(
          `There is no file ${displayPath(file)} to upload.`,
          "a path from the scenario's own folder",
        );
      });
    },

    breachesOf: (json, name) => breachesOfFile(json, name, target, scenarioFile),

    async readGolden(name) {
      const { file, directory } = place('goldens', name, target, scenarioFile);
      if (!existsSync(file)) return { golden: undefined, directory };
      const golden = await readJson(file);
      return { golden, directory, hash: goldenHash(golden) };
    },

    async compareScreen(asked) {
      const request = withEngine(asked, target);
      const { file, directory } = place('baselines', request.baseline, target, scenarioFile);
      const stored = existsSync(file) ? await readFile(file) : undefined;
      const [{ picture, tree }, { comparePixels }] = await Promise.all([
        shoot(),
        import('./pixels.ts'),
      ]);
      const { actual, diff, percent, sizes } = comparePixels(
        picture.data,
        tree.viewport,
        stored,
        request,
      );

      const files: Attachment[] = [];
      const keep = (name: string, content: Uint8Array, area = request.crop): string => {
        files.push({ name, kind: 'visual', content, screen: tree, area });
        return name;
      };
      const name = `${path.basename(file, '.png')}.png`;
      const { width, height } = tree.viewport;
      const whole = keep('visual-actual.png', request.crop ? picture.data : actual, [
        0,
        0,
        width,
        height,
      ]);
      const outcome = {
        baseline_name: request.baseline,
        baseline_directory: directory,
        actual: request.crop ? keep(`actual-${name}`, actual) : whole,
        baseline: stored ? keep(`baseline-${name}`, stored) : null,
        diff: diff ? keep(`diff-${name}`, diff) : null,
        diff_pct: percent ?? null,
        missing: !stored,
        engine: request.compare,
        element_scoped: request.crop !== undefined,
      };
      return { outcome, files, sizes };
    },
  };
}

/** It throws where the schema's file is missing or unusable. */
export async function breachesOfFile(
  json: unknown,
  name: string,
  target: Target,
  scenarioFile: string,
): Promise<string[]> {
  const schema = await readJson(place('schemas', name, target, scenarioFile).file);
  return (await import('./json-schemas.ts')).breachesOf(json, schema, name);
}

function place(
  kind: keyof Target['directories'],
  name: string,
  target: Target,
  scenarioFile: string,
): { file: string; directory: string } {
  const folder = target.directories[kind] ?? path.resolve(path.dirname(scenarioFile), kind);
  const file = confined(folder, path.resolve(folder, name), `the ${kind} directory`);
  return { file, directory: portablePath(target.root, folder) };
}

function withEngine(
  request: VisualRequest,
  { visualCompare }: Target,
): VisualRequest & { compare: Target['visualCompare'] } {
  const { compare = visualCompare, colorTolerance, antialiasing } = request;
  if (compare === 'exact' && (colorTolerance ?? antialiasing) !== undefined) {
    throw new UserError(
      '`colorTolerance` and `antialiasing` have no effect on an exact comparison.',
      'compare: pixelmatch',
    );
  }
  return { ...request, compare };
}

async function readJson(file: string): Promise<unknown> {
  const text = await readUserFile(file);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${displayPath(file)} is not JSON: ${messageOf(error)}.`);
  }
}
