import { expect, test } from 'vitest';
import { FLAKES as TUNING } from '../../fixtures/flakes/first.ts';
import { plant } from '../../fixtures/flakes/planted.ts';
import { FLAKES as HELD_OUT } from '../../fixtures/flakes/second.ts';

const HALVES = Object.entries({ tuning: TUNING, 'held-out': HELD_OUT }).filter(
  ([half]) => half === (process.env.HALF ?? half),
);

test.each(HALVES)('the cause of a planted flake is named, or unknown: %s', async (half, flakes) => {
  const rows = [];
  for (const flake of flakes) {
    const { reins, json } = await plant(flake);
    for (const args of flake.runs) await reins('run', ...args);
    const report = await json('triage', '--flaky', '--scenario', flake.scenario);
    expect
      .soft(Math.min(report.passing, report.failing), `${flake.name} flakes`)
      .toBeGreaterThan(0);
    rows.push({
      flake: flake.name,
      planted: flake.cause,
      named: report.cause,
      why: report.evidence[0],
    });
  }
  const right = rows.filter(({ planted, named }) => named === planted);
  const wrong = rows.filter(({ planted, named }) => named !== planted && named !== 'unknown');
  const lines = rows.map(
    ({ flake, planted, named, why = '' }) => `| ${flake} | ${planted} | ${named} | ${why} |`,
  );
  console.log(
    [
      `### Flakes, ${half}: ${right.length} right, ${wrong.length} wrong, ${rows.length - right.length - wrong.length} unknown\n`,
      '| Flake | Planted | Named | Evidence |\n| --- | --- | --- | --- |',
      ...lines,
    ].join('\n'),
  );
  expect.soft(right.length).toBeGreaterThanOrEqual(10);
  expect.soft(wrong).toEqual([]);
});
