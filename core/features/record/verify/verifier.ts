// Replays a recorded flow until each step does what it did, or no other form of a step is left.
import { counted } from '../../../base/wording.ts';
import type { Picture } from '../../../engine/driver.ts';
import type { Mismatch } from '../../../engine/effect/comparison.ts';
import { skeletonOf } from '../../../engine/effect/likeness.ts';
import { isWrite } from '../../../engine/effect/requests.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { PlaybackView } from '../../../services/studio/calls/state.ts';
import type { OpenFlow } from '../../../services/studio/open-flow.ts';
import type { Ending, Playback, StudioParts } from '../../../services/studio/playback.ts';
import type { Entry } from '../journal.ts';
import { type Mend, mended, mendsFor } from './mends.ts';
import { alignedWith, unrecorded } from './recorded-flow.ts';
import { type Parting, ReplayWatch } from './replay-watch.ts';

const MOST_TRIES = { step: 5, flow: 12 };
const LINES_SHOWN = 6;

interface Attempt {
  ending: Ending;
  watch: ReplayWatch;
  /** The first step that failed or did something else. */
  trouble: number | undefined;
  hasWritten: boolean;
}

/** The writes that the user has agreed to: once, or for every try. */
export interface Consent {
  requests: string[];
  isForAll: boolean;
}

