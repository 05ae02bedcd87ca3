import { isSelected } from '../../../language/element/element.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { GoalOutcome } from '../../../engine/evidence/manifest.ts';
import type { GoalStep } from '../../../engine/run/plan.ts';
import { captureScreen } from '../../../engine/session/capture.ts';
import { type Step, stepSelectors } from '../../../language/steps/step.ts';
import { asLiteral, secretToken } from '../../../language/steps/schema/tokens.ts';
import type { Model } from '../../../services/model/model.ts';
import { type Message, ModelStop } from '../../../services/model/provider.ts';
import { Bounds } from './bounds.ts';
import { Pilot, type SeenElement } from '../../record/index.ts';
import { planCheck } from './checks.ts';
import { type Act, type Check, KEYS, type Move, stepFor, turn } from './moves.ts';
import { AUTHOR } from './prompts.ts';

const MOST_IDLE_TURNS = 3;

/** Whoever can be asked when the model is stuck. Undefined is no answer. */
export interface Person {
  valueFor(question: string): Promise<string | undefined>;
  /** The steps that they performed. */
  takeOver(question: string, pilot: Pilot): Promise<Step[] | undefined>;
}

export interface Brief {
  goal: string;
  /** The names of the secrets that the model may have typed. */
  secrets: string[];
  turns: number;
  /** `done` is refused until a check bears it out. */
  needsCheck: boolean;
  person?: Person;
  onStep?: (step: Step) => void;
  /** Ends the attempt between two steps, with a `ModelStop` as its reason. */
  recall?: AbortSignal;
}

export interface Ending {
  outcome: GoalOutcome;
  reason: string;
  /** Of an app that is at fault. */
  bug?: { expected: string; seen: string };
  needsPerson?: boolean;
}

/** One attempt at a goal. The model proposes; what is done, kept and true is decided here. */
export class Author {
  readonly pilot: Pilot;
  readonly transcript: Message[] = [];
  /** A kept check was false on an earlier screen, and no action has come since. */
  checked = false;
  readonly #goalStep: GoalStep;
  readonly #brief: Brief;
  readonly #model: Model;
  readonly #screens: ElementTree[] = [];
  #signal: AbortSignal;
  #lastAction = { at: performance.now(), after: undefined as ElementTree | undefined };
  #picture: Message['picture'];
  #hasProgressed = false;

  constructor(goalStep: GoalStep, brief: Brief, model: Model) {
    this.#goalStep = goalStep;
    this.#brief = brief;
    this.#model = model;
    this.#signal = this.#timed();
    this.pilot = new Pilot(goalStep.session, goalStep.signal);
  }

  async pursue(): Promise<Ending> {
    const bounds = await Bounds.around(this.#goalStep.session);
    try {
      return await this.#takeTurns(bounds);
    } catch (error) {
      if (error instanceof ModelStop)
        return { outcome: 'inconclusive', reason: explainError(error) };
      throw error;
    } finally {
      this.pilot.release();
      await bounds.lift();
    }
  }

  #timed(): AbortSignal {
    const { recall } = this.#brief;
    return this.#model.timed(AbortSignal.any([this.#goalStep.signal, ...(recall ? [recall] : [])]));
  }

