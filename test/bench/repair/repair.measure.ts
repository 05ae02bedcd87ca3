import { expect, test } from 'vitest';
import { resolveOne } from '../../../core/language/element/match.ts';
import { buildCorpus } from './build.ts';
import { loadCases, loadTrials, SOURCES } from './cases.ts';
import { HALVES } from './pages.ts';
import { reportOf } from './report.ts';
import { reinsWithChecks, score } from './scores.ts';

const halves = process.env.HALF ? [process.env.HALF] : HALVES;

function groupsOf(half) {
  const [allCases, allTrials] = [loadCases(half), loadTrials(half)];
  return SOURCES.map((source) => {
    const isOfSource = (one) => one.source === source;
    const cases = allCases.filter(isOfSource);
    return {
      half,
      source,
      cases,
      trials: allTrials.filter(isOfSource),
      scored: score(cases, reinsWithChecks),
    };
  });
}

function expectLargeEnough(groups) {
  const cases = groups.flatMap((group) => group.cases);
  expect.soft(cases.length, 'cases').toBeGreaterThanOrEqual(500);
  expect.soft(new Set(cases.map(({ page }) => page)).size, 'pages').toBeGreaterThanOrEqual(8);
  expect
    .soft(cases.filter(({ source }) => source === 'release').length, 'release cases')
    .toBeGreaterThanOrEqual(100);
  for (const half of HALVES) {
    const own = groups.filter((group) => group.half === half).flatMap((group) => group.cases);
    const removed = own.filter(({ truth }) => truth.length === 0);
    expect.soft(removed.length / own.length, `${half}: share removed`).toBeGreaterThanOrEqual(0.2);
  }
}

test('broken selectors are repaired rightly, or not at all', async () => {
  await buildCorpus(halves);
  const groups = halves.flatMap(groupsOf);
  console.log(reportOf(groups));

  for (const { half, source, cases, scored } of groups) {
    expect.soft(cases.length, `${half}, ${source}: cases`).toBeGreaterThan(0);
    const unbroken = cases.filter(
      ({ tree, selector }) => resolveOne(tree, selector).outcome === 'found',
    );
    expect
      .soft(
        unbroken.map(({ id }) => id),
        'cases whose selector holds',
      )
      .toEqual([]);
    if (half !== 'held-out') continue;
    expect.soft(scored.rankedFirst, `${source}: ranked first`).toBeGreaterThanOrEqual(0.9);
    expect.soft(scored.proposedRightly, `${source}: proposed`).toBeGreaterThanOrEqual(0.75);
    expect.soft(scored.wrongShare, `${source}: proposals wrong`).toBeLessThan(0.01);
  }
  if (halves === HALVES) expectLargeEnough(groups);
});
