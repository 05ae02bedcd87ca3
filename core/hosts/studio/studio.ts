import { existsSync } from 'node:fs';
import { cp, stat } from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../../package.json';
import { requireAddress } from '../../project/config/address.ts';
import { portablePath, slug } from '../../base/files.ts';
import { findConfig } from '../../project/project.ts';
import { UserError } from '../../base/errors.ts';
import { readManifest } from '../../engine/evidence/run-folder.ts';
import { relativeToApp } from '../../features/record/recorder.ts';
import { asLiteral } from '../../language/steps/schema/tokens.ts';
import { Agents } from '../../features/agent/studio/agents.ts';
import type { AppName } from './calls.ts';
import type { AccessForm } from '../../services/studio/calls/access.ts';
import type { DeviceName } from '../../services/studio/calls/devices.ts';
import type { TargetForm } from '../../services/studio/calls/state.ts';
import { dumpFrom } from './devices.ts';
import { Lab } from '../../features/lab/studio/lab.ts';
import { LiveApp } from '../../services/studio/live-app.ts';
import { projectsDirectory, resolveFolder, studioHome } from '../../services/studio/locations.ts';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { Models } from '../../features/ai/studio/models.ts';
import { Playback } from '../../services/studio/playback.ts';
import { restartStaleServer } from '../../services/studio/restart-server.ts';
import { Recording } from '../../features/record/studio/recording.ts';
import { type Keychain, Secrets } from '../../services/studio/secrets.ts';
import type { StartPlace } from './start-place.ts';
import { Store } from '../../services/studio/store.ts';
import { importInto } from '../../services/studio/stored-runs.ts';
import { SuiteRunner } from '../../services/studio/suite-runner.ts';
import { readDraft } from '../../services/studio/user-data.ts';
import { Workspace } from '../../services/studio/workspace.ts';

/** Polling sees every way that editors and Git replace a file, on every file system. */
const DISK_POLL_MS = 500;
const LAST_CLEANUP_MS = 10_000;

/** What differs between Electron and a browser. */
export interface Host {
  kind: 'electron' | 'browser';
  keychain?: Keychain;
  chooseFolder?(): Promise<string | undefined>;
  openServer?(url: string): Promise<void>;
}

/** The Studio without its window: its parts, and the moves that involve several of them. */
export class Studio {
  readonly host: Host;
  readonly store: Store;
  readonly workspace: Workspace;
  readonly secrets: Secrets;
  readonly live: LiveApp;
  readonly playback: Playback;
  readonly recording: Recording;
  readonly suite: SuiteRunner;
  readonly lab: Lab;
  readonly models: Models;
  readonly agents = new Agents(this);
  readonly #poll: NodeJS.Timeout;
  #historyStamp = '';

  constructor(host: Host) {
    this.host = host;
    this.store = new Store({ kind: host.kind, version, hasKeychain: host.keychain !== undefined });
    this.workspace = new Workspace(this.store);
    this.secrets = new Secrets(this.store, this.workspace, host.keychain);
    this.live = new LiveApp(this.store, this.secrets.masker);
    this.live.secretsIn = (root) => this.secrets.knownIn(root);
    this.playback = new Playback(this);
    this.recording = new Recording(this, this.playback);
    this.suite = new SuiteRunner(this, this.playback);
    this.lab = new Lab(this, this.playback);
    this.models = new Models(this, host.keychain);
    this.workspace.onChange = () => {
      this.secrets.publish();
      this.playback.followFlow();
    };
    // What cannot be read now is read again at the next poll, and a save reports its own failure.
    this.#poll = setTimeout(
      () =>
        void this.#syncWithDisk()
          .catch(() => undefined)
          .finally(() => this.#poll.refresh()),
      DISK_POLL_MS,
    ).unref();
  }

  async goTo(place: StartPlace | undefined): Promise<void> {
    if (!place) return;
    if (place.kind === 'demo') return this.openDemo();
    // An app that is out of reach shows in the window, where the address can be corrected.
    if (place.kind === 'address')
      return void this.createFlow({ url: place.url }, place.directory).catch(() => undefined);
    if (place.kind === 'dump') return this.store.set({ dump: await dumpFrom(place) });
    if (place.kind === 'folder') return this.openProject(place.path);
    if (place.kind === 'archive') {
      await this.openProject(place.project);
      const { uuid } = await importInto(this.workspace.requireProject(), place);
      return this.#showRun(uuid);
    }
    const config = findConfig(place.path);
    const parent = path.dirname(place.path);
    const root = config
      ? path.dirname(config)
      : ['runs', 'scenarios'].includes(path.basename(parent))
        ? path.dirname(parent)
        : parent;
    await this.openProject(root);
    if (place.kind === 'flow') return this.openFlow(portablePath(root, place.path));
    const manifest = await readManifest(place.path);
    await this.workspace.requireProject().history.add(manifest, place.path);
    this.#showRun(manifest.uuid);
  }

  async openProject(directory: string): Promise<void> {
    const root = resolveFolder(directory);
    if (!existsSync(root)) throw new UserError(`There is no folder ${root}.`);
    const project = await this.workspace.load(root);
    await this.leaveFlow();
    await this.live.close();
    this.workspace.show(project);
    await this.secrets.environmentOf(project);
  }

  /** Opens a copy, so that the demo can be changed wherever Reins is installed. */
  async openDemo(): Promise<void> {
    const copy = path.join(studioHome(), 'demo-shop');
    const filter = (source: string): boolean => !['runs', '.reins'].includes(path.basename(source));
    await cp(path.join(PACKAGE_ROOT, 'resources', 'demo'), copy, {
      recursive: true,
      force: false,
      filter,
    });
    await this.openProject(copy);
  }

