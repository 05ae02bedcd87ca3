import { expect, test } from 'vitest';
import { plant } from '../../fixtures/flakes/planted.ts';
import { RACES } from '../../fixtures/flakes/races.ts';
import { button, changingApp, form, visiting } from './lab-app.ts';

const PAID = `onclick="this.after(' Paid')"`;
const pay = (id = 'pay', action = PAID) => form(button(id, 'Pay', action));
const charge = `onclick="fetch('/api').then(({ ok }) => ok && this.after(' Paid'))"`;

const CAUSES = {
  selector: [pay(), pay('pay-8f3a1c')],
  timing: [pay(), pay('pay', '')],
  network: [pay('pay', charge), pay('pay', charge)],
  overlay: [pay(), `${pay()}<div style="position: fixed; inset: 0">Cookies?</div>`],
  'app-error': [pay(), pay('pay', 'onclick="null.total"')],
  unknown: [pay(), pay('pay', `onclick="this.after(' Refused')"`)],
};

test('the cause of a flake is named from its runs, or is unknown', async () => {
  const steps = 'tap: { id: pay }\n    - assert: [exists: { text: Paid }]';
  const suite = Object.keys(CAUSES).map((cause) => visiting(cause, steps));
  const { reins, json, change } = await changingApp(CAUSES, {
    'scenarios/all.yaml': suite.join(''),
  });
  expect((await reins('run', '--timeout', '5')).code).toBe(0);
  change();
  await reins('run', '--timeout', '1');

  for (const cause of Object.keys(CAUSES))
    expect
      .soft(await json('triage', '--flaky', '--scenario', cause))
      .toMatchObject({ cause, passing: 1, failing: 1 });
}, 120_000);

test('a hunt finds the one delay that breaks a flow, and the wait that cures it', async () => {
  const [race] = RACES;
  const { json } = await plant(race);
  const found = await json('triage', '--hunt', '--write', '--timeout', '3');
  expect(found.delays.map(({ path }) => path)).toEqual(['/assets/rating.js']);
  expect(found.diff).toContain(
    '+    - wait: { until: { request: { method: GET, path: /assets/rating.js } } }',
  );

  const run = await json('run', '--chaos', '--seed', String(found.seed), '--timeout', '10');
  expect(run).toMatchObject({ ok: true, kind: 'chaos', chaos: { seed: found.seed } });
}, 180_000);
