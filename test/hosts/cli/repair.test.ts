import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { button, changingApp, form, visiting } from './lab-app.ts';

const PAY = form(button('pay', 'Pay'));
const RENAMED = form(button('order.pay', 'Pay'));
const TAP = 'tap: { id: pay }';
const rows = (...teas) =>
  `<h1>Cart</h1><ul>${teas.map((tea) => `<li>${tea} ${button(`remove.${tea}`, 'Remove')}</li>`).join('')}</ul>`;

const table = (...names) =>
  `<h1>Invoices</h1><table>${names.map((name) => `<tr data-testid="row.${name}"><td>${name}<td>$20<td><button>Delete</button>`).join('')}</table>`;
const REPAIRED = { renamed: { id: 'order.pay' }, reworded: { label: 'Pay now $14' } };

/** Name: before, after, the step, the outcome, and a part of what explains it. */
const CHANGES = {
  renamed: [PAY, RENAMED, TAP, 'proposed', 'clearly ahead'],
  removed: [PAY, form(''), TAP, 'declined', 'close enough'],
  'row-gone': [
    rows('assam', 'sencha'),
    rows('sencha'),
    'tap: { id: remove.assam }',
    'declined',
    'stood beside',
  ],
  throws: [PAY, `${RENAMED}<script>null.total</script>`, TAP, 'not-a-selector', 'TypeError'],
  outage: [
    `${PAY}<script>fetch('/api')</script>`,
    `${RENAMED}<script>fetch('/api')</script>`,
    TAP,
    'not-a-selector',
    'GET /api answered 500',
  ],
  'error-page': [
    PAY,
    `<h1>Something went wrong</h1>${button('pay.again', 'Pay again')}`,
    TAP,
    'not-a-selector',
    'another screen',
  ],
  disabled: [
    PAY,
    form(button('order.pay', 'Pay', 'disabled')),
    TAP,
    'not-a-selector',
    'is disabled',
  ],
  unrendered: [
    form('<button>Pay now</button>'),
    form('<button>Pay undefined</button>'),
    'tap: { label: Pay now }',
    'not-a-selector',
    'fault of the app',
  ],
  opposite: [
    form('<button>Sign out</button>'),
    form('<button>Sign in</button>'),
    'tap: { label: Sign out }',
    'not-a-selector',
    'opposite state',
  ],
  price: [
    form('<button>Pay $14</button>'),
    form('<button>Pay $15</button>'),
    'tap: { label: Pay $14 }',
    'not-a-selector',
    'figures differ',
  ],
  message: [
    form('<b>Order placed</b>'),
    form('<b>Order not placed</b>'),
    'assert: [exists: { label: Order placed }]',
    'not-a-selector',
    'does not show',
  ],
  currency: [
    form('<button>Pay $14</button>'),
    form('<button>Pay €14</button>'),
    'tap: { label: Pay $14 }',
    'not-a-selector',
    'figures differ',
  ],
  negated: [
    form('<button>Add it now</button>'),
    form('<button>Do not add it now</button>'),
    'tap: { label: Add it now }',
    'not-a-selector',
    'another meaning',
  ],
  harmless: [
    form('<button>Delete</button>'),
    form('<button>Duplicate</button>'),
    'tap: { label: Delete }',
    'not-a-selector',
    'another meaning',
  ],
  'other-record': [
    table('Acme', 'Bolt'),
    table('Zeta', 'Bolt'),
    'tap: { label: Delete, within: { id: row.Acme } }',
    'not-a-selector',
    'row of "Acme"',
  ],
  'only-record': [
    table('Acme'),
    table('Zeta'),
    'tap: { label: Delete, within: { id: row.Acme } }',
    'not-a-selector',
    'row of "Acme"',
  ],
  'other-page': [
    PAY,
    `${RENAMED.replace('Your order', 'Your old order')}<script>history.replaceState(null, '', '/archive')</script>`,
    TAP,
    'not-a-selector',
    'failed at /archive',
  ],
  reworded: [
    form('<button>Pay $14</button>'),
    form('<button>Pay now $14</button>'),
    'tap: { label: Pay $14 }',
    'proposed',
    'clearly ahead',
  ],
  total: [
    form(button('total', '$14')),
    form(button('total', '$15')),
    'assert: [text: { sel: { id: total }, equals: $14 }]',
    'not-a-selector',
    '$15',
  ],
};