  folderFor(app: AppName): string {
    const { project } = this.workspace;
    const known =
      'url' in app
        ? project?.targetAt(requireAddress(app.url))
        : project?.targetFor(app.device.platform, app.appId.trim());
    const fits = project && (known ?? (!project.target && existsSync(project.root)));
    const name = 'url' in app ? new URL(requireAddress(app.url)).host : app.appId;
    return fits ? project.root : path.join(projectsDirectory(), slug(name) || 'app');
  }

  async createFlow(
    app: AppName,
    directory: string | undefined,
    access?: AccessForm,
  ): Promise<void> {
    const url = 'url' in app ? requireAddress(app.url) : '';
    const project = await this.workspace.load(
      directory?.trim() ? resolveFolder(directory) : this.folderFor(app),
    );
    await this.leaveFlow();
    const { configEdits, targetName } = project;
    if ('url' in app) project.useAddress(url);
    else project.useApp(app.device, app.appId.trim());
    const { url: appUrl } = project.requireTarget();
    const steps = url === appUrl ? [] : [{ navigate: asLiteral(relativeToApp(url, appUrl)) }];
    try {
      const secrets = this.secrets.editAccess(project, access);
      await this.playback.launch(project);
      this.#tellOf(secrets);
      if (steps.length > 0) await this.live.requireSession().app().navigate(url);
    } catch (error) {
      project.restoreConfig(configEdits, targetName);
      throw error;
    }
    if (this.live.standsAfter([])) this.live.notePath(steps);
    this.workspace.newFlow(project, steps);
    await this.recording.start({});
  }

  async openFlow(file: string): Promise<void> {
    await this.leaveFlow();
    await this.workspace.openFlow(file);
  }

  async restoreDraft(id: string): Promise<void> {
    const draft = readDraft(id);
    if (!draft) throw new UserError('That draft is gone.');
    await this.leaveFlow();
    if (draft.project !== this.workspace.project?.root) await this.live.close();
    await this.workspace.restoreDraft(draft);
    await this.secrets.environmentOf(this.workspace.requireProject());
  }

  async saveTarget(form: TargetForm): Promise<void> {
    const project = this.workspace.requireProject();
    await this.#changeTarget(() => {
      const { configEdits, targetName } = project;
      try {
        project.editTarget(form);
        this.#tellOf(this.secrets.editAccess(project, form.access));
      } catch (error) {
        project.restoreConfig(configEdits, targetName);
        throw error;
      }
    });
    if (existsSync(project.root)) await project.writeConfig();
  }

  useTarget(name: string): Promise<void> {
    return this.#changeTarget(() => (this.workspace.requireProject().targetName = name));
  }

  /** A recording whose device was lost goes on there. */
  async useDevice({ platform, id }: DeviceName): Promise<void> {
    this.playback.requireIdle();
    this.workspace.requireProject().deviceIds[platform] = id;
    // A failure to start shows in the mirror.
    await this.connect().catch(() => undefined);
  }

  /** Opens the app afresh. A recording that lost its browser goes on from where it stood. */
  async connect(): Promise<void> {
    const { recording } = this.store.state;
    if (!recording) return this.playback.launch(this.workspace.requireProject());
    await this.recording.end();
    await this.live.closeSession();
    await this.recording.start({ at: recording.next });
  }

  async leaveFlow(): Promise<void> {
    await this.playback.stop();
    await this.recording.end();
    await this.playback.cleanUp();
  }

  async close(): Promise<void> {
    clearTimeout(this.#poll);
    this.agents.close();
    await this.playback.stop();
    // Quitting must not hang on an app that no longer answers.
    const limit = setTimeout(() => void this.playback.stop(), LAST_CLEANUP_MS);
    await this.playback.cleanUp().finally(() => clearTimeout(limit));
    await Promise.all([this.live.close(), this.workspace.project?.history.close()]);
  }

  #tellOf(secrets: string[]): void {
    if (secrets.length > 0)
      this.store.inform(
        `For \`reins run\`, set ${secrets.join(' and ')} in the environment or in .env.`,
      );
  }

  #showRun(startRun: string): void {
    this.store.set({ startRun, runsRevision: this.store.state.runsRevision + 1 });
  }

  async #changeTarget(change: () => void): Promise<void> {
    if (this.recording.isOn)
      throw new UserError('The target cannot change during a recording.', 'stop recording first');
    this.playback.requireIdle();
    change();
    this.workspace.publish();
    // A failure to start shows in the mirror.
    if (this.live.session) await this.connect().catch(() => undefined);
  }

  async #syncWithDisk(): Promise<void> {
    await this.workspace.sync();
    await this.playback.followDisk();
    const { project } = this.workspace;
    if (!project) return;
    // A failure to start shows in the mirror.
    restartStaleServer(this, project).catch(() => undefined);
    // The CLI adds runs too.
    const files = ['history.db', 'history.db-wal'].map((name) =>
      path.join(project.root, '.reins', name),
    );
    const stamp = (
      await Promise.all(
        files.map((file) =>
          stat(file).then(
            ({ mtimeMs }) => mtimeMs,
            () => 0,
          ),
        ),
      )
    ).join();
    if (stamp !== this.#historyStamp)
      this.store.set({ runsRevision: this.store.state.runsRevision + 1 });
    this.#historyStamp = stamp;
    await this.agents.sync();
  }
}
