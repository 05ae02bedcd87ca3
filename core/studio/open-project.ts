import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { requireAddress } from '../config/address.ts';
import { portablePath, readUserFile, writeWhole } from '../config/files.ts';
import { CONFIG_NAME, configIn, parseProject, type Project } from '../config/project.ts';
import { CONFIG_HEADER, createFile, gitignoreOf } from '../config/scaffold.ts';
import { findScenarioFiles } from '../config/scenario-files.ts';
import type { SettingName } from '../config/settings.ts';
import { DEFAULT_ID_ATTRIBUTE, DEFAULT_VIEWPORT, type Target } from '../config/target.ts';
import { UserError } from '../element/errors.ts';
import { SqliteHistory } from '../history/sqlite-history.ts';
import { slug } from '../run/jobs.ts';
import { setValue } from '../scenario/set-value.ts';
import { SIZE_TEXT } from '../scenario/settings.ts';
import type { Fault, ProjectView, TargetForm } from './contract/state.ts';
import { faultOf } from './store.ts';
import type { Draft } from './user-data.ts';

type ConfigEdit = Draft['configEdits'][number];

/** A project as the Studio holds it. Nothing is written to its folder until something is kept there. */
export class OpenProject {
  readonly root: string;
  readonly history: SqliteHistory;
  configEdits: ConfigEdit[] = [];
  targetName: string | null = null;
  #diskText: string | undefined;
  #targets: Target[] = [];
  #doctor: Project['doctor'];
  #fault: Fault | null = null;
  #flows: string[] = [];

  constructor(root: string, notify: (message: string) => void) {
    if (existsSync(root) && !statSync(root).isDirectory())
      throw new UserError(`${root} is not a folder.`);
    this.root = root;
    this.history = new SqliteHistory(root, notify);
  }