export class Verifier {
  readonly #parts: StudioParts;
  readonly #playback: Playback;
  readonly #recorded = new WeakMap<OpenFlow, { position: number; entries: Entry[] }>();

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
    const earlier = known?.position === flow.position ? alignedWith(before, known.entries) : undefined;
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
    return known?.position === flow.position ? alignedWith(flow.steps, known.entries) : undefined;
  }

  /** With no consent it is a plain run, which changes nothing and goes on to the end. */
  async #verify(
    flow: OpenFlow,
    given: Entry[],
    consent: Consent | undefined,
    signal: AbortSignal,
  ): Promise<boolean> {
    const restless = new Set<string>();
    const attempt = (entries: Entry[], trying?: number): Promise<Attempt | undefined> =>
      this.#attempt(entries, { consent, restless, trying }, signal);
    let [entries, last, tries] = [given, await attempt(given), 0];
    let hasWritten = last?.hasWritten ?? false;
    const mayTry = (): boolean =>
      consent !== undefined && (consent.isForAll || !hasWritten) && !signal.aborted && tries++ < MOST_TRIES.flow;
    const mendedAt: number[] = [];

    while (last?.trouble !== undefined) {
      const failed: Attempt = last;
      const { parting } = failed.watch;
      const trouble = last.trouble;
      const others = mendsFor(entries, parting?.first ?? trouble, trouble, !parting).slice(0, MOST_TRIES.step);
      // The same steps again show what differs by itself, and leave the app as they found it.
      const again: Mend[] = parting || others.length > 0 ? [{ position: trouble, steps: [] }] : [];
      const differsInFigures = parting?.mismatches.every(({ then, now }) => then && now && skeletonOf(then) === skeletonOf(now));
      for (const mend of differsInFigures ? [...again, ...others] : [...others, ...again]) {
        if (!mayTry()) break;
        const [text, isSame] = [flow.text, mend.steps.length === 0];
        const changed = isSame ? entries : mended(entries, mend);
        rewrite(flow, mend);
        let next = await attempt(changed, mend.position);
        hasWritten ||= next?.hasWritten ?? false;
        if (isSame && next && learnRestless(parting, next.watch.parting, restless) && mayTry())
          next = await attempt(changed, mend.position);
        hasWritten ||= next?.hasWritten ?? false;
        const isFurther = (next?.trouble ?? Infinity) > trouble + Math.max(mend.steps.length - 1, 0);
        // A step that fails in one replay of two is not verified by the other.
        if (next && isFurther && !next.ending.wasStopped && (!isSame || restless.size > 0)) {
          [entries, last] = [changed, next];
          if (!isSame) mendedAt.push(mend.position);
          break;
        }
        flow.replaceText(text, true);
      }
      if (last === failed) break;
    }
    if (!last) return false;
    this.#conclude(flow, entries, last, { mendedAt, mayEdit: consent !== undefined, mayRetry: hasWritten && !consent?.isForAll });
    return last.ending.status === 'passed';
  }

  async #attempt(
    entries: Entry[],
    { consent, restless, trying }: { consent: Consent | undefined; restless: Set<string>; trying: number | undefined },
    signal: AbortSignal,
  ): Promise<Attempt | undefined> {
    const { live, secrets, workspace } = this.#parts;
    const watch = new ReplayWatch({
      entries,
      secrets: secrets.of(workspace.requireProject()),
      picture: () => live.frames.latest,
      stops: consent !== undefined,
      differsByItself: (mismatch) => restless.has(subjectOf(mismatch)),
    });
    const agreed = new Set(consent?.requests.map(skeletonOf));
    let isOver = false;
    const withholds = ({ method, url }: { method: string; url: string }): boolean =>
      !isOver && isWrite(method) && !agreed.has(skeletonOf(live.nameOfRequest(method, url)));
    const request = { verifies: consent !== undefined, watcher: watch, trying, ...(trying !== undefined && { withholds }) };
    const ending = await this.#playback.replayFlow(request, signal);
    isOver = true;
    if (!ending) return undefined;
    const failedAt = ending.failure?.index ?? undefined;
    if (failedAt !== undefined && live.session && !signal.aborted) await watch.afterSteps(live.session, true);
    const hasWritten = live.changingRequests.values().some((name) => trying === undefined || agreed.has(skeletonOf(name)));
    return { ending, watch, trouble: watch.parting?.position ?? failedAt, hasWritten };
  }

  #conclude(
    flow: OpenFlow,
    entries: Entry[],
    { ending, watch }: Attempt,
    { mendedAt, mayEdit, mayRetry }: { mendedAt: number[]; mayEdit: boolean; mayRetry: boolean },
  ): void {
    const { store } = this.#parts;
    const { parting, waits } = watch;
    const isSame = ending.status === 'passed' && watch.isDone && !parting;
    const added = isSame && mayEdit ? [...waits].reverse() : [];
    for (const [position, step] of added) {
      flow.edit({ op: 'insert', index: position + 1, step });
      entries = entries.toSpliced(position + 1, 0, unrecorded(step));
    }
    this.#recorded.set(flow, { position: flow.position, entries });
    const shifted = (position: number): number => position + added.filter(([after]) => after < position).length;
    const steps: PlaybackView['steps'] = Object.fromEntries([
      ...Object.entries(ending.steps)
        .filter(([index]) => !parting || !mayEdit || Number(index) <= parting.position)
        .map(([index, outcome]) => [shifted(Number(index)), outcome] as const),
      ...added.map(([position]) => [shifted(position) + 1, { status: 'passed' }] as const),
      ...(parting ? [[parting.position, { status: 'failed' }] as const] : []),
    ]);
    const checks = [...(isSame ? watch.checks : [])]
      .filter(([position]) => !waits.has(position))
      .map(([position, { title, step }]) => ({ after: shifted(position), title, step }));
    // The app was given time that these steps would not give it.
    const isProven = isSame && (mayEdit || waits.size === 0);
    if (!ending.wasStopped) flow.setProof(isProven ? 'verified' : ending.status === 'passed' && !parting ? 'passed' : null);
    const failure = parting ? this.#differenceOf(flow, entries, parting) : ending.failure;
    this.#playback.conclude({
      ...ending,
      status: parting && mayEdit ? 'failed' : ending.status,
      steps,
      next: parting && mayEdit ? parting.position : ending.next + added.length,
      checks,
      failure: failure && { ...failure, mayRetry: mayEdit && mayRetry && failure.index !== null },
    });
    const changes = [
      mendedAt.length > 0 && `wrote ${mendedAt.map((at) => `step ${shifted(at) + 1}`).join(' and ')} in another form`,
      added.length > 0 && `added ${counted(added.length, 'wait')} where you waited`,
    ].filter(Boolean);
    if (changes.length > 0) store.inform(`To do what you did, Reins ${changes.join(', and ')}.`);
  }

  #differenceOf(flow: OpenFlow, entries: Entry[], { position, first, mismatches, picture }: Parting): NonNullable<PlaybackView['failure']> {
    const mask = this.#parts.secrets.masker.text;
    const cut = (text: string | undefined): string | null => (text === undefined ? null : mask(text).replace(/(?<=^.{160}).+/s, '…'));
    const who = first < position ? `Steps ${first + 1} to ${position + 1} did` : 'This step did';
    return {
      index: position,
      line: flow.requireScenario().steps[position]?.at.line ?? 1,
      reason: `${who} something else than in the recording.`,
      isSelector: false,
      alternatives: [],
      difference: {
        lines: mismatches.slice(0, LINES_SHOWN).map(({ then, now }) => ({ then: cut(then), now: cut(now) })),
        more: Math.max(mismatches.length - LINES_SHOWN, 0),
        pictures: { then: addressOf(entries[position]?.picture), now: addressOf(picture) },
      },
    };
  }
}

function rewrite(flow: OpenFlow, { position, steps }: Mend): void {
  for (const [at, step] of steps.entries())
    flow.edit({ op: at === 0 ? 'replace' : 'insert', index: position + at, step }, at > 0);
}

/** What a mismatch is about, whatever each replay shows in its place. */
function subjectOf({ then, now }: Mismatch): string {
  return then ?? skeletonOf(now ?? '');
}

/** Where two replays of the same steps differ from each other too, no step is the cause. */
function learnRestless(one: Parting | undefined, other: Parting | undefined, restless: Set<string>): boolean {
  if (!one || one.position !== other?.position) return false;
  const [earlier, later] = [one, other].map(({ mismatches }) => mismatches.flatMap(({ now }) => now ?? []));
  if (!earlier?.length || !later?.length || earlier.some((shown) => later.includes(shown))) return false;
  for (const mismatch of [...one.mismatches, ...other.mismatches]) restless.add(subjectOf(mismatch));
  return true;
}

function addressOf(picture: Picture | undefined): string | null {
  return picture ? `data:image/${picture.format};base64,${Buffer.from(picture.data).toString('base64')}` : null;
}
