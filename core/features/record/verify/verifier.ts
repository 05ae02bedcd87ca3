// Compares a flow's replay with its recording, and says what came of that.
import { counted } from '../../../base/wording.ts';
import { skeletonOf } from '../../../engine/effect/likeness.ts';
import { isWrite } from '../../../engine/effect/requests.ts';
import { type Step, withTarget } from '../../../language/steps/step.ts';
import type { PlaybackView } from '../../../services/studio/calls/state.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';
import type { Entry } from '../journal.ts';
import { failureOfParting } from './difference.ts';
import { alignedWith, isComparable, unrecorded } from './recorded-flow.ts';
import { ReplayWatch } from './replay-watch.ts';
import { type Attempt, Search, SelfChanging } from './search.ts';

/** The writes that the user has agreed to: once, or for every try. */
export interface Consent {
  requests: string[];
  isForAll: boolean;
}

export class Verifier {
  readonly #parts: StudioParts;
  readonly #playback: Playback;
  readonly #recorded = new WeakMap<OpenFlow, { position: number; entries: Entry[] }>();
  /** The replay that further tries would go on from, with the flow as it was then. */
  #last: { attempt: Attempt; text: string } | undefined;

  constructor(parts: StudioParts, playback: Playback) {
    this.#parts = parts;
    this.#playback = playback;
    playback.compare = (signal) => {
      const flow = parts.workspace.requireFlow();
      const entries = flow.view.proof === 'verified' ? undefined : this.#entriesOf(flow);
      return entries && this.#verify(flow, entries, undefined, signal);
    };
  }

  /** Takes what a recording knows, which began after `before` and has `after` behind it. */
  note(flow: OpenFlow, before: Step[], recorded: Entry[], after: Step[]): void {
    const known = this.#recorded.get(flow);
    const earlier =
      known?.position === flow.position ? alignedWith(before, known.entries) : undefined;
    const entries = [...(earlier ?? before.map(unrecorded)), ...recorded, ...after.map(unrecorded)];
    this.#recorded.set(flow, { position: flow.position, entries });
  }

  async verify(consent: Consent): Promise<void> {
    const flow = this.#parts.workspace.requireFlow();
    const entries = this.#entriesOf(flow);
    if (!entries) return void (await this.#playback.play({ verifies: true }));
    flow.requireScenario();
    await this.#playback.exclusively((signal) => this.#verify(flow, entries, consent, signal));
  }

  /** Adds the checks that the last replay suggested. They held in it, so the flow stays verified. */
  acceptChecks(): void {
    const { store, workspace } = this.#parts;
    const [flow, { playback }] = [workspace.requireFlow(), store.state];
    const checks = flow.view.proof === 'verified' ? (playback?.checks ?? []) : [];
    for (const [at, { after, step }] of checks.toReversed().entries())
      flow.edit({ op: 'insert', index: after + 1, step }, at > 0);
    if (checks.length > 0) flow.setProof('verified');
    store.set({ playback: null });
  }

  #entriesOf(flow: OpenFlow): Entry[] | undefined {
    const known = this.#recorded.get(flow);
    const entries =
      known?.position === flow.position ? alignedWith(flow.steps, known.entries) : undefined;
    const [row] = flow.loaded.scenarios[flow.position]?.data ?? [];
    return entries && isComparable(entries, row) ? entries : undefined;
  }

