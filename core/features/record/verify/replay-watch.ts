// Follows one replay, and compares each step's effect with the recorded one.
import { UserError } from '../../../base/errors.ts';
import type { Picture } from '../../../engine/driver.ts';
import { Comparison, type Mismatch, type Recorded } from '../../../engine/effect/comparison.ts';
import { type Effect, hasChanged } from '../../../engine/effect/effect.ts';
import { steady } from '../../../engine/effect/likeness.ts';
import { sentIn } from '../../../engine/effect/requests.ts';
import { type Scene, sceneOf } from '../../../engine/effect/scene.ts';
import type { StepWatcher } from '../../../engine/run/plan.ts';
import type { Session } from '../../../engine/session/session.ts';
import { collapseSpace, type UiElement } from '../../../language/element/element.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { tokensIn } from '../../../language/steps/schema/tokens.ts';
import { openStep, type Step, stepSelectors } from '../../../language/steps/step.ts';
import type { Aim } from '../../../language/steps/waiting/screen.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';
import type { Entry } from '../journal.ts';
import type { Offer } from '../offers.ts';
import { checksOn, type Look, waitFor } from './agreed-steps.ts';
import { lostSelectors } from './lost-selectors.ts';
import { acts, typedBy } from './recorded-flow.ts';

/** The least time that an effect is given, and the most that a step may outrun one with no wait. */
const LEAST_PATIENCE_MS = 800;
const LATE_MS = { aimed: 300, blind: 80 };
/** A step that the person left this soon may have gone on during the next. */
const SHORT_STAY_MS = 1500;
const LONGEST_NAME = 60;

export interface Parting {
  position: number;
  /** The first of the steps that share the effect. */
  first: number;
  mismatches: Mismatch[];
  picture: Picture | undefined;
}

export interface WatchSetting {
  entries: Entry[];
  secrets: SecretStore;
  picture: () => Picture | undefined;
  /** Whether the replay ends where it parts from the recording. */
  stops: boolean;
  /** What has been seen to differ from one replay to the next. */
  differsByItself: (mismatch: Mismatch, position: number) => boolean;
}

interface Pending {
  position: number;
  first: number;
  before: Scene;
}

/** It acts on whatever has the focus, or lies at a place. */
function isBlind(step: Step): boolean {
  const isKey = step.press !== undefined || (step.type !== undefined && !step.type.into);
  return isKey || /"(at|via)":/.test(JSON.stringify(step));
}

export class ReplayWatch implements StepWatcher {
  parting: Parting | undefined;
  /** Every effect has been compared. */
  isDone = false;
  /** By the position of the step that they follow. */
  readonly waits = new Map<number, Step>();
  readonly checks = new Map<number, Offer>();
  /** Of the failed step's other selectors, those that this replay's screen does not bear out. */
  lost: Selector[] = [];
  readonly #setting: WatchSetting;
  readonly #comparison = new Comparison();
  #session: Session | undefined;
  #position = -1;
  /** The last step that acted, until its effect has been seen. */
  #pending: Pending | undefined;
  /** The step that has started, and has sent nothing yet. */
  #coming: Pending | undefined;

  constructor(setting: WatchSetting) {
    this.#setting = setting;
  }

