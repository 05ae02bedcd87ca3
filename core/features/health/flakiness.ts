import type { History, Series } from '../../results/history/history.ts';

export type Classes = Record<Series['class'], number>;

export interface Flakiness {
  classes: Classes;
  /** Scenarios that ran without a verdict or a hash, or did not run. */
  skipped: number;
  scenarios: Series[];
}

export async function flakinessOf(history: History, window: number): Promise<Flakiness> {
  const [scenarios, { skipped }] = await Promise.all([history.series(window), history.totals()]);
  return { classes: countClasses(scenarios), skipped, scenarios };
}

export function countClasses(series: Series[]): Classes {
  const classes = { flaky: 0, deterministic: 0, unproven: 0 };
  for (const one of series) classes[one.class]++;
  return classes;
}
