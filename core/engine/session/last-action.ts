import type { Point } from '../../language/element/element.ts';
import type { StepContext, StepReport } from '../../language/steps/definition.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';

/** The last step that was more than a check, and what has been checked since. */
export class LastAction {
  name: string | undefined;
  tap: StepContext['lastTap'];
  /** A check of the screen has passed since. */
  isLookedAt = false;
  /** An assertion has held since, so the scenario has said what it expects of it. */
  isJudged = false;

  noteOutside(press: Point | undefined): void {
    if (press) this.tap = { point: press, at: performance.now() };
    [this.name, this.isJudged, this.isLookedAt] = [press ? 'tap' : 'press', false, false];
  }

  notePassed(step: Step, { actuations, assertions }: StepReport): void {
    const { action, definition } = openStep(step);
    const [point] = actuations.findLast(({ gesture }) => gesture === 'tap')?.points ?? [];
    if (point) this.tap = { point, at: performance.now() };
    if (isAction(step)) [this.name, this.isJudged] = [action, false];
    this.isJudged ||= assertions.length > 0;
    // A wait for a request says nothing of what the screen showed.
    if (!definition.isCheck || stepSelectors(step).length > 0) this.isLookedAt = !isAction(step);
  }
}

export function isAction(step: Step): boolean {
  const { isCheck, nested } = openStep(step).definition;
  return !isCheck && !nested;
}
