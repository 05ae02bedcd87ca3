import { type KeptRun, keptRun } from '../runtime/kept-run.ts';
import { openingValues } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import type { RunEvent } from '../../engine/evidence/events.ts';
import { runScenarios } from '../../engine/run/run.ts';
import { targetFor } from '../../engine/run/jobs.ts';
import type { StepWatcher } from '../../engine/run/plan.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import type { Scenario } from '../../language/scenario/scenario.ts';
import type { PlaybackView } from './calls/state.ts';
import { bindingsFor, meansFor, type StudioParts } from './means.ts';
import { dropChanged, stampsOf } from './named-files.ts';
import type { OpenFlow } from './open-flow.ts';
import type { OpenProject } from './open-project.ts';
import { PlaybackFailures } from './playback-failures.ts';
import { afterEdit, afterEvent, outcomesBefore, rowView } from './playback-progress.ts';
import { isWhole, Playhead, positionOf, type Range, type Stretch } from './playhead.ts';
import { type Basis, expandFlow, settingOf, stillHolds } from './runnable.ts';
import { openParty, runOwedCleanup } from './side-runs.ts';

export interface PlayRequest extends Range {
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
  /** All that was asked for has passed, which may be only a part of the flow. */
  ok: boolean;
}

/** As long as a timer can wait. */
const FOR_EVER_MS = 2 ** 31 - 1;

/** Opens the app and runs steps in the mirror, one job at a time, through the CLI's own runner. */
export class Playback {
  /** Takes over a run of the whole flow, where there is a recording to compare it with. */
  compare: (signal: AbortSignal) => Promise<boolean> | undefined = () => undefined;
  readonly failures = new PlaybackFailures();
  readonly #parts: StudioParts;
  #job: { controller: AbortController; done: Promise<unknown> } | undefined;
  #pausesAfterStep = false;
  #held: { flow: OpenFlow | undefined; position?: number; playhead: Playhead } | undefined;
  /** What the last run rested on. */
  #basis: (Basis & { flow: OpenFlow; rows: number }) | undefined;
  /** The flow as it was when the view was last brought up to date. */
  #shown: { steps: unknown[]; meaning: string } | undefined;

  constructor(parts: StudioParts) {
    this.#parts = parts;
    parts.live.onClosed = () => this.playhead.reset();
  }