  async beforeStep(position: number, step: Step, session: Session): Promise<void> {
    if (this.isDone || position <= this.#position || !acts(step)) return;
    const earlier = this.#session;
    [this.#position, this.#session] = [position, session];
    this.#takeUp();
    // An effect is compared on the screen where it was recorded.
    if (earlier && earlier !== session && !this.parting) {
      await this.#settle(await this.#look(earlier), undefined, earlier);
      this.#pending = undefined;
    }
    if (this.parting) return;
    await this.#waitForReload(position, session);
    const look = await this.#look(session);
    this.#coming = { position, first: position, before: look.scene };
    const aims = stepSelectors(step).length > 0 && !step.scroll && !step.upload;
    // A step that aims waits by itself, so what counts is the screen when it is ready.
    if (isBlind(step)) await this.#waitAsThePerson(position, session);
    if (aims) return void (await this.#agrees(look, session, true));
    await this.#settle(look, step, session);
    this.#takeUp();
  }

  async onAimed({ element }: Aim): Promise<boolean> {
    const [coming, session] = [this.#coming, this.#session];
    const entry = coming && this.#setting.entries[coming.position];
    if (!coming || !entry || !session || this.parting) return false;
    await this.#settle(await this.#look(session), entry.step, session);
    this.#takeUp();
    const other = this.#otherElement(entry, element, session);
    if (other) this.#part(coming, [other]);
    return true;
  }

  /** Also for a replay that has failed, whose cause may be the step before. */
  async afterSteps(shown: Session, hasFailed = false): Promise<void> {
    const session = this.#session ?? shown;
    if (this.isDone || this.parting) return;
    if (hasFailed && this.#pending?.position === this.#position) return;
    if (hasFailed) this.lost = await lostSelectors(this.#setting.entries[this.#position], session);
    else this.#takeUp();
    this.#setting.stops = false;
    if (!hasFailed) await session.awaitQuiet('finish');
    await this.#settle(await this.#look(session), undefined, session);
    this.isDone = !hasFailed;
  }

  /** The step that was coming has sent its input. */
  #takeUp(): void {
    const [earlier, coming] = [this.#pending, this.#coming];
    if (!coming) return;
    const runsOn = earlier && this.#setting.entries[earlier.position]?.runsOn;
    this.#pending = runsOn ? { ...earlier, position: coming.position } : coming;
    this.#coming = undefined;
  }

  async #look(session: Session): Promise<Look> {
    const snapshot = await session.app().snapshot({ detail: true });
    return { tree: new ElementTree(snapshot), scene: sceneOf(snapshot, session) };
  }

  async #mismatches(look: Look, session: Session, lateToo: boolean): Promise<Mismatch[]> {
    const pending = this.#pending;
    const recorded = pending && this.#recorded(pending.position);
    if (!pending || !recorded) return [];
    const exchanges = (await session.requestLog()) ?? [];
    const log = sentIn(exchanges, session.target.url, [...session.vars.values()]);
    const requests = log.filter(({ at }) => at >= pending.before.at);
    return this.#comparison
      .mismatches(recorded, { before: pending.before, after: look.scene, requests, log }, lateToo)
      .filter((mismatch) => !this.#setting.differsByItself(mismatch, pending.position));
  }

  /** If it does, the step is done with. */
  async #agrees(look: Look, session: Session, lateToo: boolean): Promise<boolean> {
    if ((await this.#mismatches(look, session, lateToo)).length > 0) return false;
    const pending = this.#pending;
    const effect = pending && this.#setting.entries[pending.position]?.effect;
    if (!pending || !effect) return true;
    this.#pending = undefined;
    await this.#suggestCheck(pending, effect, look, session);
    return true;
  }

  /** A script's write led to a new page, and a step at full speed would act on the old one. */
  async #waitForReload(position: number, session: Session): Promise<void> {
    const { entries } = this.#setting;
    const [earlier, entry] = [entries[position - 1], entries[position]];
    const hasWritten = earlier?.effect?.requests.some((one) => one.isWrite && one.isByScript);
    if (!entry?.hadTwin || !hasWritten || earlier?.step.target !== entry.step.target) return;
    const wait: Step = { wait: { until: 'settled' } };
    if ((await session.execute(wait)).reason === null) this.waits.set(position - 1, wait);
  }

  /** A key or a place finds no element to wait for, so it would outrun an app that the person let finish. */
  async #waitAsThePerson(position: number, session: Session): Promise<void> {
    const { entries } = this.#setting;
    const [earlier, entry] = [entries[position - 1], entries[position]];
    const pause = (entry?.began ?? 0) - (earlier?.ended || Infinity);
    if (pause < LATE_MS.aimed || !earlier || !acts(earlier.step)) return;
    if (earlier.step.target !== entry?.step.target) return;
    const first = await this.#look(session);
    const seconds = Math.min((pause * 2) / 1000, session.target.timeout);
    if ((await session.execute({ wait: { until: 'settled', timeout: seconds } })).reason !== null)
      return;
    if (hasChanged(first.scene, (await this.#look(session)).scene))
      this.waits.set(position - 1, { wait: { until: 'settled' } });
  }

  /** Waits for the pending effect, as the person did. */
  async #settle(first: Look, next: Step | undefined, session: Session): Promise<void> {
    const pending = this.#pending;
    const effect = pending && this.#setting.entries[pending.position]?.effect;
    let look = first;
    if (pending && effect) {
      const slowest = Math.max(
        0,
        ...[...effect.came, ...effect.went].map(({ afterMs }) => afterMs),
      );
      const patience = first.scene.at + LEAST_PATIENCE_MS + slowest * 1.5;
      const limit = Math.max(patience, first.scene.at + session.target.timeout * 1000);
      const isBusy = async (): Promise<boolean> =>
        (await session.app().activity('judge', session.target.timeout)).open.length > 0;
      const arrived = (): number =>
        effect.came.filter(({ says }) => look.scene.facts.has(says)).length;
      let [most, cameAt] = [arrived(), first.scene.at];
      let isWhole = true;
      while (!(await this.#agrees(look, session, true))) {
        if (Date.now() > patience && (Date.now() > limit || !(await isBusy()))) {
          look = await this.#look(session);
          if (!(await this.#agrees(look, session, false)))
            return this.#part(pending, await this.#mismatches(look, session, false));
          isWhole = false;
          break;
        }
        await session.app().changed();
        look = await this.#look(session);
        if (arrived() > most) [most, cameAt] = [arrived(), look.scene.at];
      }
      // The time spent on what never came is no reason to wait.
      const lateMs = (isWhole ? look.scene.at : cameAt) - first.scene.at;
      if (next) await this.#suggestWait(pending, effect, [first, look], lateMs, next, session);
    }
    if (this.#coming) this.#coming.before = look.scene;
  }

  async #suggestWait(
    { position }: Pending,
    { came, went }: Effect,
    [first, look]: [Look, Look],
    lateMs: number,
    next: Step,
    session: Session,
  ): Promise<void> {
    const late = came.filter(({ says }) => !first.scene.facts.has(says));
    const wasMoving = late.length === 0 && went.length === 0;
    const needsRest = wasMoving || isBlind(next);
    if (lateMs < LATE_MS[needsRest ? 'blind' : 'aimed']) return;
    const waits: (Step | undefined)[] = [
      waitFor(late, look, session, this.#setting.secrets),
      needsRest ? { wait: { until: 'settled' } } : undefined,
    ];
    for (const wait of waits)
      if (wait && (await session.execute({ ...wait, timeout: 1 })).reason === null)
        return void this.waits.set(position, wait);
  }

  /** After a step that saved something or showed what was typed, and after the last. */
  async #suggestCheck(
    { position, before }: Pending,
    effect: Effect,
    look: Look,
    session: Session,
  ): Promise<void> {
    const { entries, secrets } = this.#setting;
    const [next, entry] = [entries[position + 1], entries[position]];
    if (next?.step.assert || (entry && 'typed' in openStep(entry.step).definition && next)) return;
    const isEnd = !entries.slice(position + 1).some(({ step }) => acts(step));
    const hasSaved = effect.requests.some(({ isWrite }) => isWrite);
    for (const offer of checksOn(
      effect,
      this.#typedUpTo(position),
      [before, look],
      session,
      secrets,
    )) {
      if (!(offer.isEcho ?? (hasSaved || isEnd))) continue;
      if ((await session.execute({ ...offer.step, timeout: 0 })).reason === null)
        return void this.checks.set(position, offer);
    }
  }

  #recorded(position: number): Recorded | undefined {
    const { entries } = this.#setting;
    const { effect, log = [], scope = 'facts' } = entries[position] ?? {};
    if (!effect) return undefined;
    const following = entries
      .slice(position + 1, position + 4)
      .flatMap((entry) => entry.effect ?? []);
    const later = following.filter(({ from }) => from - effect.from < SHORT_STAY_MS);
    return { effect, later, log, scope, typed: this.#typedUpTo(position) };
  }

  #typedUpTo(position: number): string[] {
    return this.#setting.entries.slice(0, position + 1).flatMap(({ step }) => {
      const text = typedBy(step).replace(/\$\{vars\.[^}]*\}/g, '');
      return text.length > 2 && tokensIn(text).length === 0 ? [text] : [];
    });
  }

  /** A position among look-alikes may come to mean another of them. */
  #otherElement(
    { element, step, began, isRenamed }: Entry,
    found: UiElement,
    { vars }: Session,
  ): Mismatch | undefined {
    const { index, css = '' } = stepSelectors(step)[0]?.selector ?? {};
    if (!element || (!isRenamed && index === undefined && !css.includes(':nth-'))) return undefined;
    const [then = '', now = ''] = [element, found].map(({ label, accepts }) =>
      accepts ? '' : steady(collapseSpace(label ?? ''), vars.values()),
    );
    const isSame = then.length > LONGEST_NAME || this.#comparison.areAlike(then, now, began);
    return isSame
      ? undefined
      : { then: `the input went to "${then}"`, now: `it would go to "${now}"` };
  }

  #part({ position, first }: Pending, mismatches: Mismatch[]): void {
    this.parting = { position, first, mismatches, picture: this.#setting.picture() };
    if (this.#setting.stops)
      throw new UserError(`Step ${position + 1} does not do what it did in the recording.`);
  }
}