test('only a renamed element is proposed, and never a bug of the app', async () => {
  const suite = Object.entries(CHANGES).map(([name, [, , step]]) => visiting(name, step));
  const { reins, json, change } = await changingApp(CHANGES, {
    'scenarios/all.yaml': suite.join(''),
  });
  expect((await reins('run', '--timeout', '5')).code).toBe(0);
  change();
  await reins('run');

  const { repairs } = await json('repair');
  expect(repairs.map(({ scenario }) => scenario)).toEqual(Object.keys(CHANGES));
  for (const { scenario, outcome, reason, evidence, to } of repairs) {
    const [, , , expected, why] = CHANGES[scenario];
    expect
      .soft([outcome, [reason, ...evidence].join(' ')], scenario)
      .toEqual([expected, expect.stringContaining(why)]);
    expect.soft(to, scenario).toEqual(REPAIRED[scenario] ?? null);
  }
  const triage = await json('triage', '--scenario', 'renamed');
  expect(triage).toMatchObject({ category: 'selector', fix: { to: { id: 'order.pay' } } });
}, 120_000);

test('--write changes only the selector, in whichever file defines it', async () => {
  const files = {
    'scenarios/windows.yaml':
      '\ufeff# Zoë’s flow\r\n- name: windows\r\n  steps:\r\n    - navigate: /pay\r\n    - tap:   # here\r\n        id: "pay"   # and here\r\n    - fill: {into: {label: Street}, text: 00005}\r\n',
    'scenarios/uses.yaml': `${visiting('pay', 'use: { component: parts/pay.yaml }')}  expect:\n    - text: { sel: { id: pay }, equals: Pay }\n`,
    'scenarios/parts/pay.yaml': 'steps:\n  - tap: {id: pay}\n',
    'scenarios/rows.yaml': `${visiting('rows', "tap: { id: 'remove.${row.tea}' }")}  data: [{ tea: assam }]\n`,
  };
  const pages = {
    pay: [PAY, RENAMED],
    rows: [rows('assam', 'sencha'), rows('assam', 'sencha').replaceAll('remove.', 'cart.remove.')],
    '': [form(button('agree', 'Agree')), form(button('consent.agree', 'Agree'))],
  };
  const { root, reins, change } = await changingApp(pages, files);
  const read = (name) => readFileSync(join(root, name), 'utf8');
  const config = read('reins.config.yaml').replace(
    'run:',
    'hooks: { setup: [tap: { id: agree }] }, run:',
  );
  writeFileSync(join(root, 'reins.config.yaml'), config);
  expect((await reins('run', '--timeout', '5')).code).toBe(0);
  change();
  await reins('run');

  const { code, output } = await reins('repair', '--write', '--timeout', '1');
  expect([code, output]).toEqual([
    0,
    expect.stringContaining('Repaired 5 selectors. 3 of 3 failed scenarios now pass.'),
  ]);
  expect(read('reins.config.yaml')).toBe(config.replace('id: agree', 'id: consent.agree'));
  for (const [name, text] of Object.entries(files))
    expect
      .soft(read(name))
      .toBe(text.replace(/(?<=id: "?)pay/, 'order.pay').replace("'remove.", "'cart.remove."));
}, 120_000);

test('an edit after which the step still fails is not written', async () => {
  const flow = visiting('pay', TAP);
  const covered = `${RENAMED}<div style="position: fixed; inset: 0"></div>`;
  const { root, reins, change } = await changingApp(
    { pay: [PAY, RENAMED, covered] },
    { 'scenarios/a.yaml': flow },
  );
  expect((await reins('run', '--timeout', '5')).output).not.toContain('reins repair');
  change();
  expect((await reins('run')).output).toContain('`reins repair` proposes');
  change(2);

  const { code, output } = await reins('repair', '--write');
  expect([code, output]).toEqual([1, expect.stringMatching(/nothing was written[^]*is covered/)]);
  expect(readFileSync(join(root, 'scenarios/a.yaml'), 'utf8')).toBe(flow);

  change();
  await reins('run');
  const stopped = await reins('repair', '--write', '--url', await deadAddress());
  expect([stopped.code, stopped.output]).toEqual([
    2,
    expect.stringMatching(/could not be tried.*Cannot reach/),
  ]);
  expect(readFileSync(join(root, 'scenarios/a.yaml'), 'utf8')).toBe(flow);
});

test('with no fingerprint only a near spelling counts, and a passing zip from CI supplies one', async () => {
  const pages = {
    near: [form(button('pay-now', 'Pay')), form(button('payNow', 'Pay'))],
    far: [PAY, RENAMED],
  };
  const files = {
    'scenarios/a.yaml': visiting('near', 'tap: { id: pay-now }') + visiting('far', TAP),
  };
  const { root, reins, json, change } = await changingApp(pages, files);
  await reins('run', '--timeout', '5', '--zip', '--runs-dir', 'ci');
  rmSync(join(root, '.reins'), { recursive: true });
  change();
  await reins('run');
  const outcomes = async (...flags) =>
    (await json('repair', ...flags)).repairs.map(({ to }) => to?.id);

  expect(await outcomes()).toEqual(['payNow', undefined]);
  const zip = readdirSync(join(root, 'ci')).find((name) => name.endsWith('.zip'));
  expect(await outcomes('--passed', join('ci', zip))).toEqual(['payNow', 'order.pay']);
});