  /** That of the open scenario. */
  get playhead(): Playhead {
    const { flow } = this.#parts.workspace;
    if (!this.#held || this.#held.flow !== flow || this.#held.position !== flow?.position)
      this.#held = { flow, position: flow?.position, playhead: new Playhead() };
    return this.#held.playhead;
  }

  get isBusy(): boolean {
    return this.#job !== undefined;
  }

  requireIdle(): void {
    if (this.isBusy) throw new UserError('A run is going on.', 'stop it first');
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
        await this.cleanUp(signal);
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
    return this.exclusively(async (signal) => {
      const compared = isWhole(request) ? this.compare(signal) : undefined;
      if (compared) return compared;
      const [ending, flow] = [await this.replayFlow(request, signal), workspace.requireFlow()];
      if (!ending) return false;
      if (ending.status === 'passed' && isWhole(request))
        flow.setProof(flow.view.proof ?? 'passed');
      if (ending.status === 'failed') flow.setProof(null);
      this.conclude(ending);
      return ending.ok;
    });
  }

  conclude(playback: PlaybackView): void {
    const { store, workspace } = this.#parts;
    const { steps, meaning } = workspace.requireFlow();
    this.#shown = { steps, meaning };
    store.set({
      playback: { ...playback, trying: undefined },
      runsRevision: store.state.runsRevision + 1,
    });
  }

  /** Takes back what a change of the flow has outdated. */
  followFlow(): void {
    const { store, workspace } = this.#parts;
    const [{ flow }, { playback }, shown] = [workspace, store.state, this.#shown];
    if (!flow || !shown || !playback || playback.status === 'running') return;
    const { steps, meaning } = flow;
    if (meaning === shown.meaning) return;
    this.#shown = { steps, meaning };
    const view = afterEdit(playback, shown.steps, steps);
    const mayGoOn = this.playhead.mayGoOn(view.next, steps.length, this.#basis?.rows ?? 0);
    store.set({ playback: { ...view, mayGoOn } });
  }

  /** The same for a change of the config, or of a file that the flow uses. */
  async followDisk(): Promise<void> {
    const { store, workspace } = this.#parts;
    const [basis, { project, flow }] = [this.#basis, workspace];
    if (!project || !basis || basis.flow !== flow || this.isBusy) return;
    if (!flow.hasProof && store.state.playback?.status !== 'passed') return;
    if ((await stillHolds(basis, project)) || basis !== this.#basis || this.isBusy) return;
    flow.setProof(null);
    const { playback } = store.state;
    if (playback?.status === 'passed') store.set({ playback: afterEdit(playback, [], []) });
  }

  /** Runs the cleanup that was put off, if any. `within` is the signal of the job that asks. */
  async cleanUp(within?: AbortSignal): Promise<void> {
    const run = (signal: AbortSignal): Promise<void> =>
      runOwedCleanup(this.#parts, this.playhead, signal);
    if (this.playhead.owesCleanup) await (within ? run(within) : this.exclusively(run));
  }

  /** Opens the session of that entry of `targets`, unless it is open, and shows it. */
  async showParty(name: string | undefined): Promise<void> {
    const { live } = this.#parts;
    if (name !== undefined && !live.sessions.held?.(name))
      await this.exclusively((signal) => openParty(name, this.#parts, this.playhead, signal));
    await live.show(name);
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
        await this.cleanUp(signal);
        const bindings = await bindingsFor([scenario], this.#parts);
        if (!bindings) return null;
        await project.writeConfig();
        const target = project.requireTarget();
        const backend = await live.prepare(
          targetFor(scenario, target),
          await secrets.environmentOf(project),
          signal,
        );
        result = await work(meansFor(this.#parts, backend, bindings, signal), tell);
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
  async replayFlow(request: PlayRequest, signal: AbortSignal): Promise<Ending | undefined> {
    const { verifies, inWindow, watcher, trying, withholds } = request;
    const [{ store, workspace, secrets, live }, { playhead }] = [this.#parts, this];
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    const [{ steps }, sources] = [flow, new Map<string, string>()];
    const rows = await expandFlow(project, flow, sources);
    const bindings = await bindingsFor(rows, this.#parts);
    if (!bindings) return undefined;
    const target = project.requireTarget();
    const setting = settingOf(target);
    await this.#dropOutdatedProof(flow);
    if (!live.own) playhead.reset();
    const stretch = playhead.plan(request, rows, {
      steps: steps.length,
      setting,
      isTouched: live.isTouched,
    });
    const { scenarios, marks, isLive } = stretch;
    const from = isLive
      ? positionOf(marks[0] ?? { index: 0 }, rows[stretch.row] ?? rows[0], steps.length)
      : 0;
    const followsPath = !isLive || !stretch.doubt || live.standsAfter(flow.pathTo(from));
    const earlier = outcomesBefore(store.state.playback?.steps ?? {}, from);
    if (!isLive) {
      store.set({ playback: null });
      await this.cleanUp(signal);
    }
    const stamps = await stampsOf(rows, target);
    this.#basis = { setting, sources, stamps, flow, rows: rows.length };
    store.set({
      playback: {
        purpose: !isWhole(request) ? 'partial' : verifies ? 'verify' : 'run',
        status: 'running',
        steps: earlier,
        next: from,
        row: rowView(rows, stretch.row, secrets.masker),
        failure: null,
        runUuid: null,
        trying,
      },
    });

    try {
      if (live.frozen) await live.freeze(false);
      const backend =
        (isLive && live.backend) ||
        (await live.prepare(
          targetFor(rows[0], target),
          await secrets.environmentOf(project),
          signal,
          inWindow,
        ));
      const isKept = isWhole(request) && trying === undefined;
      const stored = isKept ? await this.#storage(project) : undefined;
      const fresh = live.sessionsWith(
        withholds && { delay: (sent) => (withholds(sent) ? FOR_EVER_MS : 0) },
      );
      const manifest = await runScenarios({
        ...meansFor(this.#parts, backend, bindings, signal),
        runId: stored?.runId ?? '',
        kind: verifies ? 'verify' : 'run',
        sourceName: flow.file,
        scenarios,
        backends: [backend],
        keep: stored ? target.keep : 'none',
        listeners: [...(stored?.listeners ?? []), this.#follower(stretch, rows)],
        onListenerError: store.report,
        holdsOnFailure: true,
        pauses: stretch.pauses,
        bookmarkOf: (scenario) => marks[scenarios.indexOf(scenario)],
        watcher,
        reusedServer: live.reusedServer,
        knownVars: isLive ? [...live.requireOwn().vars.keys()] : [],
        sessions: isLive ? live.sessionsGoingOn() : fresh,
      });
      const { uuid, ok, scenarios: records } = manifest;
      await dropChanged(stamps);
      playhead.note(stretch, rows, records, setting, signal.aborted);
      const [last, mark = { index: 0 }] = [records.at(-1), marks[records.length - 1]];
      const next = positionOf(mark, rows[playhead.row] ?? rows[0], steps.length);
      const failed = last && !last.ok && !signal.aborted ? last : undefined;
      live.notePath(followsPath && playhead.isBetweenSteps ? flow.pathTo(next) : undefined);
      if (live.session) await live.shown();
      else if (store.state.app.status === 'starting') await this.#closeUnlaunched(failed?.failure);
      const shortfall = ok ? playhead.shortfall(rows, setting) : null;
      const isPassed = ok && !stretch.pauses && shortfall === null && last?.status === 'passed';
      return {
        ...this.#view,
        steps: outcomesBefore(this.#view.steps, failed ? next + 1 : next),
        next,
        status: isPassed ? 'passed' : failed ? 'failed' : 'stopped',
        seconds: isLive ? undefined : records.reduce((sum, one) => sum + one.duration_s, 0),
        isAtEnd: ok && !stretch.pauses,
        note: shortfall ?? last?.skip_reason ?? undefined,
        mayGoOn: playhead.mayGoOn(next, steps.length, rows.length),
        failure: failed ? await this.failures.of(failed, flow.file, steps, live.session) : null,
        runUuid: stored ? uuid : null,
        wasStopped: signal.aborted,
        ok,
      };
    } catch (error) {
      store.set({ playback: null });
      if (signal.aborted) await live.closeSession();
      else if (live.session) store.report(error);
      else await live.fail(error);
      return undefined;
    }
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

  /** A run must not make a proof that rests on other files look fresh. */
  async #dropOutdatedProof(flow: OpenFlow): Promise<void> {
    const basis = this.#basis?.flow === flow ? this.#basis : undefined;
    if (basis && !(await stillHolds(basis, this.#parts.workspace.requireProject())))
      flow.setProof(null);
  }

  #follower({ row, isLive }: Stretch, rows: Scenario[]): (event: RunEvent) => void {
    let started = 0;
    return (event) => {
      const controller = this.#job?.controller;
      if (event.type === 'scenarioStarted' && (started++ > 0 || !isLive))
        this.#update({
          steps: {},
          next: 0,
          row: rowView(rows, row + started - 1, this.#parts.secrets.masker),
        });
      const startsRow = event.type === 'stepStarted' && event.position === this.#view.next;
      if (startsRow && this.#pausesAfterStep) controller?.abort(new UserError('cancelled'));
      this.#update(afterEvent(this.#view, event, controller?.signal.aborted ?? false));
    };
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
