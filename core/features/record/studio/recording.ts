import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { isDevice } from '../../../project/config/device-settings.ts';
import type { UserInput } from '../../../engine/user-input.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { sendInput } from '../send-input.ts';
import { ObservedApp } from '../observed-app.ts';
import type { Offer } from '../offers.ts';
import type { Entry } from '../journal.ts';
import { Recorder } from '../recorder.ts';
import type { RecordingSink } from '../step-writer.ts';
import { acts } from '../verify/recorded-flow.ts';
import { Verifier } from '../verify/verifier.ts';
import { CleanupStart } from './cleanup-start.ts';
import { type Hook, hookSteps, type Place, reach, stepsBefore } from './recording-place.ts';
import { keepUploads } from './uploads.ts';
import type { Point } from '../../../language/element/element.ts';
import { isOwnSteps, listOf, type ScenarioEdit } from '../../../language/scenario/editing/edit.ts';
import type { Path } from '../../../language/steps/schema/fields.ts';
import type { Session } from '../../../engine/session/session.ts';
import { type Step, withTarget } from '../../../language/steps/step.ts';
import type { OpenPicker } from './inspection.ts';
import {
  asTouches,
  beginsWithSecondClick,
  pickerOpenedBy,
  withTypedAddress,
} from './mirror-input.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import { followPageRequests } from './page-requests.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';

/** The user's own input to the app, and the steps that it becomes while recording. */
export class Recording {
  readonly #parts: StudioParts;
  readonly #playback: Playback;
  readonly #verifier: Verifier;
  #recorder: Recorder | undefined;
  /** The flow's steps on either side of the recorder's place, as they were at its start. */
  #around: [before: Step[], after: Step[]] = [[], []];
  /** How many of the flow's steps come after the recorder's place. */
  #stepsAfter = 0;
  #into: Hook | undefined;
  #cleanup: { start: CleanupStart; index: number } | undefined;
  readonly #inTurn = pLimit(1);
  /** The requests of the last recording that may have changed data. */
  #writes: string[] = [];
  /** How many actions it did not run, whose requests are so unknown. */
  #unseen = 0;
  #swallowsRelease = false;
  #isInWindow = false;
  /** A step is being carried out, whose input a window would report as the user's. */
  #isExecuting = false;

  constructor(parts: StudioParts, playback: Playback) {
    this.#parts = parts;
    this.#playback = playback;
    this.#verifier = new Verifier(parts, playback);
    parts.live.onSession = (session) => {
      const { project } = parts.workspace;
      if (project && session.party === undefined) parts.secrets.of(project).forgetStandIns();
      followPageRequests(session, parts, {
        isRunning: () => playback.isBusy,
        isInWindow: () => this.#isInWindow,
        inTurn: (work) => this.#inTurn(async () => work(this.#recorder)),
      });
    };
  }

  get isOn(): boolean {
    return this.#parts.store.state.recording !== null;
  }

  requireOff(): void {
    if (this.isOn) throw new UserError('A recording is going on.', 'stop it first');
  }

