import { type Conceal, describeElement } from '../../element/describe.ts';
import { isCheckable, isEnabled, type UiElement } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { findAll, resolveOne } from '../../element/match.ts';
import type { Place } from '../../element/place.ts';
import { cssOf, isSameSelector, type Selector } from '../../element/selector.ts';
import { ElementTree } from '../../element/tree.ts';
import type { App, InputAim, QuietPurpose, Reach } from '../app.ts';
import type { SnapshotQuery } from '../../element/snapshot-query.ts';
import { ambiguousFailure, type FailureScene, missingFailure } from './failures.ts';
import type { Progress } from './progress.ts';

/** A condition that does not hold yet. Explaining it may be costly, so that waits for the timeout. */
export class Unmet {
  readonly awaited: string;
  readonly explain: () => UserError | Promise<UserError>;

  constructor(awaited: string, explain: () => UserError | Promise<UserError>) {
    this.awaited = awaited;
    this.explain = explain;
  }
}

export type Aim = Omit<InputAim, 'input'>;

export interface AimNeeds {
  at?: Place;
  /** Hovering does not need the element to be enabled. */
  disabledWillDo?: boolean;
  /** A drop may land on what lies over the element, such as the thing that is dragged. */
  coveredWillDo?: boolean;
  /** Why the element cannot take this action yet, if it cannot. */
  objection?(element: UiElement): string | undefined;
}

/** Why a selector failed its step. `unfit` was found, but covered, disabled, moving or out of sight. */
export interface Blame {
  problem: 'missing' | 'ambiguous' | 'late' | 'unfit';
  element?: UiElement;
  cover?: UiElement;
}

export interface ScreenOptions {
  action: string;
  force: boolean;
  /** The seconds after which something that keeps the app busy is no longer waited for. */
  patience: number;
  conceal: Conceal;
  onWarning: (text: string) => void;
  /** The step as YAML with this as its main selector, for a suggestion. */
  rewrite: (selector: Selector) => string;
  onTarget: (element: UiElement) => void;
  /** Called once for each element that a selector finds, before any input goes to it. */
  onFound: (selector: Selector, element: UiElement) => Promise<void>;
  onBlame: (selector: Selector, blame: Blame) => void;
  /** Called when input is about to go there. True if it took its time, so the aim is taken again. */
  onAimed?: (target: Aim) => Promise<boolean>;
  /** Deals with whatever is in the way of a wait, such as a cookie banner. */
  onUnmet?: () => Promise<void>;
}

/** How one step reads the app and waits on it. */
export class Screen {
  readonly #app: App;
  readonly #progress: Progress;
  readonly #options: ScreenOptions;
  readonly #finders = new Map<string, Selector[]>();

  constructor(app: App, progress: Progress, options: ScreenOptions) {
    this.#app = app;
    this.#progress = progress;
    this.#options = options;
  }

  get conceal(): Conceal {
    return this.#options.conceal;
  }

  /** For messages, for example ` after 5 s`. */
  get waited(): string {
    return this.#progress.timeout > 0 ? ` after ${this.#progress.timeout} s` : '';
  }

