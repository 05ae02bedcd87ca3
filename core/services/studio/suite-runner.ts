import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../base/errors.ts';
import { portablePath } from '../../base/files.ts';
import { counted } from '../../base/wording.ts';
import { hasFailed, type Manifest, wasCancelled } from '../../engine/evidence/manifest.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { tallyOf } from '../../engine/evidence/verdict.ts';
import type { Earlier } from '../../engine/run/failed-before.ts';
import { failedAmong, select } from '../../engine/run/run-options.ts';
import { declaredSecrets, secretNamesIn } from '../../engine/session/bindings.ts';
import { errorsIn, LoadError } from '../../language/scenario/problem.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { Environment } from '../../project/environment.ts';
import { siblingsIn } from '../../project/parties.ts';
import { loadSuite, type Suite } from '../../project/suite.ts';
import { openingValues, type Target } from '../../project/target.ts';
import { reuseNote, runFault } from '../../results/reports/outcome.ts';
import { AppRuntime } from '../runtime/app-runtime.ts';
import { keptRun } from '../runtime/kept-run.ts';
import { secretsFrom } from '../runtime/runtime.ts';
import { prepareRun } from '../runtime/suite-run.ts';
import { unsavedFiles } from './calls/state.ts';
import type { SuiteOutline, SuiteRequest, SuiteView } from './calls/suite.ts';
import type { OpenProject } from './open-project.ts';
import type { StudioParts } from './means.ts';
import type { Playback } from './playback.ts';
import { faultOf } from './store.ts';
import { storedRun } from './stored-runs.ts';
import { suiteAfter } from './suite-progress.ts';

/** Runs the saved suite as `reins run` does: with a server and browsers of its own, not the mirror's. */
export class SuiteRunner {
  readonly #parts: StudioParts;
  readonly #playback: Playback;

  constructor(parts: StudioParts, playback: Playback) {
    this.#parts = parts;
    this.#playback = playback;
  }

  async outline(): Promise<SuiteOutline> {
    const target = this.#parts.workspace.requireProject().requireTarget();
    const scenarios = selected(await savedSuite(target), target, undefined);
    const tagged = Map.groupBy(
      scenarios.flatMap(({ tags }) => [...new Set(tags)]),
      (name) => name,
    );
    const tags = [...tagged].map(([name, { length }]) => ({ name, scenarios: length }));
    return { scenarios: scenarios.length, tags: tags.sort((a, b) => a.name.localeCompare(b.name)) };
  }

