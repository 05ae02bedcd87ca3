import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chromiumFlags } from '../../../core/drivers/web/chromium/flags.ts';
import { findHeadlessShell } from '../../../core/drivers/web/find-browser.ts';
import { CLI, REPOSITORY } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { PASSWORD } from '../../soak/gitea.ts';
import { APPS, SHOP_PASSWORD } from './apps.ts';
import { interleaved, peakMegabytes } from './whole-process.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const PEER = join(REPOSITORY, 'node_modules/@playwright/test/cli.js');

test.each([
  { workload: 'the demo', app: 'shop', scenarios: 20, lead: 2 },
  { workload: 'TodoMVC', app: 'todos', scenarios: 20, lead: 2 },
  { workload: 'many pages', app: 'orders', scenarios: 20, lead: 2 },
  { workload: 'Swagger UI', app: 'swagger', scenarios: 20, lead: 2 },
  { workload: 'Gitea', app: 'gitea', scenarios: 6, lead: 1.3 },
  { workload: '10,000 elements', app: 'table', scenarios: 1, lead: 1.3 },
  { workload: 'one scenario', app: 'shop', scenarios: 1, lead: 1.3 },
])('$workload beside Playwright Test', async ({ workload, app, scenarios, lead }) => {
  const shell = await findHeadlessShell();
  expect(shell, "Playwright's users get the headless shell").toMatch(/headless.shell/);
  await using served = await APPS[app]();
  const flow = readFileSync(join(import.meta.dirname, 'flows', `${app}.yaml`), 'utf8');
  const cwd = tempFolder({
    'reins.config.yaml': `targets: { app: { platform: web, app: { url: "${served.url}" }, run: { secrets: [SHOP_PASSWORD, PASSWORD] } } }`,
    ...Object.fromEntries(
      Array.from({ length: scenarios }, (_, at) => [`scenarios/${at}.yaml`, flow]),
    ),
  });
  const env = {
    SHOP_PASSWORD,
    PASSWORD,
    APP_URL: served.url,
    BROWSER_PATH: shell,
    OUTPUT: join(cwd, 'peer'),
  };
  const reins = (keep) => ({ args: [CLI, 'run', '--workers', '2', '--keep', keep], cwd, env });
  const peer = (more) => ({
    args: [PEER, 'test', `${app}.peer`, '--workers=2', `--repeat-each=${scenarios}`],
    cwd: join(import.meta.dirname, 'peer'),
    env: { ...env, ...more },
  });
  const floor = {
    args: [join(import.meta.dirname, 'floor.js'), scenarios, ...chromiumFlags(true)],
    env,
  };
  const commands = [reins('failures'), peer(), reins('all'), peer({ TRACE: 'on' })];

  const megabytes = [];
  for (const command of commands) megabytes.push(await peakMegabytes(command));
  const seconds = await interleaved(app === 'shop' ? [...commands, floor] : commands, ROUNDS);
  const rows = ['failures only', 'full evidence'].map((keeps, at) => ({
    keeps,
    reins: seconds[at * 2],
    peer: seconds[at * 2 + 1],
    faster: seconds[at * 2 + 1] / seconds[at * 2],
    floor: at === 0 ? seconds[4] : undefined,
    reinsMB: megabytes[at * 2],
    peerMB: megabytes[at * 2 + 1],
  }));
  console.log(workload);
  console.table(
    JSON.parse(JSON.stringify(rows), (_key, value) =>
      typeof value === 'number' ? Number(value.toFixed(2)) : value,
    ),
  );
  for (const { keeps, faster, reinsMB, peerMB } of rows) {
    expect.soft(faster, `${keeps}: times as fast`).toBeGreaterThanOrEqual(lead);
    expect.soft(reinsMB, `${keeps}: peak memory`).toBeLessThanOrEqual(peerMB);
  }
});