  /** Brings the app to where a step at that place would find it, and records from there. */
  async start({ at, into, inWindow = false }: Place): Promise<void> {
    const { workspace, store } = this.#parts;
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    flow.requireScenario();
    this.#playback.requireIdle();
    if (inWindow && isDevice(project.requireTarget().platform))
      throw new UserError('Only a web app is recorded in a window of its own.');
    // A recording that moves to a window goes on from where it stands once its input is dealt with.
    const moved = inWindow ? await this.#inTurn(async () => store.state.recording) : null;
    await this.end();
    const place = { at: at ?? moved?.next, into: into ?? moved?.into, inWindow };
    if (!(await reach(place, this.#parts, this.#playback))) return;
    // After an early failure, another person may not have signed in yet.
    if (into === 'cleanup') await this.#parts.live.show(undefined);
    await this.#begin(place);
  }

  /** Shows that entry of the scenario's `targets`. A recording goes on there. */
  async switchTo(party: string | undefined): Promise<void> {
    const { store, live } = this.#parts;
    this.#playback.requireIdle();
    live.requireOwn();
    const place = await this.#inTurn(async () => store.state.recording);
    if (place?.inWindow)
      throw new UserError('A window shows only one session.', 'stop, and record in the mirror');
    await this.end();
    try {
      await this.#playback.showParty(party);
    } finally {
      if (place && live.session) await this.#begin({ at: place.next, into: place.into });
    }
  }

  async #begin({ at, into, inWindow = false }: Place): Promise<void> {
    const { workspace, live, secrets, store } = this.#parts;
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    const before = stepsBefore(flow, { at, into });
    if (live.frozen) await live.freeze(false);

    const [session, phrases] = [live.requireSession(), secrets.of(project)];
    session.scenarioFile = path.resolve(project.root, flow.file);
    const earlier = [...hookSteps(flow, 'setup'), ...before];
    for (const name of earlier.flatMap(({ generate }) => generate?.into.var ?? [])) {
      phrases.standIn(session.vars.get(name) ?? '', `\${vars.${name}}`);
    }
    const observed = inWindow ? new ObservedApp(session.app()) : undefined;
    const recorder = new Recorder(session, phrases, this.#sinkFor(flow, session.party), {
      app: observed?.app,
      picture: () => live.frames.latest,
    });
    this.#around = [before, flow.steps.slice(before.length)];
    if (observed) await this.#observe(session, observed, recorder);
    [this.#recorder, this.#isInWindow, this.#stepsAfter] = [
      recorder,
      inWindow,
      flow.steps.length - before.length,
    ];
    this.#into = into;
    this.#playback.playhead.noteRecording(into !== 'cleanup');
    store.set({ playback: null });
    this.#publishPlace();
    const { url } = store.state.app.status === 'live' ? store.state.app : { url: '' };
    const isFirst = !hookSteps(flow, 'cleanup').some(({ target }) => target === session.party);
    if (into !== 'cleanup' || !isFirst || !/^https?:/.test(url) || !session.target.url) return;
    const start = new CleanupStart(url, session, phrases);
    this.#cleanup = { start, index: this.#next };
    await recorder.add(start.step);
  }

  #finishCleanup(flow: OpenFlow, [opening, first]: Entry[]): void {
    const [cleanup, list] = [this.#cleanup, this.#list];
    if (!cleanup || !opening || !first) return;
    const { start, index } = cleanup;
    const written = hookSteps(flow, 'cleanup').slice(index, index + 2);
    if (!isDeepStrictEqual(written, [opening.step, first.step])) return;
    const joined = start.joinedWith(first);
    if (joined) {
      flow.edit({ op: 'remove', list, index }, true);
      flow.edit({ op: 'replace', list, index, step: withTarget(joined, first.step.target) }, true);
    } else if (start.step.assert)
      this.#parts.store.inform(
        "This page's address holds a record's key, so the cleanup works only after a run that ends here. To make it work after any failure, begin it by opening a list.",
      );
  }

