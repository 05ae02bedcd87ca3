// Follows one replay. It tries each selector, and finds out what carries the flow past a failure.
import { UserError } from '../../../base/errors.ts';
import { isWrite } from '../../../engine/effect/requests.ts';
import { type Scene, sceneOf } from '../../../engine/effect/scene.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import type { SessionSource } from '../../../engine/run/plan.ts';
import { maskedTitle } from '../../../engine/run/records.ts';
import {
  type ProbedStep,
  type SelectorProbe,
  type Use,
  useAt,
} from '../../../engine/run/selector-probe.ts';
import type { Session, StepOptions, StepResult } from '../../../engine/session/session.ts';
import {
  collapseSpace,
  isEnabled,
  type Size,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import type { Selector } from '../../../language/element/selector.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import { partsOf } from '../../../language/steps/schema/tokens.ts';
import { addOnsOf } from '../../../language/steps/screenless.ts';
import { openStep, type Step, stepTimeout, withSelectorAt } from '../../../language/steps/step.ts';
import { purposeOf } from '../purpose.ts';
import { callsIn, LOADING_STEPS } from './calls.ts';
import { type Alternative, type Examination, keyOf, type Subjects } from './subjects.ts';
import { stepKeys, type Stumble, type Trace, type Visit } from './trace.ts';

/** After a timeout, a step gets this many seconds more, and up to the most while the app is busy. */
const LOOK_ON = { least: 3, most: 30 };
const SHORTEST_TYPED = 3;

export interface Trial {
  waitedSeconds: number;
  timeoutSeconds: number;
  /** The alternatives that found the element. */
  held: Alternative[];
}

export interface ProbeSetting {
  subjects: Subjects;
  masker: Masker;
  wordsVary: boolean;
  /** Where this replay has another screen size: the flow's own, and this one. */
  sizes?: [own: Size, varied: Size];
}

/** One step, over all the tries that it gets. */
interface Turn {
  visit: Visit;
  session: Session;
  options: StepOptions;
  /** The selectors that did not find their element. */
  broken: Map<Use, Examination>;
  /** When it was last ready to act, or had held, without the time that the probe took. */
  readyAt: number;
}

export class Probe implements SelectorProbe {
  readonly trials = new Map<string, Trial>();
  readonly trace: Trace;
  readonly #setting: ProbeSetting;
  readonly #keyFor = stepKeys();
  #failedChecks = 0;

  constructor(setting: ProbeSetting) {
    this.#setting = setting;
    const { masker } = setting;
    this.trace = { visits: [], calls: [], errors: [], loads: [], isLogWhole: true, masker };
  }

  /** The same sessions, heard from their start. */
  listeningTo(source: SessionSource): SessionSource {
    const { trace } = this;
    const stops = new Map<Session, () => void>();
    const log: Exchange[] = [];
    let appUrl: string | undefined;
    return {
      async acquire(options) {
        const session = await source.acquire({
          ...options,
          // A write may be refused in its body.
          judgesBody: (one) => (options.judgesBody?.(one) ?? false) || isWrite(one.method),
        });
        const stop = session.listen((event) => {
          const at = Date.now();
          if (event.type === 'console' && event.isUncaught)
            trace.errors.push({ at, text: event.text.replace(/\n[^]*/, '') });
          if (event.type === 'pageAnswered') trace.loads.push({ ...event, at });
          if (event.type === 'socketText') trace.isLogWhole = false;
        });
        stops.set(session, stop);
        return session;
      },
      async release(session) {
        stops.get(session)?.();
        const own = await session.requestLog();
        trace.isLogWhole &&= own !== undefined;
        for (const exchange of own ?? []) log.push(exchange);
        trace.calls = callsIn(log, trace.visits, (appUrl ??= session.target.url), [
          ...session.vars.values(),
        ]);
        await source.release(session);
      },
    };
  }

  async beforeCleanup(session: Session): Promise<void> {
    this.trace.end = (await look(session)).scene;
  }

  async execute(
    { step: written, uses, at }: ProbedStep,
    session: Session,
    options: StepOptions,
  ): Promise<StepResult> {
    const { action, definition } = openStep(written);
    const visit: Visit = {
      key: this.#keyFor(maskedTitle(written, session.masker)),
      at,
      action,
      isAction: !definition.isCheck && !definition.nested && !written.sleep,
      timeoutSeconds: stepTimeout(written) ?? session.target.timeout,
      uses: uses.filter(({ path }) => purposeOf(path) !== 'set'),
      typed: typedIn(written),
      stumbles: [],
    };
    this.trace.visits.push(visit);
    const turn: Turn = { visit, session, options, broken: new Map(), readyAt: 0 };

    let [step, started] = [written, Date.now()];
    let result = await this.#try(step, turn);
    this.#noteWait(turn, result.polls > 0 ? (turn.readyAt - started) / 1000 : 0);
    // A check of presence is content with several matches, and then names no element.
    for (const key of result.reason === null ? visit.uses.map(keyOf) : []) {
      const held = this.#setting.subjects.all.get(key)?.alternatives ?? [];
      if (!this.trials.has(key))
        this.trials.set(key, { held, waitedSeconds: 0, timeoutSeconds: visit.timeoutSeconds });
    }
    while (result.reason !== null) {
      if (session.ended ?? options.signal?.aborted) return result;
      const reason = session.masker.text(result.reason);
      const stumble: Stumble = { at: Date.now(), reason, uses: [] };
      const hasTimedOut = stumble.at - started >= visit.timeoutSeconds * 1000 && result.polls > 0;
      visit.stumbles.push(Object.assign(stumble, await look(session)));
      Object.assign(stumble, blameIn(result, turn));
      const swapped = visit.stumbles.slice(0, -1).flatMap((one) => one.uses);
      const isAnother = (): boolean => turn.broken.keys().some((use) => !swapped.includes(use));

      if (hasTimedOut && mayRepeat(step, result) && !isAnother()) {
        const later = await this.#lookOn(step, turn);
        stumble.lookedUntil = Date.now();
        if (later.reason === null) {
          const lateSeconds = Math.max(Math.ceil((turn.readyAt - stumble.at) / 100) / 10, 0.1);
          Object.assign(stumble, { cure: 'waiting', lateSeconds });
          return later;
        }
        // What a step does once it acts is no longer what it waited for.
        if (!mayRepeat(step, later) && !isAnother()) return later;
      }

      const { culprit } = result;
      const blamed = culprit && culprit.problem !== 'unfit' && useAt(visit.uses, culprit.path);
      if (blamed && !turn.broken.has(blamed) && !session.ended)
        await this.#examine(blamed, culprit.selector, undefined, turn).catch(unlessUserError);
      const [use, seen] = turn.broken.entries().find(([one]) => !swapped.includes(one)) ?? [];
      if (use && seen) {
        const { match, meant, objection, similar } = seen;
        Object.assign(stumble, { uses: [use], match, meant, objection, similar });
      }

      const isUnsent = result.actuations.length === 0 || action === 'scroll';
      const isOutOfSight = !seen || (seen.match === 'missing' && seen.held.length === 0);
      if (culprit && isOutOfSight && mayRepeat(step, result)) {
        const resized = await this.#inOwnSize(step, use, turn);
        if (resized?.reason === null) stumble.cure = 'resizing';
        if (resized && (stumble.cure ?? !mayRepeat(step, resized))) return resized;
      }
      if (!use || !seen?.substitute || !isUnsent) break;
      [step, started] = [withSelectorAt(step, use.path, seen.substitute), Date.now()];
      turn.broken.set(use, seen);
      result = await this.#try(step, turn);
      // In a list of checks, another entry may be the next to fail.
      if (result.reason === null || !blameIn(result, turn).uses.includes(use))
        stumble.cure = 'substitute';
    }
    // A failed check changes nothing, so the flow goes on. A second one is likely its consequence.
    const goesOn =
      result.reason !== null &&
      definition.isCheck &&
      (this.#setting.wordsVary || this.#failedChecks++ === 0);
    return goesOn ? { ...result, reason: null } : result;
  }

  async #try(step: Step, turn: Turn): Promise<StepResult> {
    const { visit, session, options, broken } = turn;
    let [ownMs, inputAt] = [0, Date.now()];
    turn.readyAt = 0;
    const result = await session.execute(step, {
      ...options,
      onFound: async ({ path, selector }, element) => {
        const [use, started] = [useAt(visit.uses, path), Date.now()];
        visit.role ??= element.role;
        if (use && !broken.has(use)) {
          const match = await this.#examine(use, selector, element, turn);
          if (match !== 'found') throw new UserError('The selector finds another element.');
        }
        inputAt = Date.now();
        ownMs += inputAt - started;
        turn.readyAt = inputAt - ownMs;
      },
      onAimed: async (aim) => {
        inputAt = Date.now();
        turn.readyAt = inputAt - ownMs;
        return (await options.onAimed?.(aim)) ?? false;
      },
    });
    turn.readyAt ||= Date.now();
    const hasGone = result.actuations.length > 0 || LOADING_STEPS.includes(visit.action);
    if (visit.isAction && (result.reason === null || hasGone)) visit.inputAt = inputAt;
    return result;
  }

  async #examine(
    use: Use,
    bound: Selector,
    found: UiElement | undefined,
    { visit, session, options: { signal }, broken }: Turn,
  ): Promise<Examination['match']> {
    const { subjects, wordsVary } = this.#setting;
    const { action, timeoutSeconds } = visit;
    const seen = await subjects.examine({ use, action, bound }, found, session, {
      signal,
      wordsVary,
    });
    // The last, as a step may first find its element on a page that is being left.
    visit.scene = { ...sceneOf(seen.tree.snapshot, session), shapes: [] };
    this.trials.set(keyOf(use), { held: seen.held, waitedSeconds: 0, timeoutSeconds });
    if (seen.match !== 'found') broken.set(use, seen);
    return seen.match;
  }

  #noteWait({ visit }: Turn, seconds: number): void {
    for (const use of visit.uses) {
      const trial = this.trials.get(keyOf(use));
      if (trial)
        trial.waitedSeconds = Math.round(Math.min(seconds, visit.timeoutSeconds) * 10) / 10;
    }
  }

  async #lookOn(step: Step, turn: Turn): Promise<StepResult> {
    const { session, options, broken } = turn;
    const [deadline, known] = [Date.now() + LOOK_ON.most * 1000, broken.size];
    for (;;) {
      // Asked first, so that an answer which comes at the very end still gets its time.
      const activity = await session
        .app(options.signal)
        .activity('draw', LOOK_ON.most)
        .catch(unlessUserError);
      const isBusy = activity?.unanswered ?? activity?.open.some((one) => / https?:/.test(one));
      const result = await this.#try(withTimeout(step, LOOK_ON.least), turn);
      const isOver = !isBusy || Date.now() > deadline || broken.size > known;
      if (isOver || result.reason === null || !mayRepeat(step, result)) return result;
    }
  }

  /** That the step passes there is the proof that the layout hid its element. */
  async #inOwnSize(step: Step, use: Use | undefined, turn: Turn): Promise<StepResult | undefined> {
    const [{ sizes }, { session, options, broken }] = [this.#setting, turn];
    if (!sizes) return undefined;
    const app = session.app(options.signal);
    await app.resize(sizes[0]);
    if (use) broken.delete(use);
    const result = await this.#try(withTimeout(step, 1), turn);
    await app.resize(sizes[1]).catch(unlessUserError);
    return result;
  }
}

