import { expect, test } from 'vitest';
import { plant } from '../../fixtures/flakes/planted.ts';
import { RACES } from '../../fixtures/flakes/races.ts';

const PLAIN_RUNS = 60;
const SEEDED_RUNS = 10;

test.each(RACES)('a rare race is found, repeated and cured: $name', async (race) => {
  const { json } = await plant(race);
  const failures = async (times, ...flags) => {
    const { scenarios } = await json('run', '--repeat', String(times), '--workers', '1', ...flags);
    expect(scenarios).toHaveLength(times);
    return scenarios.filter(({ ok }) => !ok).length;
  };

  const plain = await failures(PLAIN_RUNS);
  const found = await json('triage', '--hunt', '--scenario', race.scenario);
  expect(found.seed).not.toBeNull();
  const chaos = ['--chaos', '--seed', String(found.seed)];
  const seeded = await failures(SEEDED_RUNS, ...chaos);
  const { written, diff } = await json('triage', '--hunt', '--scenario', race.scenario, '--write');
  const cured = await failures(SEEDED_RUNS, ...chaos);

  console.log(
    `${race.name}: ${plain} of ${PLAIN_RUNS} plain runs fail. Seed ${found.seed} fails ${seeded} of ${SEEDED_RUNS}, ` +
      `through ${found.delays.map(({ path }) => path).join(' and ')}. With the wait, ${cured} fail.\n${diff}`,
  );
  expect.soft(plain / PLAIN_RUNS).toBeLessThan(0.05);
  expect
    .soft({ seeded, delays: found.delays.length, written, cured })
    .toEqual({ seeded: SEEDED_RUNS, delays: 1, written: true, cured: 0 });
});
