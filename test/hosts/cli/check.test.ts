import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { expectRefusal } from './cli.ts';
import { button, changingApp, form, visiting } from './lab-app.ts';

const TIMEOUT = ['--timeout', '3'];

test('a steady flow yields no finding', async () => {
  const steps =
    'fill: { into: { label: Street }, text: Mill Lane }\n    - tap: { role: button, label: Pay }';
  const { json } = await changingApp(
    { pay: [form('<button>Pay</button>')] },
    { 'scenarios/a.yaml': visiting('pay', steps) },
  );
  const { ok, scenarios } = await json('check', '--timeout', '10');
  const [{ conditions, selectors }] = scenarios;
  expect(conditions.map(({ name, failure }) => [name, failure])).toEqual(
    ['fresh 1', 'fresh 2', 'fresh 3', 'viewport', 'locale', 'slow'].map((name) => [name, null]),
  );
  expect(selectors.map(({ verdict, best }) => [verdict, best])).toEqual([
    ['held', null],
    ['held', null],
  ]);
  expect(ok).toBe(true);
});

test('one break does not hide the next, and --write puts in what held', async () => {
  const page = `<h1>Teas</h1><ul><li>Assam ${button('add.assam', 'Add')}<li>Sencha ${button('add.sencha', 'Add')}</ul>
    <a href="#cart" data-testid="cart">Cart</a> ${button('pay', 'Pay')}
    <script>
      if (innerWidth < 800) {
        document.querySelector('ul').append(document.querySelector('li'));
        document.write('<footer><a href="#cart">Cart</a></footer>');
      }
      if (navigator.language === 'de-DE') document.querySelector('[data-testid=pay]').textContent = 'Zahlen';
    </script>`;
  const flow = visiting(
    'shop',
    'tap: { label: Add, index: 0 } # Assam\n    - tap: { label: Cart }\n    - tap: { label: Pay }',
  );
  const { root, reins, json } = await changingApp({ shop: [page] }, { 'scenarios/a.yaml': flow });

  const { ok, scenarios } = await json(
    'check',
    '--vary',
    'viewport,LOCALE',
    '--write',
    '--timeout',
    '1',
  );
  expect(scenarios[0].selectors.map(({ cells }) => cells.map(({ outcome }) => outcome))).toEqual([
    ['found', 'another element', 'found'],
    ['found', 'ambiguous', 'found'],
    ['found', 'found', 'missing'],
  ]);
  expect(ok).toBe(false);
  expect(readFileSync(join(root, 'scenarios/a.yaml'), 'utf8')).toBe(
    flow
      .replace('label: Add, index: 0', 'id: add.assam')
      .replace('label: Cart', 'id: cart')
      .replace('label: Pay', 'id: pay'),
  );
  expectRefusal(
    await reins('check', '--vary', 'viewport', ...TIMEOUT),
    0,
    'Every selector held under fresh 1 and viewport.',
  );
  const stopped = await reins('check', '--url', await deadAddress());
  expectRefusal(stopped, 1, 'Cannot reach');
  expect(stopped.output).not.toContain('repair');
  expectRefusal(await reins('check', '--vary', 'veiwport'), 2, 'viewport');
});