  async read(query?: SnapshotQuery): Promise<ElementTree> {
    return new ElementTree(await this.#app.snapshot(query));
  }

  /** Tries at once, then whenever the screen may have changed, until the deadline. */
  async poll<Result>(
    attempt: (isLast: boolean) => Promise<Result | Unmet>,
    progress = this.#progress,
  ): Promise<Result> {
    for (;;) {
      const isLast = progress.expired;
      const result = await attempt(isLast);
      if (!(result instanceof Unmet)) return result;
      progress.note(result.awaited);
      if (isLast) throw await result.explain();
      await this.pause();
    }
  }

  /**
   * One look at whether the app is quiet. At the last, whatever is still open is only named, unless
   * it is sure to end and `needsOutcome`: what the app shows then is not known yet.
   */
  async activity(
    purpose: QuietPurpose,
    isLast: boolean,
    needsOutcome = purpose === 'judge',
  ): Promise<{ busy?: Unmet; raised?: string[] }> {
    const { patience, onWarning } = this.#options;
    const activity = await this.#app.activity(purpose, patience);
    const { open, overdue, raised, retried, unanswered } = activity;
    const fault =
      retried && purpose === 'judge'
        ? `${retried} keeps giving a server error, and the app is still trying again${this.waited}.`
        : unanswered &&
          needsOutcome &&
          `${unanswered} has no answer${this.waited}, so its outcome is not known.`;
    if (fault) {
      const explain = (): UserError => new UserError(fault, 'a longer timeout');
      return { busy: new Unmet('the app to be quiet', explain), raised };
    }
    if (activity.cutOff && purpose === 'finish' && needsOutcome && open.length === 0)
      throw new UserError(
        `${activity.cutOff} lost its connection, so its outcome is not known.`,
        'an assertion of what the app then shows',
      );
    const givenUp = new Set(isLast ? [...overdue, ...open] : overdue);
    for (const name of purpose === 'judge' || purpose === 'finish' ? givenUp : [])
      onWarning(`${name} had not ended, and the wait for it was given up.`);
    const [first] = isLast ? [] : open;
    const explain = (): UserError => new UserError(`${first} has not ended.`);
    return { busy: first ? new Unmet('the app to be quiet', explain) : undefined, raised };
  }

  /** An app that never gets there is taken as it is at the deadline. */
  awaitQuiet(
    purpose: QuietPurpose,
    progress = this.#progress,
    needsOutcome?: boolean,
  ): Promise<void> {
    return this.poll(
      async (isLast) => (await this.activity(purpose, isLast, needsOutcome)).busy,
      progress,
    );
  }

  /** Why the tree cannot show that these selectors match nothing more, if it cannot. */
  blindSpot(tree: ElementTree, selectors: Selector[]): UserError | undefined {
    const mayHide = (frame: UiElement | undefined, { within }: Selector): boolean => {
      const scopes = within ? findAll(tree, within) : [];
      if (!frame || scopes.length === 0) return true;
      return [frame, ...tree.ancestorsOf(frame)].some((above) => scopes.includes(above));
    };
    const unread = tree.snapshot.unread?.find(({ ref }) =>
      selectors.some((selector) => mayHide(tree.get(ref), selector)),
    );
    return (
      unread &&
      new UserError(
        `The iframe ${unread.src && `of ${unread.src} `}is still loading or gives no answer${this.waited}, so what it holds is unknown.`,
        '`within` a part of the page that it is not in',
      )
    );
  }

  /** Between two looks at the screen. */
  async pause(): Promise<void> {
    await this.#options.onUnmet?.();
    await this.#app.changed();
  }

  /** One look for the one element that the selector names. */
  async findOne(selector: Selector, hiddenWillDo = false): Promise<UiElement | Unmet> {
    let found = resolveOne(await this.read({ only: [selector] }), selector);
    if (found.outcome === 'missing' && hiddenWillDo) {
      found = resolveOne(await this.read({ only: [selector], hiddenFields: true }), selector);
    }
    if (found.outcome !== 'found') {
      const awaited = found.outcome === 'missing' ? 'a match' : 'only one match';
      return new Unmet(awaited, () => this.explainUnresolved(selector));
    }
    this.#options.onTarget(found.element);
    await this.noteFound(selector, found.element);
    return found.element;
  }

  async noteFound(selector: Selector, element: UiElement): Promise<void> {
    const earlier = this.#finders.get(element.ref) ?? [];
    const others = earlier.filter((one) => !isSameSelector(one, selector));
    this.#finders.set(element.ref, [...others, selector]);
    if (others.length === earlier.length) await this.#options.onFound(selector, element);
  }

  blame(selector: Selector, blame: Blame): void {
    this.#options.onBlame(selector, blame);
  }

  /** Whether the element is still, enabled and uncovered. `findOne` has just given it. */
  async aimAt(element: UiElement, needs: AimNeeds = {}): Promise<Aim | Unmet> {
    const { force, onAimed } = this.#options;
    const objection = needs.objection?.(element);
    if (objection) {
      const fault = `${describeElement(element, this.conceal)} ${objection}`;
      return new Unmet(fault, () => new UserError(`${fault}.`));
    }
    if (!isEnabled(element) && !force && !needs.disabledWillDo) {
      return this.unfit(element, 'is disabled', 'add the step that enables it, or force: true');
    }
    const selector = this.#finders.get(element.ref)?.at(-1) ?? {};
    const reach = await this.#app.reach(element.ref, { purpose: 'act', at: needs.at, selector });
    if (reach.state === 'ready' || (reach.state === 'covered' && (force || needs.coveredWillDo))) {
      const coveredWillDo = force || needs.coveredWillDo === true;
      const target = { element, selector, point: reach.point, coveredWillDo };
      if (!(await onAimed?.(target))) return target;
      // By now the node may stand for another row, which must not be scrolled to.
      const again = await this.findOne(selector, isCheckable(element));
      return again instanceof Unmet ? again : this.aimAt(again, needs);
    }
    const cover = reach.state === 'covered' ? reach.cover : undefined;
    const remedy = cover && 'close the cover first, or force: true';
    return this.unfit(element, describeReach(reach, this.conceal), remedy, cover);
  }

  unfit(element: UiElement, state: string, remedy?: string, cover?: UiElement): Unmet {
    const fault = `${describeElement(element, this.conceal)} ${state}`;
    return new Unmet(fault, () => {
      const selector = this.#finders.get(element.ref)?.at(-1);
      if (selector) this.blame(selector, { problem: 'unfit', element, cover });
      return new UserError(`${fault}${this.waited}.`, remedy);
    });
  }

  async explainUnresolved(selector: Selector, waited = this.waited): Promise<UserError> {
    const scene = { ...(await this.scene([selector])), waited };
    const found = resolveOne(scene.tree, selector);
    const { action, rewrite } = this.#options;
    this.blame(selector, { problem: found.outcome === 'found' ? 'late' : found.outcome });
    if (found.outcome === 'missing') return missingFailure(selector, scene);
    if (found.outcome === 'ambiguous') {
      return ambiguousFailure(found.candidates, scene, { asker: action, rewrite });
    }
    return new UserError(`The element came only${waited}, too late.`, 'a longer timeout');
  }

  async scene(selectors: Selector[]): Promise<FailureScene> {
    const tree = await this.read({ css: cssOf(selectors) });
    return { tree, conceal: this.conceal, waited: this.waited };
  }
}

const REACH_STATES = {
  ready: 'can be reached',
  gone: 'keeps being replaced',
  moving: 'is still moving',
  offscreen: 'is outside the viewport',
  transparent: 'is transparent',
};

export function describeReach(reach: Reach, conceal?: Conceal): string {
  if (reach.state === 'unplaced') return `shows the text of \`at\` ${reach.count} times`;
  return reach.state === 'covered'
    ? `is covered by ${describeElement(reach.cover, conceal)}`
    : REACH_STATES[reach.state];
}