  /** Stops without a replay. */
  end(): Promise<void> {
    const { workspace, live, store } = this.#parts;
    // An open dialog holds up all input behind it.
    if (store.state.prompt?.kind === 'dialog') store.answer({ answer: 'cancel' });
    return this.#inTurn(async () => {
      if (!this.#recorder) return;
      const [entries, [before, after]] = [await this.#recorder.stop(), this.#around];
      const own = entries.map((one) => ({
        ...one,
        step: withTarget(one.step, live.session?.party),
      }));
      if (workspace.flow && !this.#into) this.#verifier.note(workspace.flow, before, own, after);
      if (workspace.flow) this.#finishCleanup(workspace.flow, own);
      [this.#recorder, this.#cleanup, this.#isInWindow] = [undefined, undefined, false];
      const next = this.#into === 'setup' ? 0 : store.state.recording?.next;
      live.notePath(this.#into === 'cleanup' ? undefined : workspace.flow?.pathTo(next));
      this.#into = undefined;
      store.set({ recording: null });
    });
  }

  async suggestions(): Promise<Offer[]> {
    return (await this.#recorder?.suggest()) ?? [];
  }

  async stopAndVerify(): Promise<void> {
    const { workspace, live } = this.#parts;
    if (!this.isOn) return;
    const isCleanup = this.#into === 'cleanup';
    await this.end();
    if (!workspace.flow?.steps.length) return;
    const cleanup = isCleanup ? [] : hookSteps(workspace.flow, 'cleanup');
    this.#unseen = [...this.#around[1], ...cleanup].filter(acts).length;
    this.#writes = [...live.changingRequests];
    this.verify(false);
  }

  /** With `isForAll`, the user is asked to allow the writes for every try. */
  verify(isForAll: boolean): void {
    const { store, workspace } = this.#parts;
    const [requests, unseen] = [this.#writes, this.#unseen];
    const verify = async (): Promise<void> => {
      const cleanups = [
        workspace.requireFlow().requireScenario(),
        workspace.requireProject().requireTarget().hooks,
      ];
      const offersCleanup =
        !isForAll && requests.length > 0 && cleanups.every(({ cleanup }) => cleanup.length === 0);
      const { answer } =
        requests.length + unseen === 0
          ? { answer: 'replay' }
          : await store.ask({ kind: 'replay', requests, unseen, isForAll, offersCleanup });
      if (answer === 'cleanup') await this.start({ into: 'cleanup' });
      if (answer === 'replay') await this.#verifier.verify({ requests, isForAll });
    };
    verify().catch(store.report);
  }

  acceptChecks(): Promise<void> {
    this.requireOff();
    this.#playback.requireIdle();
    return this.#inTurn(async () => this.#verifier.acceptChecks());
  }

  /** Files from the desktop, let go over the mirror. */
  async drop(point: Point, files: File[]): Promise<void> {
    const kept = await keepUploads(files, this.#parts.workspace, this.isOn);
    await this.input([{ kind: 'drop', point, ...kept }]);
  }

  input(inputs: UserInput[]): Promise<{ cursor?: string; picker?: OpenPicker }> {
    return this.#inTurn(async () => {
      const { live } = this.#parts;
      const app = live.session?.app();
      if (!app || live.frozen || this.#playback.isBusy || this.#isInWindow) return {};
      let picker: OpenPicker | undefined;
      const queue = app.device ? asTouches(inputs) : inputs.map(withTypedAddress);
      for (const [at, input] of queue.entries()) {
        const phase = input.kind === 'pointer' ? input.phase : undefined;
        const isSwallowed = this.#swallowsRelease && phase === 'up';
        const opened = this.#recorder?.isAmidDoubleClick
          ? undefined
          : await pickerOpenedBy(input, app);
        if (phase === 'down' || phase === 'up') this.#swallowsRelease = opened !== undefined;
        picker = opened ?? picker;
        if (opened || isSwallowed) continue;
        if (phase !== 'move' && input.kind !== 'wheel') live.touch();
        const isFirstOfTwo = phase === 'up' && beginsWithSecondClick(queue.slice(at + 1));
        await (this.#recorder ? this.#recorder.handle(input, isFirstOfTwo) : sendInput(app, input));
      }
      const last = inputs.at(-1);
      const isMove = !app.device && last?.kind === 'pointer' && last.phase === 'move';
      return { picker, cursor: isMove ? (await app.pointedAt(last.point))?.cursor : undefined };
    }).catch((error: unknown) => {
      // A lost app has a state of its own, which says more than this input's failure would.
      if (this.#parts.live.session) throw error;
      return {};
    });
  }

  /** Adds a step from a menu. While recording it is carried out too, unless it only checks or waits. */
  add(step: Step, after: number | undefined): Promise<void> {
    return this.#inTurn(async () => {
      const { workspace, live } = this.#parts;
      const flow = workspace.requireFlow();
      this.#playback.requireIdle();
      if (!this.#recorder || !live.session) {
        const chosen = after === undefined ? flow.steps.length : after + 1;
        const index = this.#recorder ? this.#next : chosen;
        return this.#changeFlow(() => flow.edit({ op: 'insert', list: this.#list, index, step }));
      }
      await this.#recorder.add(step);
      if ((step.assert ?? step.wait) && !step.extract) return;
      if (live.frozen) await live.freeze(false);
      this.#isExecuting = true;
      const { reason } = await live.session.execute(step);
      this.#isExecuting = false;
      if (reason !== null)
        throw new UserError(`The step was added, but did not work here. ${reason}`);
    });
  }

  edit(edit: ScenarioEdit): Promise<void> {
    return this.change(() => {
      const flow = this.#parts.workspace.requireFlow();
      const [count, next] = [
        flow.steps.length,
        this.#parts.store.state.recording?.next ?? Infinity,
      ];
      flow.edit(edit);
      const isAhead =
        'index' in edit &&
        (isOwnSteps(edit.list)
          ? edit.index >= next + (edit.op === 'insert' ? 1 : 0)
          : edit.list?.[0] !== 'setup');
      if (isAhead) this.#stepsAfter += flow.steps.length - count;
    });
  }

  /** For any change to the flow that the recorder does not make. */
  change(work: () => void): Promise<void> {
    return this.#inTurn(async () => {
      this.#playback.requireIdle();
      this.#changeFlow(work);
    });
  }

  #observe(session: Session, observed: ObservedApp, recorder: Recorder): Promise<void> {
    return session.app().observe((observation) => {
      if (recorder !== this.#recorder || this.#isExecuting)
        return void observation.catch(() => undefined);
      observed.add(observation);
      this.#inTurn(() => observed.replay((input) => recorder.handle(input))).catch(
        (error: unknown) => {
          if (!session.ended) this.#parts.store.report(error);
        },
      );
    });
  }

  #changeFlow(work: () => void): void {
    this.#recorder?.seal();
    work();
    this.#publishPlace();
  }

  #publishPlace(): void {
    const recording = { next: this.#next, inWindow: this.#isInWindow, into: this.#into };
    if (this.#recorder) this.#parts.store.set({ recording });
  }

  get #list(): Path | undefined {
    return (
      this.#into &&
      listOf(this.#into, this.#parts.workspace.requireFlow().requireScenario().cleanup)
    );
  }

  get #next(): number {
    const flow = this.#parts.workspace.requireFlow();
    if (this.#into) return hookSteps(flow, this.#into).length;
    return Math.max(flow.steps.length - this.#stepsAfter, 0);
  }

  #sinkFor(flow: OpenFlow, party: string | undefined): RecordingSink {
    const apply = (edit: ScenarioEdit, amends: boolean): void => {
      try {
        flow.edit(edit, amends);
      } catch (error) {
        // The mirror's own note would go with the pointer's next move.
        this.#parts.store.report(
          new UserError(`Your last input was not recorded. ${explainError(error)}`),
        );
        throw error;
      }
      this.#publishPlace();
    };
    return {
      append: (step, selectors) => {
        this.#playback.failures.noteAlternatives(selectors);
        apply(
          { op: 'insert', list: this.#list, index: this.#next, step: withTarget(step, party) },
          false,
        );
      },
      replaceLast: (step) =>
        apply(
          { op: 'replace', list: this.#list, index: this.#next - 1, step: withTarget(step, party) },
          true,
        ),
      removeLast: () => apply({ op: 'remove', list: this.#list, index: this.#next - 1 }, true),
      warn: (message) => this.#parts.store.inform(message),
    };
  }
}
