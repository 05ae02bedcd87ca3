import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { portablePath, readUserFile, writeWhole, slug } from '../../base/files.ts';
import { CONFIG_NAME, configIn, parseProject, type Project } from '../../project/project.ts';
import { CONFIG_HEADER, createFile, gitignoreOf } from '../../project/scaffold.ts';
import { findScenarioFiles, withoutComponents } from '../../project/scenario-files.ts';
import type { SettingName } from '../../project/config/settings.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { SqliteHistory } from '../../results/history/sqlite-history.ts';
import { setValue } from '../../language/scenario/editing/set-value.ts';
import { declaredSecrets } from '../../engine/session/bindings.ts';
import { accessChange } from './access-form.ts';
import type { AccessForm } from './calls/access.ts';
import type { DeviceName } from './calls/devices.ts';
import { BLANK_FORM, type Fault, type ProjectView, type TargetForm } from './calls/state.ts';
import { faultOf } from './store.ts';
import { changedSettings, formOf } from './target-form.ts';
import type { Draft } from './user-data.ts';

type ConfigEdit = Draft['configEdits'][number];

/** A project as the Studio holds it. Nothing is written to its folder until something is kept there. */
export class OpenProject {
  readonly root: string;
  readonly history: SqliteHistory;
  configEdits: ConfigEdit[] = [];
  targetName: string | null = null;
  /** The devices that the user chose. They are of this machine, and so not in the config. */
  readonly deviceIds: Partial<Record<Target['platform'], string>> = {};
  #diskText: string | undefined;
  #targets: Target[] = [];
  #doctor: Project['doctor'];
  #fault: Fault | null = null;
  #flows: string[] = [];
  #components: string[] = [];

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
      components: this.#components,
    };
  }

  requireTarget(): Target {
    if (this.#fault) throw new UserError(this.#fault.message, this.#fault.remedy);
    const { target } = this;
    const id = target && this.deviceIds[target.platform];
    if (target) return id ? { ...target, device: { ...target.device, ids: [id] } } : target;
    throw new UserError(
      'This project does not say where its app is.',
      "add a target with the app's address",
    );
  }

  targetAt(url: string): Target | undefined {
    return this.#find((target) => URL.parse(target.url)?.origin === new URL(url).origin);
  }

  targetFor(platform: Target['platform'], appId: string): Target | undefined {
    return this.#find((target) => target.platform === platform && target.device.appId === appId);
  }

  /** The one in use comes first. */
  #find(fits: (target: Target) => boolean): Target | undefined {
    return this.target && [this.target, ...this.#targets].find(fits);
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
    const flows = new Set(await withoutComponents(files));
    const shown = (file: string): string => portablePath(this.root, file);
    this.#flows = [...flows].map(shown);
    this.#components = files.filter((file) => !flows.has(file)).map(shown);
  }

  /** Uses the target at that address, adding one if there is none. */
  useAddress(url: string): void {
    this.#use(this.targetAt(url), slug(new URL(url).host), { url });
  }

  /** Uses the target of that app, adding one if there is none. */
  useApp({ platform, id }: DeviceName, appId: string): void {
    this.#use(this.targetFor(platform, appId), slug(appId), { platform, appId });
    this.deviceIds[platform] = id;
  }

  #use(known: Target | undefined, ownName: string, fields: Partial<TargetForm>): void {
    if (this.#fault) this.requireTarget();
    const form = { ...BLANK_FORM, ...fields };
    const taken = this.#targets.map(({ name }) => name);
    const unused = [form.platform, ownName].find((name) => !taken.includes(name));
    const name = known?.name ?? unused ?? `${form.platform}-${taken.length + 1}`;
    if (!known) this.editTarget({ ...form, name });
    this.targetName = name;
  }

  editTarget(typed: TargetForm): void {
    const name = typed.name.trim();
    if (name === '') throw new UserError('A target needs a name.');
    const current = this.#targets.map(formOf).find((form) => form.name === name);
    this.#setSettings(name, changedSettings(typed, current), typed.platform);
    this.targetName = name;
  }

  /** Of the target in use. Gives the values of the secrets that its settings now name. */
  editAccess(typed: AccessForm): Map<string, string> {
    const target = this.requireTarget();
    const { settings, secrets } = accessChange(typed, target);
    if (Object.keys(settings).length > 0) this.#setSettings(target.name, settings);
    this.declareSecrets([...secrets.keys()]);
    return secrets;
  }

  declareSecrets(names: string[]): void {
    const target = this.requireTarget();
    const [{ name }, declared] = [target, declaredSecrets(target)];
    if (names.every((one) => declared.includes(one))) return;
    this.#setSettings(name, { 'run.secrets': [...new Set([...declared, ...names])] });
  }

  /** Writes each setting where the target has it already, which may be under its flat name. */
  #setSettings(
    targetName: string,
    values: Partial<Record<SettingName, ConfigEdit['value']>>,
    platformIfNew: Target['platform'] = 'web',
  ): void {
    const { spelling = {}, platform = platformIfNew } =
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
