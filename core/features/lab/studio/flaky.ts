// What the Flaky page reads.
import { findWritten } from '../quarantine.ts';
import type { ProjectSelectors } from '../../../project/project-selectors.ts';
import { UserError } from '../../../base/errors.ts';
import type { History, Series } from '../../../results/history/history.ts';
import type { Ranking, SeriesDetail } from './calls.ts';

const SERIES_LISTED = 200;
const SELECTORS_LISTED = 20;
const STRIP_LENGTH = 20;
const TREND_LENGTH = 100;

export async function rankingOf(history: History): Promise<Ranking> {
  const all = await history.series(0);
  const series = all.slice(0, SERIES_LISTED).map(async (one) => {
    const results = await history.results(one.id, STRIP_LENGTH);
    return { ...one, recent: results.map(({ passed }) => passed).reverse() };
  });
  return {
    series: await Promise.all(series),
    total: all.length,
    selectors: await history.failingSelectors(SELECTORS_LISTED),
    days: await history.days(),
  };
}

export async function requireSeries(history: History, id: number): Promise<Series> {
  const [series] = await history.series(0, { id });
  if (!series) throw new UserError("That scenario is not in this project's history.");
  return series;
}

export async function detailOf(
  history: History,
  id: number,
  files: Pick<ProjectSelectors, 'read'>,
): Promise<SeriesDetail> {
  const { file, scenario } = await requireSeries(history, id);
  const written = findWritten(await files.read(file).catch(() => ''), scenario);
  return {
    results: (await history.results(id, TREND_LENGTH)).reverse(),
    quarantined: written ? written.scenario.quarantine !== undefined : null,
  };
}
