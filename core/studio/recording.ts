import { UserError } from '../element/errors.ts';
import { sendInput, type UserInput } from '../record/input.ts';
import { Recorder } from '../record/recorder.ts';
import type { RecordingSink } from '../record/step-writer.ts';
import type { ScenarioEdit } from '../scenario/edit.ts';
import type { Step } from '../steps/step.ts';
import type { OpenList } from './contract/inspection.ts';
import { listOpenedBy, withTypedAddress } from './mirror-input.ts';
import type { OpenFlow } from './open-flow.ts';
import type { Playback, StudioParts } from './playback.ts';

/** The user's own input to the app, and the steps that it becomes while recording. */
export class Recording {
  readonly #parts: StudioParts;
  readonly #playback: Playback;
  #recorder: Recorder | undefined;
  /** How many of the flow's steps come after the recorder's place. */
  #stepsAfter = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #swallowsRelease = false;

  constructor(parts: StudioParts, playback: Playback) {
    this.#parts = parts;
    this.#playback = playback;
  }

  get isOn(): boolean {
    return this.#parts.store.state.recording !== null;
  }

  /** Brings the app to where the step at that index would find it, and records from there. */
  async start(at: number | undefined): Promise<void> {
    const { workspace, live, secrets, store } = this.#parts;
    const [project, flow] = [workspace.requireProject(), workspace.requireFlow()];
    flow.requireScenario();
    this.#playback.requireIdle();
    await this.end();
    const before = flow.steps.slice(0, at);
    if (before.length === 0 && !live.standsAfter([])) await this.#playback.launch(project);
    if (!live.standsAfter(before) && !(await this.#playback.play({ to: before.length }))) return;
    if (live.frozen) await live.freeze(false);
    this.#stepsAfter = flow.steps.length - before.length;
    this.#recorder = new Recorder(live.requireSession(), secrets.of(project), this.#sinkFor(flow));
    store.set({ playback: null, recording: { next: before.length } });
  }

  /** Stops without a replay. */
  end(): Promise<void> {
    return this.#inTurn(async () => {
      const { workspace, live, store } = this.#parts;
      if (!this.#recorder) return;
      this.#recorder.stop();
      this.#recorder = undefined;
      live.notePath(workspace.flow?.steps.slice(0, store.state.recording?.next));
      store.set({ recording: null });
    });
  }

  async stopAndVerify(): Promise<void> {
    const { workspace, live, store } = this.#parts;
    if (!this.isOn) return;
    await this.end();
    if (!workspace.flow?.steps.length) return;
    const requests = [...live.changingRequests];
    const verify = async (): Promise<void> => {
      if (
        requests.length > 0 &&
        (await store.ask({ kind: 'replay', requests })).answer !== 'replay'
      )
        return;
      await this.#playback.play({ verifies: true });
    };
    verify().catch(store.report);
  }

  input(inputs: UserInput[]): Promise<{ cursor?: string; list?: OpenList }> {
    return this.#inTurn(async () => {
      const { live } = this.#parts;
      const app = live.session?.app();
      if (!app || live.frozen || this.#playback.isBusy) return {};
      let list: OpenList | undefined;
      for (const input of inputs.map(withTypedAddress)) {
        const phase = input.kind === 'pointer' ? input.phase : undefined;
        const isSwallowed = this.#swallowsRelease && phase === 'up';
        const opened = await listOpenedBy(input, app);
        if (phase === 'down' || phase === 'up') this.#swallowsRelease = opened !== undefined;
        list = opened ?? list;
        if (opened || isSwallowed) continue;
        if (phase !== 'move' && input.kind !== 'wheel') live.notePath(undefined);
        await (this.#recorder ? this.#recorder.handle(input) : sendInput(app, input));
      }
      const last = inputs.at(-1);
      const isMove = last?.kind === 'pointer' && last.phase === 'move';
      return { list, cursor: isMove ? (await app.pointedAt(last.point))?.cursor : undefined };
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
        const index =
          this.#parts.store.state.recording?.next ??
          (after === undefined ? flow.steps.length : after + 1);
        return this.#changeFlow(() => flow.edit({ op: 'insert', index, step }));
      }
      await this.#recorder.add(step);
      if (step.assert ?? step.wait) return;
      if (live.frozen) await live.freeze(false);
      const { reason } = await live.session.execute(step);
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
      const isAhead = 'index' in edit && edit.index >= next + (edit.op === 'insert' ? 1 : 0);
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

  #changeFlow(work: () => void): void {
    const { workspace, store } = this.#parts;
    const before = workspace.requireFlow().steps;
    this.#recorder?.seal();
    work();
    this.#publishPlace();
    // Results stand only for the steps before the first that changed.
    const { playback } = store.state;
    const after = workspace.requireFlow().steps;
    const changed = [...before, undefined].findIndex(
      (step, at) => JSON.stringify(step) !== JSON.stringify(after[at]),
    );
    if (!playback || changed < 0) return;
    const steps = Object.fromEntries(
      Object.entries(playback.steps).filter(([index]) => Number(index) < changed),
    );
    const stillFails = (playback.failure?.index ?? Infinity) < changed;
    const outdated = {
      status: 'stopped',
      failure: null,
      next: Math.min(playback.next, changed),
    } as const;
    store.set({ playback: { ...playback, steps, ...(!stillFails && outdated) } });
  }

  #publishPlace(): void {
    if (this.#recorder) this.#parts.store.set({ recording: { next: this.#next } });
  }

  get #next(): number {
    return Math.max(this.#parts.workspace.requireFlow().steps.length - this.#stepsAfter, 0);
  }

  #sinkFor(flow: OpenFlow): RecordingSink {
    const apply = (edit: ScenarioEdit, amends: boolean): void => {
      flow.edit(edit, amends);
      this.#publishPlace();
    };
    return {
      append: (step, selectors) => {
        this.#playback.noteAlternatives(selectors);
        apply({ op: 'insert', index: this.#next, step }, false);
      },
      replaceLast: (step) => apply({ op: 'replace', index: this.#next - 1, step }, true),
      removeLast: () => apply({ op: 'remove', index: this.#next - 1 }, true),
      warn: (message) => this.#parts.store.inform(message),
    };
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