/** A page that is gone or on its way cannot be read. */
async function look(session: Session): Promise<{ scene?: Scene; asksPassword?: boolean }> {
  const snapshot: Snapshot | undefined = await session
    .app()
    .snapshot({ detail: true })
    .catch(unlessUserError);
  if (!snapshot) return {};
  return {
    scene: { ...sceneOf(snapshot, session), shapes: [] },
    asksPassword: snapshot.elements.some(({ attributes }) => attributes.type === 'password'),
  };
}

function blameIn(
  { culprit, assertions }: StepResult,
  { visit }: Turn,
): Pick<Stumble, 'uses' | 'isCovered' | 'isDisabled'> {
  const isFailing = ({ path: [action, entry] }: Use): boolean =>
    action !== 'assert' || assertions[Number(entry)]?.ok !== true;
  const blamed = culprit && useAt(visit.uses, culprit.path);
  return {
    uses: blamed ? [blamed] : visit.uses.filter(isFailing),
    isCovered: culprit?.cover !== undefined,
    isDisabled: culprit?.element && !isEnabled(culprit.element),
  };
}

/** Input is never sent twice, and nor is a step's own request. */
function mayRepeat(step: Step, { actuations, isUncertain, culprit }: StepResult): boolean {
  if (actuations.length > 0 || isUncertain || addOnsOf(step).length > 0) return false;
  if (step.assert) return step.assert.every(({ visual, golden }) => !visual && !golden);
  return culprit !== undefined || (step.wait !== undefined && step.wait.until !== 'screenChanged');
}

function withTimeout(step: Step, timeout: number): Step {
  return step.wait ? { ...step, wait: { ...step.wait, timeout } } : { ...step, timeout };
}

function typedIn(step: Step): string | undefined {
  const { args, definition } = openStep(step);
  return partsOf(definition.typed?.(args) ?? '')
    .flatMap((part) => (typeof part === 'string' ? part.split('\n').map(collapseSpace) : []))
    .filter(({ length }) => length >= SHORTEST_TYPED)
    .sort((a, b) => b.length - a.length)[0];
}

export function unlessUserError(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
}