  /** With no consent it is a plain run, which changes nothing and goes on to the end. */
  async #verify(
    flow: OpenFlow,
    given: Entry[],
    consent: Consent | undefined,
    signal: AbortSignal,
  ): Promise<boolean> {
    const { live } = this.#parts;
    const selfChanging = new SelfChanging();
    const agreed = new Set(consent?.requests.map(skeletonOf));
    let hasWritten = false;
    const replay = async (entries: Entry[], trying?: number): Promise<Attempt | undefined> => {
      const attempt = await this.#attempt(
        entries,
        { agreed: consent && agreed, selfChanging, trying },
        signal,
      );
      hasWritten ||= live.changingRequests
        .values()
        .some((name) => trying === undefined || agreed.has(skeletonOf(name)));
      return attempt;
    };
    const earlier =
      consent?.isForAll && this.#last?.text === flow.text ? this.#last.attempt : undefined;
    const first = earlier ?? (await replay(given));
    if (!first) return false;
    const mayReplay = (): boolean =>
      consent !== undefined && (consent.isForAll || !hasWritten) && !signal.aborted;
    const search = new Search({ flow, selfChanging, mayReplay, replay });
    const last = await search.from(first);
    this.#conclude(flow, last, {
      mendedAt: search.mendedAt,
      mayEdit: consent !== undefined,
      mayRetry: hasWritten && !consent?.isForAll,
    });
    this.#last = { attempt: last, text: flow.text };
    return last.ending.status === 'passed';
  }

  async #attempt(
    entries: Entry[],
    {
      agreed,
      selfChanging,
      trying,
    }: { agreed: Set<string> | undefined; selfChanging: SelfChanging; trying: number | undefined },
    signal: AbortSignal,
  ): Promise<Attempt | undefined> {
    const { live, secrets, workspace } = this.#parts;
    const watch = new ReplayWatch({
      entries,
      secrets: secrets.of(workspace.requireProject()),
      picture: () => live.frames.latest,
      stops: agreed !== undefined,
      differsByItself: (mismatch, position) => selfChanging.has(mismatch, position),
    });
    let isOver = false;
    const withholds = ({ method, url }: { method: string; url: string }): boolean =>
      !isOver &&
      !watch.isDone &&
      isWrite(method) &&
      !agreed?.has(skeletonOf(live.nameOfRequest(method, url)));
    const request = {
      verifies: agreed !== undefined,
      watcher: watch,
      trying,
      ...(trying !== undefined && { withholds }),
    };
    const ending = await this.#playback.replayFlow(request, signal);
    isOver = true;
    if (!ending) return undefined;
    const failedAt = ending.failure?.index ?? undefined;
    if (failedAt !== undefined && live.session && !signal.aborted)
      await watch.afterSteps(live.session, true);
    return { entries, ending, watch, trouble: watch.parting?.position ?? failedAt };
  }

  #conclude(
    flow: OpenFlow,
    { entries, ending, watch }: Attempt,
    { mendedAt, mayEdit, mayRetry }: { mendedAt: number[]; mayEdit: boolean; mayRetry: boolean },
  ): void {
    const { store } = this.#parts;
    const { waits } = watch;
    // A plain run goes on past a difference, and then its failure is what matters.
    const parting = !mayEdit && ending.status === 'failed' ? undefined : watch.parting;
    const isSame = ending.status === 'passed' && watch.isDone && !parting;
    // Only the first row was watched, so what was seen there need not hold in the others.
    const mayAdd = isSame && (ending.row?.count ?? 1) === 1;
    const owned = (position: number, step: Step): Step =>
      withTarget(step, entries[position]?.step.target);
    const added = [...(mayAdd && mayEdit ? waits : [])]
      .map(([position, step]) => [position, owned(position, step)] as const)
      .reverse();
    const agreed = [...(mayAdd ? watch.checks : [])]
      .filter(([position]) => !waits.has(position))
      .map(([position, { title, step }]) => ({ position, title, step: owned(position, step) }));
    for (const [position, step] of added) {
      flow.edit({ op: 'insert', index: position + 1, step });
      entries = entries.toSpliced(position + 1, 0, unrecorded(step));
    }
    this.#recorded.set(flow, { position: flow.position, entries });
    const shifted = (position: number): number =>
      position + added.filter(([after]) => after < position).length;
    const steps: PlaybackView['steps'] = {};
    for (const [index, outcome] of Object.entries(ending.steps))
      if (!parting || !mayEdit || Number(index) <= parting.position)
        steps[shifted(Number(index))] = outcome;
    for (const [position] of added) steps[shifted(position) + 1] = { status: 'passed' };
    if (parting) steps[parting.position] = { status: 'failed' };
    const checks = agreed.map(({ position, ...check }) => ({ after: shifted(position), ...check }));
    // The app was given time that these steps would not give it.
    const isProven = isSame && waits.size === added.length;
    if (!ending.wasStopped)
      flow.setProof(
        isProven ? 'verified' : ending.status === 'passed' && !parting ? 'passed' : null,
      );
    const line = flow.requireScenario().steps[parting?.position ?? 0]?.at.line ?? 1;
    const failure = parting
      ? failureOfParting(
          parting,
          { line, picture: entries[parting.position]?.picture },
          this.#parts.secrets.masker.text,
        )
      : ending.failure;
    this.#playback.conclude({
      ...ending,
      status: parting && mayEdit ? 'failed' : ending.status,
      steps,
      next: parting && mayEdit ? parting.position : ending.next + added.length,
      checks,
      failure: failure && { ...failure, mayRetry: mayEdit && mayRetry && failure.index !== null },
    });
    const changes = [
      mendedAt.length > 0 &&
        `wrote ${mendedAt.map((at) => `step ${shifted(at) + 1}`).join(' and ')} in another form`,
      added.length > 0 && `added ${counted(added.length, 'wait')} where you waited`,
    ].filter(Boolean);
    if (changes.length > 0) store.inform(`To do what you did, Reins ${changes.join(', and ')}.`);
  }
}
