// The moment at which a selector failed, whether in a stored run or in a replay that waits there.
import type { Snapshot, UiElement } from '../../../language/element/element.ts';
import { type Culprit, type ExchangeRecord, failureOf } from '../../../engine/evidence/manifest.ts';
import { artifactName } from '../../../results/reports/outcome.ts';
import {
  type Attempt,
  errorsOf,
  failedPart,
  type PageError,
  requestsOf,
  treeOf,
} from '../../../results/history/attempt.ts';

export interface Activity {
  errors: PageError[];
  requests: ExchangeRecord[];
}

/** Names a step in any run of its scenario: `round` steps with this title came before it. */
export interface StepName {
  title: string;
  round: number;
}

export interface Breakage {
  scenario: string;
  key: string;
  file: string;
  line: number;
  failure: string;
  /** Undefined in `expect`. */
  step: StepName | undefined;
  culprit: Culprit | undefined;
  isLate: boolean;
  screen: Snapshot | undefined;
  picture: string | null;
  activity: Activity;
  /** What lies over an element. Only the live app can say. */
  coverOf?(element: UiElement): Promise<UiElement | undefined>;
}

export async function breakageOf(attempt: Attempt): Promise<Breakage> {
  const { record } = attempt;
  const { file, line, reason } = failureOf(record);
  const { step, culprit, artifacts } = failedPart(record);
  return {
    scenario: record.scenario,
    key: record.key,
    file,
    line,
    failure: reason,
    step: step && {
      title: step.title,
      round: record.steps.filter(({ title }) => title === step.title).indexOf(step),
    },
    culprit,
    isLate: culprit?.problem === 'late' || record.came_after_s !== undefined,
    screen: await treeOf(attempt, artifacts),
    picture: artifactName(artifacts, 'screenshot.after') ?? null,
    activity: await activityOf(attempt),
  };
}

export async function activityOf(attempt: Attempt): Promise<Activity> {
  return { errors: (await errorsOf(attempt)) ?? [], requests: (await requestsOf(attempt)) ?? [] };
}
