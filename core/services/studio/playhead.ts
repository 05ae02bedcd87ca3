// Where the app in the mirror stands in the open flow, and what a run that went on from there has proven.
import { counted } from '../../base/wording.ts';
import type { ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { Bookmark } from '../../engine/run/plan.ts';
import { addOnsUsedBy } from '../../engine/session/add-ons.ts';
import {
  type LocatedStep,
  type Scenario,
  scenarioData,
  upTo,
  withoutOpening,
} from '../../language/scenario/scenario.ts';
import { openStep, withNested } from '../../language/steps/step.ts';

export interface Range {
  from?: number;
  to?: number;
  /** From where the last run ended, in place of `from`. */
  goesOn?: boolean;
  /** In place of `to`. The last step brings `expect` and `cleanup` with it. */
  isOneStep?: boolean;
}

export function isWhole({ from = 0, to, goesOn, isOneStep }: Range): boolean {
  return from === 0 && to === undefined && !goesOn && !isOneStep;
}

/** What one run does: a part of a row, and then perhaps the later rows. */
export interface Stretch {
  row: number;
  scenarios: [Scenario, ...Scenario[]];
  marks: Bookmark[];
  /** The first goes on in the app as it stands. */
  isLive: boolean;
  /** It ends before its row does. */
  pauses: boolean;
  /** Why a run from a clean start might end otherwise. */
  doubt: string | undefined;
}

interface Standing {
  row: number;
  /** Whole, as it was when it ran. */
  scenario: Scenario;
  setting: string;
  mark: Bookmark;
  doubt: string | undefined;
  /** What failed, as it was written. */
  failed: string | undefined;
  isOver: boolean;
  isCleanedUp: boolean;
}

const DOUBTS = {
  touched: 'the app was used by hand on the way',
  skipped: 'steps were left out or repeated',
  changed: 'what had run was changed afterwards',
  sent: 'a step that failed had already acted',
  retried: 'a step passed only on a second try',
};

export class Playhead {
  /** The app has been through steps of this flow, and not through its cleanup. */
  owesCleanup = false;
  /** The app is in use for this flow. */
  isInUse = false;
  /** The row as it was when the app started on it. What it created is for its cleanup to remove. */
  started: Scenario | undefined;
  #standing: Standing | undefined;
  /** The one that failed last, else the first. */
  #row = 0;
  /** Each row that has passed from a clean start, as it was then. */
  readonly #passed = new Map<number, string>();

  get row(): number {
    return this.#standing?.row ?? this.#row;
  }

  /** No step is half done, and no cleanup has taken back what the steps did. */
  get isBetweenSteps(): boolean {
    const standing = this.#standing;
    if (!standing || standing.isCleanedUp || standing.doubt === DOUBTS.sent) return false;
    const { mark, scenario } = standing;
    const [last, next] = [scenario.steps[mark.index - 1], scenario.steps[mark.index]];
    return !mark.inside && (!last || !next || last.position !== next.position);
  }

  /** The app has been closed. */
  reset(): void {
    [this.#standing, this.owesCleanup, this.isInUse] = [undefined, false, false];
    this.started = undefined;
  }

  /** Steps have been recorded into the app, so no run stands in it. */
  noteRecording(owesCleanup: boolean): void {
    [this.#standing, this.owesCleanup, this.isInUse] = [undefined, owesCleanup, true];
  }

  /** Whether there is more to run, in a flow of so many steps and rows. */
  mayGoOn(next: number, steps: number, rows: number): boolean {
    const standing = this.#standing;
    if (!standing) return false;
    return !standing.isOver || standing.row + 1 < rows || (!standing.isCleanedUp && next < steps);
  }

  /** `setting` is all beside the flow that a verdict depends on. */
  plan(
    range: Range,
    rows: Scenario[],
    { steps, setting, isTouched }: { steps: number; setting: string; isTouched: boolean },
  ): Stretch {
    const { from = 0, to, goesOn, isOneStep } = range;
    const standing = this.#standing;
    const isNextRow = goesOn && standing?.isOver && standing.row + 1 < rows.length;
    const startsOver =
      goesOn && standing && !isNextRow && hasOtherValues(standing, rows[standing.row], setting);
    const isLive = goesOn ? standing !== undefined && !isNextRow && !startsOver : from > 0;
    const fresh = isWhole(range) ? 0 : this.#row;
    const wanted = isNextRow ? standing.row + 1 : isLive || startsOver ? this.row : fresh;
    const row = wanted < rows.length ? wanted : 0;
    const whole = rows[row] as Scenario;

    let [mark, doubt]: [Bookmark, string | undefined] = [{ index: 0 }, undefined];
    if (isLive) {
      const carried = standing && carry(standing, whole, setting);
      const index = whole.steps.filter(({ position = -1 }) => position < from).length;
      const isThere = carried && (goesOn || (carried.mark.index === index && !carried.mark.inside));
      mark = isThere ? carried.mark : { index };
      doubt = isThere
        ? (carried.doubt ?? (isTouched ? DOUBTS.touched : undefined))
        : DOUBTS.skipped;
    }
    if (!isLive && row === 0) this.#passed.clear();

    const end = isOneStep ? positionOf(mark, whole, steps) + 1 : to;
    const hasMore = whole.expect.length + whole.cleanup.length + addOnsUsedBy([whole]).length > 0;
    const pauses = end !== undefined && (end < steps || (!isOneStep && hasMore));
    const part = pauses ? upTo(whole, end) : whole;
    const later = end === undefined ? rows.slice(row + 1) : [];
    return {
      row,
      scenarios: [isLive ? withoutOpening(part) : part, ...later],
      marks: [mark, ...later.map(() => ({ index: 0 }))],
      isLive,
      pauses,
      doubt,
    };
  }

  /** Takes in the records of a stretch, of which all but the last have passed. */
  note(
    stretch: Stretch,
    rows: Scenario[],
    records: ScenarioRecord[],
    setting: string,
    wasStopped: boolean,
  ): void {
    for (const [at, record] of records.entries()) {
      const [row, mark = { index: 0 }] = [stretch.row + at, stretch.marks[at]];
      const scenario = rows[row] as Scenario;
      const doubt = at === 0 ? stretch.doubt : undefined;
      const isOver = record.ok && !stretch.pauses;
      const isCleanedUp = record.steps.some(({ phase }) => phase === 'cleanup');
      if (isOver && !doubt) this.#passed.set(row, meaningOf(scenario, setting));
      else this.#passed.delete(row);
      if (!record.ok && !wasStopped) this.#row = row;
      else if (isOver && row === this.#row) this.#row = 0;

      const hasBegun =
        (at === 0 && stretch.isLive) || record.steps.some(({ phase }) => phase !== 'signIn');
      this.isInUse = true;
      if (at > 0 || !stretch.isLive) this.started = scenario;
      this.owesCleanup = hasBegun && !isOver && !isCleanedUp;
      // What comes before and after the steps is not taken up halfway.
      const isInSteps =
        (at === 0 && stretch.isLive) || record.steps.some(({ phase }) => phase === 'steps');
      const failedSteps = record.steps.filter(({ ok }) => !ok);
      const step = stepAt(mark, scenario.steps);
      const { definition } = step ? openStep(step.value) : {};
      const hasActed =
        failedSteps.some(({ actuations }) => actuations.some(({ accepted }) => accepted)) ||
        (failedSteps.length > 0 && !definition?.isCheck && !definition?.selectors);
      this.#standing =
        record.ok || (isInSteps && !isCleanedUp)
          ? {
              row,
              scenario,
              setting,
              mark,
              doubt: doubt ?? (hasActed ? DOUBTS.sent : undefined),
              failed: record.ok || wasStopped ? undefined : comingAt(mark, scenario),
              isOver,
              isCleanedUp,
            }
          : undefined;
    }
  }

  /** After a stretch that passed: null if every row has, else what is missing. */
  shortfall(rows: Scenario[], setting: string): string | null {
    const { row = 0, isOver, doubt } = this.#standing ?? {};
    if (!isOver) return null;
    const open = rows.flatMap((one, at) =>
      this.#passed.get(at) === meaningOf(one, setting) ? [] : [at + 1],
    );
    if (open.length === 0) return null;
    if (row + 1 < rows.length && !doubt) return `Row ${row + 2} is next.`;
    if (doubt) return `This is no verdict, as ${doubt}.`;
    const which =
      open.length === 1 ? `Row ${open.join()} has` : `${counted(open.length, 'row')} have`;
    return `${which} not passed from a clean start as the flow is now.`;
  }
}

/** Which of the flow's own steps the bookmark stands at. */
export function positionOf({ index }: Bookmark, { steps }: Scenario, count: number): number {
  return index < steps.length ? (steps[index]?.position ?? 0) : count;
}

function meaningOf(scenario: Scenario, setting: string): string {
  const { signIn = [], signIns = {} } = scenario;
  const data = scenarioData({ ...scenario, name: '', description: undefined, tags: [] });
  const opening = [signIn, ...Object.values(signIns)].flat().map(({ value }) => value);
  return JSON.stringify([data, opening, setting]);
}

/** Whether the steps that ran have used a cell which has changed since. */
function hasOtherValues(standing: Standing, now: Scenario | undefined, setting: string): boolean {
  const { scenario: then, mark } = standing;
  if (!now || JSON.stringify(then.row) === JSON.stringify(now.row)) return false;
  const [opened, opens] = [then, now].map((one) => meaningOf(upTo(one, -1), setting));
  return opened !== opens || !carryMark(mark, then.steps, now.steps).isSame;
}

/** The same place in the row as it is now, or the first step before it that has changed. */
function carry(
  standing: Standing,
  now: Scenario,
  setting: string,
): Pick<Standing, 'mark' | 'doubt'> {
  const { scenario: then, failed, isCleanedUp } = standing;
  const { mark, isSame } = carryMark(standing.mark, then.steps, now.steps);
  const opening = (one: Scenario, own: string): string => meaningOf(upTo(one, -1), own);
  const hasChanged = !isSame || opening(then, standing.setting) !== opening(now, setting);
  const own =
    hasChanged || isCleanedUp ? DOUBTS.changed : failed === comingAt(mark, now) && DOUBTS.retried;
  return { mark, doubt: standing.doubt ?? (own || undefined) };
}

function carryMark(
  { index, inside }: Bookmark,
  then: LocatedStep[],
  now: LocatedStep[],
): { mark: Bookmark; isSame: boolean } {
  const changed = then
    .slice(0, index)
    .findIndex(({ value }, at) => JSON.stringify(value) !== JSON.stringify(now[at]?.value));
  if (changed >= 0) return { mark: { index: changed }, isSame: false };
  const [branch] = inside?.branches ?? [];
  if (!inside || !branch) return { mark: { index }, isSame: true };
  if (headOf(then[index]) !== headOf(now[index])) return { mark: { index }, isSame: false };
  const [before = [], after = []] = [then, now].map((list) => list[index]?.nested?.[branch.key]);
  const inner = carryMark(inside.mark, before, after);
  // The earlier rounds of a loop have run all of its steps.
  const hasLooped =
    inside.done > 0 && JSON.stringify(then[index]?.value) !== JSON.stringify(now[index]?.value);
  return {
    mark: { index, inside: { ...inside, mark: inner.mark } },
    isSame: inner.isSame && !hasLooped,
  };
}

function headOf(step: LocatedStep | undefined): string | undefined {
  return step && JSON.stringify(withNested(step.value, () => []));
}

function stepAt({ index, inside }: Bookmark, steps: LocatedStep[]): LocatedStep | undefined {
  const [step, branch] = [steps[index], inside?.branches[0]];
  return inside && branch ? stepAt(inside.mark, step?.nested?.[branch.key] ?? []) : step;
}

function comingAt(mark: Bookmark, { steps, expect }: Scenario): string {
  return headOf(stepAt(mark, steps)) ?? JSON.stringify(expect.map(({ value }) => value));
}