  get project(): Project {
    return { root: this.root, targets: this.#targets, doctor: this.#doctor };
  }

  get target(): Target | undefined {
    return this.#targets.find(({ name }) => name === this.targetName) ?? this.#targets[0];
  }

  get scenariosDirectory(): string {
    return this.target?.scenariosDirectory ?? path.join(this.root, 'scenarios');
  }

  get view(): ProjectView {
    return {
      directory: this.root,
      name: path.basename(this.root),
      targets: this.#targets.map(formOf),
      target: this.target?.name ?? null,
      fault: this.#fault,
      flows: this.#flows,
    };
  }

  requireTarget(): Target {
    if (this.#fault) throw new UserError(this.#fault.message, this.#fault.remedy);
    if (this.target) return this.target;
    throw new UserError(
      'This project does not say where its app is.',
      "add a target with the app's address",
    );
  }

  targetAt(url: string): Target | undefined {
    const fitting = this.#targets.filter(
      (target) => URL.parse(target.url)?.origin === new URL(url).origin,
    );
    return fitting.find((target) => target === this.target) ?? fitting[0];
  }

  /** Reads the folder again. */
  async refresh(): Promise<void> {
    const configFile = configIn(this.root);
    try {
      const text = configFile && (await readUserFile(configFile));
      if (text !== this.#diskText || this.#targets.length === 0) {
        this.#diskText = text;
        this.#parse(this.configEdits);
      }
    } catch (error) {
      this.#fault = faultOf(error);
    }
    const folder = this.scenariosDirectory;
    const files = existsSync(folder) ? await findScenarioFiles([folder]) : [];
    this.#flows = files.map((file) => portablePath(this.root, file));
  }

  /** Uses the target at that address, adding one if there is none. */
  useAddress(url: string): void {
    if (this.#fault) this.requireTarget();
    const taken = this.#targets.map(({ name }) => name);
    const unused = ['web', slug(new URL(url).host)].find((name) => !taken.includes(name));
    const name = this.targetAt(url)?.name ?? unused ?? `web-${taken.length + 1}`;
    if (!taken.includes(name)) this.editTarget({ ...BLANK_FORM, name, url });
    this.targetName = name;
  }

  editTarget(typed: TargetForm): void {
    const form = { ...typed, name: typed.name.trim(), url: requireAddress(typed.url) };
    if (form.name === '') throw new UserError('A target needs a name.');
    const current = this.#targets.map(formOf).find(({ name }) => name === form.name);
    const changed = (field: keyof TargetForm): boolean =>
      (form[field].trim() || BLANK_FORM[field]) !== (current ?? BLANK_FORM)[field];
    const values: Partial<Record<SettingName, ConfigEdit['value']>> = {};
    if (changed('url')) values['app.url'] = form.url;
    if (changed('idAttribute')) values['app.idAttribute'] = form.idAttribute.trim() || undefined;
    if (changed('serverCommand'))
      values['services.server.cmd'] = form.serverCommand.trim() || undefined;
    if (changed('screen')) {
      const screen = form.screen.trim() || BLANK_FORM.screen;
      const isSize = SIZE_TEXT.test(screen);
      values['runsOn.browser.emulate'] = isSize ? undefined : screen;
      if (isSize) values['runsOn.browser.viewport'] = screen;
    }
    this.#setSettings(form.name, values);
    this.targetName = form.name;
  }

  declareSecrets(names: string[]): void {
    const { name, secrets } = this.requireTarget();
    const declared = secrets === 'any' ? [] : secrets;
    if (names.every((one) => declared.includes(one))) return;
    this.#setSettings(name, { 'run.secrets': [...new Set([...declared, ...names])] });
  }

  /** Writes each setting where the target has it already, which may be under its flat name. */
  #setSettings(
    targetName: string,
    values: Partial<Record<SettingName, ConfigEdit['value']>>,
  ): void {
    const { spelling = {}, platform = 'web' } =
      this.#targets.find(({ name }) => name === targetName) ?? {};
    const all = { ...(!spelling.platform && { platform }), ...values };
    const edits = Object.entries(all).map(([name, value]) => {
      const keys = spelling[name as SettingName] ?? ['targets', targetName, ...name.split('.')];
      // A server with no command is no server.
      return { keys: name === 'services.server.cmd' && !value ? keys.slice(0, -1) : keys, value };
    });
    this.editConfig(edits);
  }

  /** An edit that would leave a config that does not load is refused, and changes nothing. */
  editConfig(edits: ConfigEdit[]): void {
    const all = [...this.configEdits, ...edits];
    this.#parse(all);
    this.configEdits = all;
  }

  /** Takes back the edits made since these were read. */
  restoreConfig(edits: ConfigEdit[], targetName: string | null): void {
    [this.configEdits, this.targetName] = [edits, targetName];
    this.#parse(edits);
  }

  async writeConfig(): Promise<void> {
    if (this.configEdits.length === 0) return;
    await this.refresh();
    const text = this.#textWith(this.configEdits);
    await writeWhole(this.#configFile, text);
    if (this.#diskText === undefined) await createFile(...gitignoreOf(this.root));
    [this.#diskText, this.configEdits] = [text, []];
  }

  get #configFile(): string {
    return configIn(this.root) ?? path.join(this.root, CONFIG_NAME);
  }

  #textWith(edits: ConfigEdit[]): string {
    return edits.reduce(
      (text, { keys, value }) => setValue(text, keys, value),
      this.#diskText ?? CONFIG_HEADER,
    );
  }

  #parse(edits: ConfigEdit[]): void {
    const hasConfig = this.#diskText !== undefined || edits.length > 0;
    const parsed = hasConfig ? parseProject(this.#textWith(edits), this.#configFile) : undefined;
    [this.#targets, this.#doctor] = [parsed?.targets ?? [], parsed?.doctor];
    this.#fault = null;
  }
}

const BLANK_FORM: TargetForm = {
  name: '',
  url: '',
  serverCommand: '',
  idAttribute: DEFAULT_ID_ATTRIBUTE,
  screen: `${DEFAULT_VIEWPORT.width}x${DEFAULT_VIEWPORT.height}`,
};

function formOf({
  name,
  url,
  server,
  idAttribute,
  browser: { emulate, viewport },
}: Target): TargetForm {
  const screen = emulate === 'desktop' ? `${viewport.width}x${viewport.height}` : emulate;
  return { name, url, serverCommand: server?.cmd ?? '', idAttribute, screen };
}
