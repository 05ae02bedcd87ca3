import type { Masked } from '../evidence/masking/masked.ts';
import type { Location } from '../../language/scenario/problem.ts';
import type { Session, StepOptions, StepResult } from '../session/session.ts';
import type { SelectorSite } from '../../language/steps/definition.ts';
import type { Path } from '../../language/steps/schema/fields.ts';
import type { Step } from '../../language/steps/step.ts';

/** One use of a selector in a scenario. */
export interface Use extends SelectorSite {
  text: Masked;
  occurrence: number;
  at: Location;
}

export interface ProbedStep {
  step: Step;
  uses: Use[];
  at: Location;
}

/** Stands between the runner and the session, to try selectors as the steps run. */
export interface SelectorProbe {
  execute(probed: ProbedStep, session: Session, options: StepOptions): Promise<StepResult>;
  /** The steps have ended, well or not, and the cleanup has not begun. */
  beforeCleanup?(session: Session): Promise<void>;
}

export function useAt(uses: Use[], path: Path): Use | undefined {
  return uses.find((use) => use.path.join() === path.join());
}
