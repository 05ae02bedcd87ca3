import { describeElement } from '../../../language/element/describe.ts';
import type { UiElement } from '../../../language/element/element.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { Locator } from '../locate.ts';
import { SecretStore } from '../../../services/studio/secret-store.ts';
import { declaredSecrets } from '../../../engine/session/bindings.ts';
import type { Session, StepResult } from '../../../engine/session/session.ts';
import { openStep, type Step } from '../../../language/steps/step.ts';
import { secretToken, tokensIn } from '../../../language/steps/schema/tokens.ts';
import { ScreenText, type SeenElement } from './screen-text.ts';

/** An agent is told of a slow answer when it next looks. */
const SETTLING_SECONDS = 3;

export const isRef = (word: string): boolean => /^e\d+$/.test(word);

export class StaleRef extends UserError {
  constructor(ref: string) {
    super(`stale-ref: ${ref} is not on the screen, so nothing was done.`, 'look again');
  }
}

export interface Outcome {
  /** `failed` sent nothing or found a check false. `uncertain` sent input that nobody acknowledged. */
  status: 'ok' | 'failed' | 'uncertain';
  reason: string | null;
  /** The messages of the dialogs that opened. */
  alerts?: string[];
}

/** One app as a model, an agent or a crawl drives it: by refs, and only through selectors. */
export class Pilot {
  readonly session: Session;
  readonly screen: ScreenText;
  readonly secrets = new SecretStore(() => this.session.masker);
  /** Those that passed, as a scenario spells them. */
  readonly steps: Step[] = [];
  readonly release: () => void;
  signal: AbortSignal | undefined;
  #isStirred = false;

  constructor(session: Session, signal?: AbortSignal, lastRef = 0) {
    this.session = session;
    this.signal = signal;
    this.screen = new ScreenText(session.masker, lastRef);
    this.secrets.fromEnvironment = session.bindings.secretValues([]);
    this.secrets.declared = declaredSecrets(session.target);
    this.release = session.listen(({ type }) => {
      if (type === 'requestSent' || type === 'navigated') this.#isStirred = true;
    });
  }

  async read(): Promise<ElementTree> {
    const tree = new ElementTree(await this.session.app(this.signal).snapshot());
    this.screen.update(tree);
    return tree;
  }

  /** Reads the screen once what the last step set off has come to rest. With `isPatient`, even if it seems to have set off nothing. */
  async settle(isPatient = false): Promise<ElementTree> {
    const { session, signal } = this;
    if (isPatient || this.#isStirred || session.app().device)
      await session.awaitQuiet('draw', signal, SETTLING_SECONDS);
    if (isPatient || this.#isStirred) await session.noticeStored();
    this.#isStirred = false;
    return this.read();
  }

  /** How the app has crashed, if it has. */
  async crashOn({ snapshot }: ElementTree): Promise<string | undefined> {
    const app = this.session.app(this.signal);
    // Asked with a query, a device says how its app has ended.
    const end = app.device && (await app.snapshot({ refs: [] }).then(() => undefined, messageOf));
    this.signal?.throwIfAborted();
    return end ?? this.session.crashes.on(snapshot);
  }

  /** As of the last reading. */
  seenAs(ref: string, mayBeGone = false): SeenElement {
    const seen = this.screen.seenAs(ref);
    if (!seen || (seen.isGone && !mayBeGone)) throw new StaleRef(ref);
    return seen;
  }

  /** With `checksText`, one that finds the element even when its text is wrong, if a sturdy one does. */
  async selectorFor({ tree, element }: SeenElement, checksText = false): Promise<Selector> {
    const locator = new Locator(this.session.app(this.signal), this.secrets.conceal);
    const textless = checksText ? await locator.rank(tree, element, { ignoreOwnText: true }) : [];
    const best =
      textless.find(({ grade }) => grade !== 'fragile') ?? (await locator.rank(tree, element))[0];
    if (best) return this.secrets.phraseSelector(best.selector);
    throw new UserError(
      `No selector names ${describeElement(element, this.session.masker.text)} alone.`,
    );
  }

  /** Keeps the value out of every file. Gives how a step spells it. */
  keepSecret(value: string, field: UiElement): string {
    const { session, secrets } = this;
    const { name } = secrets.nameFor(value, field);
    session.masker.learn(value);
    session.bindings = session.bindings.with(secrets.held);
    return secretToken(name);
  }

  /** Runs the step, by default in the session itself, and keeps it if it passes. */
  async perform(
    step: Step,
    execute = (one: Step): Promise<StepResult> =>
      this.session.execute(one, { signal: this.signal }),
  ): Promise<Outcome> {
    if (!openStep(step).definition.isCheck) this.#isStirred = false;
    const result = await execute(step);
    if (result.reason === null) this.keep(step, result.target);
    const status = result.reason === null ? 'ok' : result.isUncertain ? 'uncertain' : 'failed';
    return { status, reason: result.reason, alerts: result.alerts };
  }

  /** `field` is what the step typed into, if it typed. */
  keep(step: Step, field: UiElement | undefined): void {
    this.steps.push(this.#withoutCredential(step, field));
  }

  #withoutCredential(step: Step, field: UiElement | undefined): Step {
    const { session, secrets } = this;
    if (
      step.navigate &&
      secrets.holdsUnnamed(step.navigate) &&
      tokensIn(step.navigate).length === 0
    ) {
      const navigate = secrets.phraseGiven(step.navigate);
      session.bindings = session.bindings.with(secrets.held);
      return { ...step, navigate };
    }
    const action = step.fill ? 'fill' : 'type';
    const args = step[action];
    if (!args?.text || !field || !this.session.masker.hides(field)) return step;
    if (tokensIn(args.text).length > 0) return step;
    const text = this.keepSecret(this.session.bindings.bind(args.text), field);
    return { ...step, [action]: { ...args, text } };
  }
}
