// Which of today's scenarios stand for those that failed, as an edit of a cell or a name changes a key.
import type { Scenario } from '../../language/scenario/scenario.ts';

export interface Earlier {
  failedKeys: string[];
  /** When each key last ran, those that failed too. */
  ranAt: Map<string, number>;
}

const ROW = / \[row \d+: .*\]$/s;
const fileOf = (key: string): string => key.slice(0, key.indexOf('::'));
const withoutRow = (key: string): string => key.replace(ROW, '');

/**
 * For each key that failed, the scenarios to run. One that is no more is stood for by those that
 * have not run since: the rows of its scenario or, if that name is gone too, its file's scenarios.
 */
export function standInsFor(
  { failedKeys, ranAt }: Earlier,
  scenarios: Scenario[],
  keyOf: (scenario: Scenario) => string,
): Scenario[][] {
  const today = scenarios.map((scenario) => ({ scenario, key: keyOf(scenario) }));
  const byKey = Map.groupBy(today, ({ key }) => key);
  const byName = Map.groupBy(today, ({ key }) => withoutRow(key));
  const byFile = Map.groupBy(today, ({ key }) => fileOf(key));
  const heirsOf = (failed: string): typeof today => {
    const failedAt = ranAt.get(failed) ?? 0;
    return (byName.get(withoutRow(failed)) ?? byFile.get(fileOf(failed)) ?? []).filter(
      ({ scenario, key }) => !scenario.skip && (ranAt.get(key) ?? -1) < failedAt,
    );
  };
  return failedKeys.map((failed) =>
    (byKey.get(failed) ?? heirsOf(failed)).map(({ scenario }) => scenario),
  );
}
