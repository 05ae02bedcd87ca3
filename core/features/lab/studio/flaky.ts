// What the Flaky page reads.
import { findWritten } from '../quarantine.ts';
import { isInQuarantine } from '../../../language/scenario/quarantine.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { isNameOf } from '../../../language/scenario/names.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { UserError } from '../../../base/errors.ts';
import type { History, Series } from '../../../results/history/history.ts';
import type { Quarantine, Ranking, SeriesDetail } from './calls.ts';

const SERIES_LISTED = 200;
const SELECTORS_LISTED = 20;
const STRIP_LENGTH = 20;
const TREND_LENGTH = 100;

/** The saved text of a series' file. */
export type SavedText = (series: Series) => Promise<string>;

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
  read: SavedText,
): Promise<SeriesDetail> {
  const series = await requireSeries(history, id);
  return {
    results: (await history.results(id, TREND_LENGTH)).reverse(),
    isWritten: findWritten(await read(series).catch(() => ''), series.scenario) !== undefined,
  };
}

export async function quarantinesOf(
  history: History,
  read: SavedText,
): Promise<Record<number, Quarantine>> {
  const found: Record<number, Quarantine> = {};
  const loaded = new Map<string, Scenario[]>();
  for (const series of (await history.series(0)).slice(0, SERIES_LISTED)) {
    const text = await read(series).catch(() => '');
    // The page asks all the time, so few files are parsed, and each only once.
    if (!text.includes('quarantine')) continue;
    const scenarios = loaded.get(text) ?? loadScenarios(text, series.file).scenarios;
    loaded.set(text, scenarios);
    const { quarantine } = scenarios.find(({ name }) => isNameOf(series.scenario, name)) ?? {};
    if (quarantine) found[series.id] = { ...quarantine, hasExpired: !isInQuarantine(quarantine) };
  }
  return found;
}