  async #takeTurns(bounds: Bounds): Promise<Ending> {
    const { pilot, transcript } = this;
    const { goal, secrets, turns } = this.#brief;
    const { masker, crashes } = pilot.session;
    this.#screens.push((this.#lastAction.after = await pilot.settle(true)));
    crashes.forgive();
    let news: object = { goal, secrets };
    for (let [count, idle] = [0, 0]; count < turns; count++) {
      const ending = await this.#faultIn(await pilot.read(), bounds);
      if (ending) return ending;
      const text = masker.text(
        JSON.stringify(masker.data({ ...news, screen: pilot.screen.look().split('\n') })),
      );
      transcript.push({ role: 'user', text, picture: this.#picture });
      const reply = await this.#model.ask(
        { system: AUTHOR, messages: transcript, schema: turn },
        this.#signal,
      );
      transcript.push({ role: 'assistant', text: masker.text(JSON.stringify(reply)) });

      [this.#picture, this.#hasProgressed] = [undefined, false];
      const results: string[] = [];
      for (const move of reply.moves) {
        this.#signal.throwIfAborted();
        const result = await this.#play(move, bounds).catch((error: unknown) => {
          this.#signal.throwIfAborted();
          if (!(error instanceof UserError) || pilot.session.ended) throw error;
          return `failed: ${explainError(error)}`;
        });
        if (typeof result !== 'string') return result;
        results.push(result);
        if (result.startsWith('failed')) break;
      }
      news = { results };
      idle = this.#hasProgressed ? 0 : idle + 1;
      if (idle === MOST_IDLE_TURNS)
        throw new ModelStop(
          `${idle} turns brought no progress. The last result: ${results.at(-1)}`,
        );
    }
    throw new ModelStop(
      `The budget of ${turns} turns is used up.`,
      'raise ai.budget.turns, or split the goal',
    );
  }

  async #play(move: Move, bounds: Bounds): Promise<string | Ending> {
    const { session } = this.pilot;
    const fault = await this.#faultIn(await this.pilot.read(), bounds);
    if (fault) return fault;
    switch (move.move) {
      case 'act':
        return this.#act(move, bounds);
      case 'check':
        return this.#check(move);
      case 'ask':
        return this.#ask(move, bounds);
      case 'look':
        if (!this.#model.seesPictures) return 'failed: Pictures are turned off.';
        this.#picture = (await captureScreen(session.app(this.#signal), session.masker)).picture;
        return 'ok';
      case 'blocked':
        return {
          outcome: 'unmet',
          reason: move.reason,
          bug: { expected: move.expected, seen: move.seen },
        };
      case 'done':
        return this.checked || !this.#brief.needsCheck
          ? { outcome: 'met', reason: move.reason }
          : 'failed: done needs a check, after the last act, that was false earlier.';
    }
  }

  async #act({ verb, ref, text }: Act, bounds: Bounds): Promise<string | Ending> {
    const { pilot } = this;
    if (verb === 'wait') {
      const { reason } = await pilot.session.execute(
        { wait: { until: 'screenChanged' } },
        { signal: this.#signal },
      );
      this.#hasProgressed ||= reason === null;
      return reason === null ? 'ok' : `failed: ${reason}`;
    }
    if (verb === 'back') return this.#perform({ back: {} }, undefined, bounds);
    if (verb === 'press' && !KEYS.includes(text ?? ''))
      return `failed: press takes one of ${KEYS.join(', ')}.`;
    if (verb === 'press' && ref === null)
      return this.#perform({ press: text ?? '' }, undefined, bounds);
    if (ref === null) return `failed: ${verb} needs a ref.`;
    const seen = pilot.seenAs(ref);
    if (verb === 'fillSecret') {
      if (!this.#brief.secrets.includes(text ?? '')) return 'failed: That secret is not granted.';
      bounds.requireSafeFor(text ?? '', seen);
    }
    const [sel, { element }] = [await pilot.selectorFor(seen), seen];
    const spelled = verb === 'fillSecret' ? secretToken(text ?? '') : asLiteral(text ?? '');
    const step =
      verb === 'tap' && element.accepts === 'toggle'
        ? { setChecked: { sel, checked: !isSelected(element) } }
        : stepFor(verb, sel, spelled);
    return this.#perform(step, seen, bounds);
  }

  async #perform(
    step: Step,
    subject: SeenElement | undefined,
    bounds: Bounds,
  ): Promise<string | Ending> {
    const { pilot } = this;
    const timeout =
      subject && !this.#lastAction.after?.get(subject.element.ref) ? this.#patience() : undefined;
    if (timeout) await this.#keep({ wait: { for: stepSelectors(step)[0]?.selector, timeout } });
    const before = pilot.screen.look();
    const { status, reason, alerts = [] } = await this.#keep(step);
    if (status === 'uncertain')
      return {
        outcome: 'inconclusive',
        reason: `Nobody knows whether the last input arrived. ${reason}`,
      };
    const after = await pilot.settle();
    const fault = await this.#faultIn(after, bounds);
    if (fault) return fault;
    if (status === 'failed') return `failed: ${reason}`;
    this.#screens.push(after);
    [this.#lastAction, this.checked] = [{ at: performance.now(), after }, false];
    this.#hasProgressed ||= pilot.screen.look() !== before;
    return ['ok', ...alerts.map((message) => `a dialog said ${JSON.stringify(message)}`)].join(
      '; ',
    );
  }

  async #check(check: Check): Promise<string> {
    const { step, heldOn } = await planCheck(check, this.pilot);
    const lastAction = this.pilot.steps.findLastIndex(({ assert }) => !assert);
    const same = this.pilot.steps.slice(lastAction + 1).map(({ assert }) => JSON.stringify(assert));
    if (same.includes(JSON.stringify(step.assert))) return 'ok, and kept already';
    const { after } = this.#lastAction;
    const timeout = after && !heldOn(after) ? this.#patience() : undefined;
    const { status, reason } = await this.#keep({ ...step, ...(timeout && { timeout }) });
    if (status !== 'ok') return `failed: ${reason}`;
    const isTelling = !this.#screens.every(heldOn);
    [this.#hasProgressed, this.checked] = [true, this.checked || isTelling];
    return isTelling ? 'ok' : 'ok, but it was never false, so it proves nothing';
  }

  async #ask(
    { question, ref }: Extract<Move, { move: 'ask' }>,
    bounds: Bounds,
  ): Promise<string | Ending> {
    const { pilot } = this;
    const { person, onStep } = this.#brief;
    const field = ref === null ? undefined : pilot.seenAs(ref);
    if (!field) await bounds.lift();
    const answer = await (field ? person?.valueFor(question) : person?.takeOver(question, pilot));
    if (!field) await bounds.raise();
    if (answer === undefined)
      return {
        outcome: 'inconclusive',
        reason: `The model needs a person: ${question}`,
        needsPerson: true,
      };
    // The person's time is not the model's.
    [this.#signal, this.#hasProgressed] = [this.#timed(), true];
    if (typeof answer === 'string' && field) {
      const text = pilot.keepSecret(answer, field.element);
      return this.#perform(
        { fill: { into: await pilot.selectorFor(field), text } },
        undefined,
        bounds,
      );
    }
    for (const step of answer as Step[]) {
      pilot.steps.push(step);
      onStep?.(step);
    }
    this.#lastAction = { at: performance.now(), after: await pilot.settle(true) };
    return 'ok: the person has acted';
  }

  async #keep(step: Step): ReturnType<Pilot['perform']> {
    const outcome = await this.pilot.perform(step, this.#goalStep.attempt);
    if (outcome.status === 'ok') this.#brief.onStep?.(this.pilot.steps.at(-1) as Step);
    return outcome;
  }

  /** The model's own slowness hides a delay that a replay would meet. Undefined where the usual timeout covers it. */
  #patience(): number | undefined {
    const seconds = Math.ceil((performance.now() - this.#lastAction.at) / 1000) * 2;
    return seconds > this.pilot.session.target.timeout ? seconds : undefined;
  }

  async #faultIn(tree: ElementTree, bounds: Bounds): Promise<Ending | undefined> {
    const { session } = this.pilot;
    const crash = await this.pilot.crashOn(tree);
    const place = await bounds.breach(tree);
    if (place && !(crash && session.app().device))
      return {
        outcome: 'inconclusive',
        reason: `The last step leads out of the app, to ${place}. If that is part of the app, add it to \`hosts\` in the config.`,
      };
    if (crash === undefined) return undefined;
    return {
      outcome: 'unmet',
      reason: `The app crashed. ${crash}`,
      bug: { expected: 'No crash', seen: crash },
    };
  }
}
