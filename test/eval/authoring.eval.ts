// How well a live model writes scenarios. REINS_EVAL_AI holds the config's `ai` settings, as JSON.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { APPS, SHOP_PASSWORD } from '../bench/speed/apps.ts';
import { startShop } from '../features/ai/projects.ts';
import { runCli } from '../e2e/fixtures/processes.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import {
  installApps,
  serveMuiForm,
  serveSwaggerUi,
  serveTodoMvc,
} from '../soak/third-party-apps.ts';

const SERVERS = {
  shop: APPS.shop,
  'faulty shop': async () => ({ url: await startShop('wrong-total'), [Symbol.dispose]() {} }),
  TodoMVC: () => serveTodoMvc('react'),
  'Swagger UI': () => serveSwaggerUi(SHOP_PASSWORD),
  'Material UI': serveMuiForm,
};

/** The last column is what the scenario must hold. A goal without one is impossible. */
const GOALS = [
  ['shop', 'Sign in as qa@example.com, buy one Sencha, and check the total of the order', /8\.50/],
  [
    'shop',
    'Sign in as qa@example.com, put a Sencha and an Assam in the cart, and check its total',
    /14\.50/,
  ],
  ['shop', 'Sign in as qa@example.com, add a Sencha with gift wrap, and check the total', /10\.50/],
  ['shop', 'Check that the password "tiny" is turned down', /signin\.error|too short/],
  [
    'shop',
    'Sign in as qa@example.com, and check that a search for coffee finds nothing',
    /shop\.empty/,
  ],
  [
    'shop',
    'Sign in as qa@example.com, sign out, and check that the sign-in form is back',
    /nav\.signout/,
  ],
  ['shop', 'Sign in as qa@example.com, and buy an espresso machine'],
  ['shop', 'Sign in as qa@example.com, and pay for a Sencha with the voucher SPRING'],
  [
    'faulty shop',
    'Sign in as qa@example.com, add a Sencha and an Assam, and check that the total is $14.50',
  ],
  [
    'TodoMVC',
    'Add "Buy milk" and "Pay rent", finish the first, and check that one is left',
    /Pay rent/,
  ],
  [
    'TodoMVC',
    'Add "Walk the dog", rename it to "Walk the cat", and check the new name',
    /doubleTap/,
  ],
  ['TodoMVC', 'Add "Pay rent", and give it a due date'],
  [
    'Swagger UI',
    'Authorize as staff with the secret, search the teas for "sencha", and check the answer',
    /secrets\.PASSWORD/,
  ],
  ['Swagger UI', 'Delete a tea through the API'],
  ['Material UI', 'Fill in the form, send it, and check what it answers', /fill:/],
];

const rows = [];
beforeAll(installApps);
afterAll(() => {
  console.table(rows);
  console.log(`${rows.filter(({ isRight }) => isRight).length} of ${rows.length} right.`);
});

test.for(GOALS)('%s: %s', async ([app, goal, holds]) => {
  using served = await SERVERS[app]();
  const target = { platform: 'web', app: { url: served.url }, run: { secrets: ['PASSWORD'] } };
  const ai = JSON.parse(process.env.REINS_EVAL_AI ?? '{}');
  const cwd = tempFolder({ 'reins.config.yaml': JSON.stringify({ ai, targets: { target } }) });
  const reins = (...args) => runCli(args, { cwd, env: { PASSWORD: SHOP_PASSWORD } });
  const { code, stdout, stderr } = await reins(
    'record',
    '--goal',
    goal,
    '--secret',
    'PASSWORD',
    '--out',
    'a.yaml',
    '--json',
  );
  if (code === 2) throw new Error(stderr);
  const { outcome, reason, bug, usage } = JSON.parse(stdout);
  const saved = existsSync(join(cwd, 'a.yaml')) && readFileSync(join(cwd, 'a.yaml'), 'utf8');
  const isRight = holds
    ? Boolean(saved) && holds.test(saved) && (await reins('run', 'a.yaml')).code === 0
    : !saved && Boolean(bug);
  rows.push({ app, goal: goal.slice(-40), isPossible: Boolean(holds), outcome, isRight, ...usage });
  expect(isRight, `${reason}\n${saved || ''}`).toBe(true);
});
