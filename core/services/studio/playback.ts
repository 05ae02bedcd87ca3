import { type KeptRun, keptRun } from '../runtime/kept-run.ts';
import { openingValues } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { resolveOne } from '../../language/element/match.ts';
import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import type { Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { RunEvent } from '../../engine/evidence/events.ts';
import { failureOf, type ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import type { StepWatcher } from '../../engine/run/plan.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import { partOf, type Scenario } from '../../language/scenario/scenario.ts';
import type { Bindings } from '../../engine/session/bindings.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';
import type { PlaybackView } from './calls/state.ts';
import type { LiveApp } from './live-app.ts';
import type { OpenProject } from './open-project.ts';
import { afterEvent } from './playback-progress.ts';
import { expandFlow } from './runnable.ts';
import type { Secrets } from './secrets.ts';
import type { Store } from './store.ts';
import type { Workspace } from './workspace.ts';

export interface PlayRequest {
  from?: number;
  to?: number;
  verifies?: boolean;
  /** In a browser window that the user can see and use. */
  inWindow?: boolean;
  watcher?: StepWatcher;
  /** The step of which this replay tries another form. Such a replay is not stored. */
  trying?: number;
  /** These requests never leave the browser. */
  withholds?: (request: { method: string; url: string }) => boolean;
}

export interface Ending extends PlaybackView {
  wasStopped: boolean;
}

/** As long as a timer can wait. */
const FOR_EVER_MS = 2 ** 31 - 1;

export interface StudioParts {
  store: Store;
  workspace: Workspace;
  secrets: Secrets;
  live: LiveApp;
}

/** Opens the app and runs steps in the mirror, one job at a time, through the CLI's own runner. */
export class Playback {
  /** Takes over a run of the whole flow, where there is a recording to compare it with. */
  compare: (signal: AbortSignal) => Promise<boolean> | undefined = () => undefined;
  readonly #parts: StudioParts;
  /** For each recorded selector, the others that named its element at the time. */
  readonly #alternatives = new Map<string, RankedSelector[]>();
  #job: { controller: AbortController; done: Promise<unknown> } | undefined;
  #pausesAfterStep = false;
  /** The data row that a part of the flow runs with: the one that failed, else the first. */
  #row = 0;

  constructor(parts: StudioParts) {
    this.#parts = parts;
  }

  get isBusy(): boolean {
    return this.#job !== undefined;
  }

  requireIdle(): void {
    if (this.isBusy) throw new UserError('A run is going on.', 'stop it first');
  }

  noteAlternatives([best, ...others]: RankedSelector[]): void {
    if (best) this.#alternatives.set(JSON.stringify(best.selector), others);
  }

  pause(): void {
    this.#pausesAfterStep = true;
  }

  async stop(): Promise<void> {
    const job = this.#job;
    job?.controller.abort(new UserError('cancelled'));
    if (['secrets', 'value'].includes(this.#parts.store.state.prompt?.kind ?? ''))
      this.#parts.store.answer({ answer: 'cancel' });
    await job?.done.catch(() => undefined);
  }

  /** Opens the app at its start, and throws if it cannot. */
  launch(project: OpenProject): Promise<void> {
    const { store, live, secrets } = this.#parts;
    return this.exclusively(async (signal) => {
      store.set({ playback: null });
      try {
        const target = project.requireTarget();
        const bindings = await secrets.bindingsFor(openingValues(target), project);
        if (!bindings) throw new UserError('The app needs its secrets before it can be opened.');
        const backend = await live.prepare(target, await secrets.environmentOf(project), signal);
        const session = await live.openSession({
          backend,
          target,
          bindings,
          masker: secrets.masker.with(target.redact),
        });
        // An app that never looks ready stays open, so that the user can see why.
        await session.launch(signal).catch((error: unknown) => {
          if (session.wasReady !== false) throw error;
          store.report(error);
        });
        await live.shown();
        live.notePath(
          target.hooks.setup.length > 0 || target.prelude || target.signIn ? undefined : [],
        );
      } catch (error) {
        await (signal.aborted ? live.closeSession() : live.fail(error));
        throw error;
      }
    });
  }

  /** Throws at once if the flow cannot be run. The promise says whether the steps passed. */
  play(request: PlayRequest): Promise<boolean> {
    const { workspace, live } = this.#parts;
    workspace.requireFlow().requireScenario();
    workspace.requireProject().requireTarget();
    if (request.from) live.requireSession();
    const isWhole = !request.from && request.to === undefined;
    return this.exclusively(async (signal) => {
      const compared = isWhole ? this.compare(signal) : undefined;
      if (compared) return compared;
      const ending = await this.replayFlow(request, signal);
      const [flow, ok] = [workspace.requireFlow(), ending?.status === 'passed'];
      if (ending && isWhole && !ending.wasStopped)
        flow.setProof(ok ? (flow.view.proof ?? 'passed') : null);
      if (ending) this.conclude(ending);
      return ok;
    });
  }

  conclude(playback: PlaybackView): void {
    const { store } = this.#parts;
    store.set({
      playback: { ...playback, trying: undefined },
      runsRevision: store.state.runsRevision + 1,
    });
  }

  /** Gives the work the app, to run the scenario in the mirror as often as it needs. Null when it is stopped. */
  replay<Result>(
    scenario: Scenario,
    work: (runtime: Runtime, tell: (activity: string) => void) => Promise<Result>,
    keepsApp?: (result: Result | null) => boolean,
  ): Promise<Result | null> {
    const { store, workspace, secrets, live } = this.#parts;
    const project = workspace.requireProject();
    const tell = (activity: string): void =>
      store.set({ replaying: secrets.masker.text(activity) });
    return this.exclusively(async (signal) => {
      let result: Result | null = null;
      try {
        store.set({ playback: null, replaying: 'Starting the app' });
        const bindings = await this.#bindingsFor([scenario], project);
        if (!bindings) return null;
        await project.writeConfig();
        const target = project.requireTarget();
        const backend = await live.prepare(
          targetFor(scenario, target),
          await secrets.environmentOf(project),
          signal,
        );
        const { sessions } = live;
        const manualSignIn = (name: string): string | undefined => secrets.signIn(name);
        result = await work(
          { target, backend, bindings, masker: secrets.masker, signal, sessions, manualSignIn },
          tell,
        );
        return signal.aborted ? null : result;
      } catch (error) {
        if (signal.aborted) return null;
        throw error;
      } finally {
        if (signal.aborted || !keepsApp?.(result)) await live.closeSession();
        store.set({ replaying: null, runsRevision: store.state.runsRevision + 1 });
      }
    });
  }

  /** It still shows as running, until `conclude`. Undefined where it could not run, which the state says. */
  async replayFlow(
    { from = 0, to, verifies, inWindow, watcher, trying, withholds }: PlayRequest,
    signal: AbortSignal,
  ): Promise<Ending | undefined> {
    const { store, workspace, secrets, live } = this.#parts;
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    const isWhole = from === 0 && to === undefined;
    const rows = await expandFlow(project, flow);
    const scenarios = isWhole ? rows : [partOf(rows[this.#row] ?? rows[0], from, to)];
    const bindings = await this.#bindingsFor(scenarios, project);
    if (!bindings) return undefined;
    const target = project.requireTarget();
    const steps = flow.steps;
    const followsPath = from === 0 || live.standsAfter(flow.pathTo(from));
    const earlier = Object.entries(store.state.playback?.steps ?? {}).filter(
      ([index]) => Number(index) < from,
    );
    const purpose = !isWhole ? 'partial' : verifies ? 'verify' : 'run';
    store.set({
      playback: {
        purpose,
        status: 'running',
        steps: Object.fromEntries(earlier),
        next: from,
        failure: null,
        runUuid: null,
        trying,
      },
    });

    try {
      if (live.frozen) await live.freeze(false);
      const backend =
        (from > 0 && live.backend) ||
        (await live.prepare(
          targetFor(rows[0], target),
          await secrets.environmentOf(project),
          signal,
          inWindow,
        ));
      const stored = isWhole && trying === undefined ? await this.#storage(project) : undefined;
      const {
        uuid,
        ok,
        scenarios: records,
      } = await runScenarios({
        runId: stored?.runId ?? '',
        kind: verifies ? 'verify' : 'run',
        sourceName: flow.file,
        scenarios,
        target,
        backends: [backend],
        bindings,
        masker: secrets.masker,
        keep: stored ? target.keep : 'none',
        signal,
        listeners: [...(stored?.listeners ?? []), (event) => this.#follow(event)],
        onListenerError: store.report,
        holdsOnFailure: true,
        watcher,
        reusedServer: live.reusedServer,
        knownVars: from > 0 ? [...live.requireSession().vars.keys()] : [],
        manualSignIn: (name) => secrets.signIn(name),
        sessions: {
          acquire: async (options) =>
            from > 0
              ? Object.assign(live.requireSession(), { bindings })
              : live.openSession({
                  ...options,
                  ...(withholds && { delay: (request) => (withholds(request) ? FOR_EVER_MS : 0) }),
                }),
          release: async () => {},
        },
      });
      const failed = records.find((record) => !record.ok && !signal.aborted);
      if (isWhole) this.#row = failed?.yaml_index ?? 0;
      if (ok) this.#update({ next: to ?? steps.length });
      const isMidStep = records.some((record) => record.steps.some((step) => !step.ok));
      live.notePath(followsPath && !isMidStep ? flow.pathTo(this.#view.next) : undefined);
      if (live.session) await live.shown();
      else if (store.state.app.status === 'starting') await this.#closeUnlaunched(failed?.failure);
      return {
        ...this.#view,
        status: ok ? 'passed' : failed ? 'failed' : 'stopped',
        failure: failed ? await this.#failure(failed, flow.file, steps) : null,
        runUuid: stored ? uuid : null,
        wasStopped: signal.aborted,
      };
    } catch (error) {
      store.set({ playback: null });
      if (signal.aborted) await live.closeSession();
      else if (live.session) store.report(error);
      else await live.fail(error);
      return undefined;
    }
  }

  #bindingsFor(scenarios: Scenario[], project: OpenProject): Promise<Bindings | undefined> {
    const target = project.requireTarget();
    return this.#parts.secrets.bindingsFor([scenarios, openingValues(target), target.mailbox]);
  }

  async #closeUnlaunched(failure: string | null | undefined): Promise<void> {
    await (failure
      ? this.#parts.live.fail(new UserError(failure))
      : this.#parts.live.closeSession());
  }

  async #storage(project: OpenProject): Promise<KeptRun> {
    await project.writeConfig();
    return keptRun(project.root, project.history);
  }

  #follow(event: RunEvent): void {
    const controller = this.#job?.controller;
    const startsRow = event.type === 'stepStarted' && event.position === this.#view.next;
    if (startsRow && this.#pausesAfterStep) controller?.abort(new UserError('cancelled'));
    this.#update(afterEvent(this.#view, event, controller?.signal.aborted ?? false));
  }

  async #failure(
    record: ScenarioRecord,
    flowFile: string,
    steps: Step[],
  ): Promise<PlaybackView['failure']> {
    const { file, line, title, reason: cause } = failureOf(record);
    const failed = record.steps.find(({ ok }) => !ok);
    const index = failed?.position ?? null;
    const row = /\[row \d+: .*\]$/s.exec(record.scenario)?.[0];
    const isElsewhere = file !== flowFile;
    const reason = [
      row,
      isElsewhere && `${file}:${line}  ${title}`,
      cause,
      ...(record.warnings ?? []),
    ]
      .filter(Boolean)
      .join('\n');
    const step = index === null ? undefined : steps[index];
    // Where the selector found its element, another selector would mend nothing.
    const written = step && !failed?.fingerprint ? stepSelectors(step)[0]?.selector : undefined;
    // A check may be on the very words that its selector holds.
    const wordsOf = ({ name, label, labelMatches, text, value }: Selector = {}): string =>
      JSON.stringify([label ?? name ?? text ?? labelMatches, value]);
    const isOnWords = step && openStep(step).definition.isCheck && wordsOf(written) !== wordsOf();
    const known = (this.#alternatives.get(JSON.stringify(written ?? null)) ?? []).filter(
      ({ selector }) => !isOnWords || wordsOf(selector) === wordsOf(written),
    );
    const app = known.length > 0 ? this.#parts.live.session?.app() : undefined;
    const snapshot = await app
      ?.snapshot({ only: known.map(({ selector }) => selector) })
      .catch(() => undefined);
    const tree = snapshot && new ElementTree(snapshot);
    const alternatives = known.filter(
      ({ selector }) => tree && resolveOne(tree, selector).outcome === 'found',
    );
    const { problem } = failed?.culprit ?? record.expect_culprit ?? {};
    const isSelector = problem === 'missing' || problem === 'ambiguous';
    return { index, line: isElsewhere ? record.line : line, reason, isSelector, alternatives };
  }

  get #view(): PlaybackView {
    const { playback } = this.#parts.store.state;
    if (!playback) throw new UserError('cancelled');
    return playback;
  }

  #update(changes: Partial<PlaybackView>): void {
    this.#parts.store.set({ playback: { ...this.#view, ...changes } });
  }

  /** For any work that has the app to itself. */
  exclusively<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    this.requireIdle();
    const controller = new AbortController();
    this.#pausesAfterStep = false;
    const done = work(controller.signal).finally(() => (this.#job = undefined));
    this.#job = { controller, done };
    return done;
  }
}
