import type { Day, Failures, History, Series, Totals } from '../../results/history/history.ts';
import { type Classes, countClasses } from './flakiness.ts';

const LISTED = 10;

export interface Stats extends Totals {
  runs: number;
  passed: number;
  failed: number;
  /** Null without a result. */
  passRate: number | null;
  /** Of all results, so scenarios that ran side by side each count in full. */
  totalSeconds: number;
  days: (Day & { passRate: number })[];
  slowest: Pick<Series, 'scenario' | 'file' | 'runs' | 'meanSeconds'>[];
  failingScenarios: Failures[];
  failingSteps: Failures[];
  failingAssertions: Failures[];
  classes: Classes;
}

export async function statsOf(history: History): Promise<Stats> {
  const [totals, days, series, failingScenarios, failingSteps, failingAssertions] =
    await Promise.all([
      history.totals(),
      history.days(),
      history.series(0),
      history.mostFailing('scenario', LISTED),
      history.mostFailing('step', LISTED),
      history.mostFailing('assertion', LISTED),
    ]);
  const [passed, failed] = [sum(days, (day) => day.passed), sum(days, (day) => day.failed)];
  return {
    runs: sum(totals.backends, ({ runs }) => runs),
    passed,
    failed,
    passRate: days.length > 0 ? passed / (passed + failed) : null,
    totalSeconds: sum(days, ({ seconds }) => seconds),
    days: days.map((day) => ({ ...day, passRate: day.passed / (day.passed + day.failed) })),
    slowest: slowestOf(series),
    failingScenarios,
    failingSteps,
    failingAssertions,
    classes: countClasses(series),
    ...totals,
  };
}

/** A scenario's versions, targets and browsers count together. */
function slowestOf(series: Series[]): Stats['slowest'] {
  return [...Map.groupBy(series, ({ key }) => key).values()]
    .map((kin) => {
      const [{ scenario, file }] = kin as [Series];
      const runs = sum(kin, (one) => one.runs);
      const meanSeconds = sum(kin, (one) => one.meanSeconds * one.runs) / runs;
      return { scenario, file, runs, meanSeconds };
    })
    .sort((a, b) => b.meanSeconds - a.meanSeconds)
    .slice(0, LISTED);
}

function sum<Item>(items: Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
