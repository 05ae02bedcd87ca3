import { type Classes, type Flakiness, flakinessOf } from '../flakiness.ts';
import type { Series } from '../../../results/history/history.ts';
import type { Cell, Sheet } from '../../../results/reports/sheet.ts';
import { type OutputOptions, present } from '../../../services/terminal/output.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';

interface FlakinessOptions extends OutputOptions {
  history?: string;
  config?: string;
  window: number;
}

export const NO_RESULTS = 'No scenario has a result yet. `reins run` makes some.';

export async function flakiness(options: FlakinessOptions, kind = 'flakiness'): Promise<void> {
  const found = await readHistory({ folder: options.history, config: options.config }, (history) =>
    flakinessOf(history, options.window),
  );
  await present(kind, found, sheetOf(found), options);
}

export function classFigures({ flaky, deterministic, unproven }: Classes): Sheet['figures'] {
  return { Flaky: flaky, Deterministic: deterministic, Unproven: unproven };
}

function sheetOf({ classes, skipped, scenarios }: Flakiness): Sheet {
  const namesakes = Map.groupBy(scenarios, ({ key }) => key);
  const rows = scenarios.map((one): Cell[] => [
    one.class === 'unproven'
      ? one.class
      : { text: one.class, tone: one.class === 'flaky' ? 'warn' : one.failed > 0 ? 'bad' : 'good' },
    { ratio: one.flipRate },
    one.passed,
    one.failed,
    one.newestPassing?.runId ?? '',
    one.newestFailing?.runId ?? '',
    nameAmong(one, namesakes.get(one.key) ?? []),
  ]);
  const columns = [
    'Class',
    'Flip rate',
    'Passed',
    'Failed',
    'Newest pass',
    'Newest failure',
    'Scenario',
  ];
  return {
    title: 'Flakiness',
    figures: { ...classFigures(classes), Skipped: skipped },
    note: scenarios.length === 0 ? NO_RESULTS : undefined,
    sections: [{ title: 'Scenarios', columns, rows }],
  };
}

/** With whatever tells it from the scenario's other series. */
function nameAmong(series: Series, namesakes: Series[]): string {
  const differs = (field: keyof Series): boolean =>
    namesakes.some((other) => other[field] !== series[field]);
  const marks = [
    series.file,
    differs('target') && series.target,
    differs('engine') && series.engine,
    differs('scenarioHash') && `version ${series.scenarioHash.replace('sha256:', '').slice(0, 7)}`,
  ];
  return `${series.scenario} (${marks.filter(Boolean).join(', ')})`;
}
