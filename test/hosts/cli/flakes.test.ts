import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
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

test('a wrong value is no timing, and what only a timeout lets happen is no sign', async () => {
  let price = 5;
  const page = `<button onclick="add()">Add</button><p data-testid=total>0</p><script>let count = 0;
    async function add() { document.querySelector('p').textContent = (await (await fetch('/cart?count=' + ++count)).json()).total;
      if (count === 3) setTimeout(() => { fetch('/beacon'); null.track }, 6000) }
    new EventSource('/news')</script>`;
  const app = () => (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://app');
    if (pathname === '/news') return;
    if (pathname === '/cart')
      return response.end(JSON.stringify({ total: searchParams.get('count') * price }));
    response
      .writeHead(pathname === '/beacon' ? 503 : 200, { 'content-type': 'text/html' })
      .end(page);
  };
  const steps = '    - tap: { label: Add }\n'.repeat(3);
  const files = {
    'scenarios/cart.yaml': `- name: cart\n  steps:\n${steps}  expect: [text: { sel: { id: total }, equals: '15' }]\n`,
  };
  const { reins, json } = await plant({ app, files }, 7);
  expect((await reins('run')).code).toBe(0);
  price = 7;
  await reins('run');
  expect(await json('triage', '--flaky')).toMatchObject({
    cause: 'value',
    evidence: [
      expect.stringMatching(/^The value differs: .*"15".*"21"/),
      'GET /cart answered with 21.',
    ],
  });
}, 60_000);

test('a step keeps its identity when lines move, and a break that is over does not decide', async () => {
  const pages = {
    order: [
      pay('pay', charge),
      pay('pay-new', charge),
      `${pay()}<div style="position: fixed; inset: 0">Cookies?</div>`,
    ],
  };
  const flow = visiting('order', 'tap: { id: pay }');
  const { root, reins, json, change } = await changingApp(pages, { 'scenarios/all.yaml': flow });
  const run = (side, times = 1) => (
    change(side),
    reins('run', '--repeat', String(times), '--timeout', side ? '0.5' : '5')
  );
  await run(1, 3);
  await run(0, 5);
  expect(await json('triage', '--flaky')).toMatchObject({
    cause: 'unknown',
    advice: expect.stringContaining('has passed 5 times since'),
  });

  await run(2);
  await writeFile(join(root, 'scenarios/all.yaml'), `# Checkout\n\n${flow}`);
  await run(0);
  expect(await json('triage', '--flaky')).toMatchObject({
    failingElsewhere: 0,
    cause: 'overlay',
    step: { line: 6 },
  });
}, 120_000);