  /** Throws at once if the Studio is busy. All else shows in the state. */
  start(request: SuiteRequest): void {
    const { store, workspace } = this.#parts;
    const project = workspace.requireProject();
    const { name: target } = project.requireTarget();
    const { tag, failedIn } = request;
    void this.#playback.exclusively(async (signal) => {
      const suite: SuiteView = {
        status: 'starting',
        subject: failedIn ? 'The failed ones again' : tag ? `The tag ${tag}` : 'The whole suite',
        target,
        startedAt: Date.now() / 1000,
        total: 0,
        tally: tallyOf({ scenarios: [] }),
        running: [],
        results: [],
        notes: [],
        uncleaned: { count: 0, listed: [] },
      };
      store.set({ suite, replaying: 'Running the suite' });
      const ending = await this.#run(project, request, signal).then(
        endingOf,
        (error: unknown): Partial<SuiteView> => {
          const { message, remedy } = faultOf(error);
          const fault = { message: this.#parts.secrets.masker.text(message), remedy };
          return signal.aborted ? { status: 'stopped' } : { status: 'refused', fault };
        },
      );
      this.#update(() => ({ ...ending, running: [] }));
      store.set({ replaying: null, runsRevision: store.state.runsRevision + 1 });
    });
  }

  async #run(project: OpenProject, request: SuiteRequest, signal: AbortSignal): Promise<Manifest> {
    const { store, workspace, live } = this.#parts;
    const { tag, failedIn, workers } = request;
    await workspace.sync();
    const target = project.requireTarget();
    const suite = await savedSuite(target);
    const earlier = failedIn ? await verdictsIn(project, failedIn, target) : undefined;
    const unsaved = unsavedFiles(store.state);
    if (unsaved.length > 0) this.#note(`It left out the unsaved edits of ${unsaved.join(', ')}.`);
    const needed = secretsOf(selected(suite, target, tag), target);
    const secrets = secretsFrom(await this.#environment(needed), target, suite.scenarios);

    const app = new AppRuntime();
    try {
      const sources = [target.scenariosDirectory];
      const options = { tag: tag === undefined ? undefined : [tag], workers };
      const wanted = { suite, sources, target, options, secrets, earlier };
      const { run } = await prepareRun(app, wanted);
      const standIns = failedAmong(suite.scenarios, { target, masker: secrets.masker, earlier });
      const lost = standIns.filter(({ length }) => length === 0).length;
      if (lost > 0) this.#note(`The suite no longer has ${counted(lost, 'scenario')} that failed.`);
      signal.throwIfAborted();
      await project.writeConfig();
      // The mirror would hold the device, or a server with the data of earlier work.
      await this.#playback.cleanUp(signal);
      await live.close();
      store.set({ playback: null });
      await app.start(target, secrets.environment, signal);
      if (app.reusedServer) this.#note(secrets.masker.text(reuseNote(app.reusedServer)));
      const { runId, listeners } = await keptRun(project.root, project.history);
      return await run({
        runId,
        signal,
        listeners: [...listeners, (event) => this.#update((view) => suiteAfter(view, event))],
        onListenerError: store.report,
        manualSignIn: (name) => {
          const state = this.#parts.secrets.signIn(name);
          if (state) this.#note(`It used your sign-in "${name}", which \`reins run\` lacks.`);
          return state;
        },
      });
    } catch (error) {
      const { message, remedy } = faultOf(error);
      throw new UserError(secrets.masker.text(message), remedy);
    } finally {
      await app.close();
    }
  }

  /** The project's, and the values of those secrets that only the Studio has. */
  async #environment(needed: string[]): Promise<Environment> {
    const { secrets, workspace } = this.#parts;
    const project = workspace.requireProject();
    const own = await secrets.environmentOf(project);
    const environment = await secrets.environmentWith(needed, project);
    if (!environment) throw new UserError('The suite needs its secrets before it can run.');
    const added = needed.filter((name) => environment[name] && environment[name] !== own[name]);
    if (added.length > 0)
      this.#note(`For \`reins run\`, set ${added.join(' and ')} in the environment or in .env.`);
    return environment;
  }

  #note(note: string): void {
    this.#update(({ notes }) => ({ notes: [...new Set([...notes, note])] }));
  }

  #update(changesOf: (view: SuiteView) => Partial<SuiteView> | undefined): void {
    const { store } = this.#parts;
    const { suite } = store.state;
    const changes = suite && changesOf(suite);
    if (changes) store.set({ suite: { ...suite, ...changes } });
  }
}

async function savedSuite(target: Target): Promise<Suite> {
  const folder = target.scenariosDirectory;
  const suite = existsSync(folder) ? await loadSuite([folder], target) : undefined;
  const errors = errorsIn(suite?.problems ?? []).map((error) => ({
    ...error,
    file: portablePath(target.root, path.resolve(error.file)),
  }));
  if (errors.length > 0) throw new LoadError(errors);
  if (suite?.scenarios.length) return suite;
  throw new UserError('This project has no saved scenario.', 'record a flow, and save it');
}

function selected({ scenarios }: Suite, target: Target, tag: string | undefined): Scenario[] {
  const selection = { sources: [], target, masker: new Masker() };
  return select(scenarios, { tag: tag === undefined ? undefined : [tag] }, selection);
}

/** One that the config does not declare stays unset, as it does for `reins run`. */
function secretsOf(scenarios: Scenario[], target: Target): string[] {
  const running = scenarios.filter(({ skip }) => !skip);
  const siblings = running.flatMap((one) => siblingsIn(one, target).map(([, other]) => other));
  const targets = [target, ...new Map(siblings.map((one) => [one.name, one])).values()];
  const declared = targets.flatMap(declaredSecrets);
  const used = secretNamesIn([running, targets.map(openingValues), target.mailbox]);
  return used.filter((name) => declared.includes(name));
}

async function verdictsIn(
  { history }: OpenProject,
  uuid: string,
  target: Target,
): Promise<Earlier> {
  const { manifest } = await storedRun(history, uuid);
  if (manifest.target !== target.name)
    throw new UserError(
      `That run was on the target ${manifest.target}, and ${target.name} is in use.`,
      `choose ${manifest.target} in the top bar`,
    );
  const keys = new Set(manifest.scenarios.filter(hasFailed).map(({ key }) => key));
  if (keys.size === 0) throw new UserError('No scenario had failed when that run was stopped.');
  const ranAt = new Map(manifest.scenarios.map(({ key }) => [key, manifest.started_at]));
  return { failedKeys: [...keys], ranAt };
}

function endingOf(manifest: Manifest): Partial<SuiteView> {
  const { ok, uuid: runUuid, scenarios } = manifest;
  const message = runFault(manifest);
  const status = scenarios.some(wasCancelled) ? 'stopped' : ok ? 'passed' : 'failed';
  return { status, runUuid, fault: message === undefined ? undefined : { message } };
}
