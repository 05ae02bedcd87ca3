import { expect, test } from 'vitest';
import { resolveOne } from '../../../core/language/element/match.ts';
import { buildCorpus } from './build.ts';
import { loadCases, loadTrials, SOURCES } from './cases.ts';
import { HALVES } from './pages.ts';
import { reportOf, shareOf } from './report.ts';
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

function expectLargeEnough(trials) {
  expect.soft(trials.length, 'release targets').toBeGreaterThanOrEqual(500);
  expect.soft(new Set(trials.map(({ app }) => app)).size, 'apps').toBeGreaterThanOrEqual(8);
}

function expectOfHeldOut({ source, cases, trials, scored }) {
  const surviving = trials.filter(({ removed }) => !removed);
  const survival = shareOf(surviving, 'reins', 'right');
  const lead = survival - shareOf(surviving, 'playwright', 'right');
  expect.soft(scored.proposedRightly, `${source}: proposed`).toBeGreaterThanOrEqual(0.9);
  expect.soft(scored.wrongShare, `${source}: proposals wrong`).toBeLessThan(0.005);
  if (source === 'seeded') {
    const removed = cases.filter(({ truth }) => truth.length === 0);
    expect.soft(removed.length / cases.length, 'seeded: share removed').toBeGreaterThanOrEqual(0.2);
    expect.soft(lead, 'seeded: lead over Playwright').toBeGreaterThanOrEqual(0);
    return;
  }
  expectLargeEnough(trials);
  expect.soft(survival, 'release: first selector survives').toBeGreaterThanOrEqual(0.85);
  expect.soft(lead, 'release: lead over Playwright').toBeGreaterThanOrEqual(0.08);
  expect
    .soft(shareOf(surviving, 'reins', 'other'), 'release: finds another')
    .toBeLessThanOrEqual(0.01);
}

test('first selectors last, and broken ones are repaired rightly, or not at all', async () => {
  await buildCorpus(halves);
  const groups = halves.flatMap(groupsOf);
  console.log(reportOf(groups));

  for (const { half, source, cases } of groups) {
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
  }
  for (const group of groups) if (group.half === 'held-out') expectOfHeldOut(group);
});
