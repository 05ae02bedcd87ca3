import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { APP, githubStandIn } from '../hosts/team/github.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { test as base, expect, runCli } from './fixtures/index.ts';
import { browserPath, CLI, end, startServer } from './fixtures/processes.ts';
import { deadAddress } from './fixtures/projects.ts';

const env = { REINS_TOKEN: 'shared-token-5531' };
const FLOW = `- name: Brews
  steps:
    - tap: { label: Brew }
    - assert: [exists: { label: Ready }]
`;

const test = base.extend({
  async page({}, use) {
    const browser = await chromium.launch({ executablePath: await browserPath() });
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    const [page, errors] = [await context.newPage(), []];
    page.on('dialog', (dialog) => dialog.accept()).on('pageerror', (one) => errors.push(one));
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
  async serve({ folder }, use) {
    let server;
    await chmod(folder, 0o755);
    await use(async (flags = [], more = {}) => {
      const args = [CLI, 'serve', '--trial', '--port=0', `--data=${join(folder, 'data')}`];
      server = await startServer([...args, ...flags], { ...env, ...more });
      return server.url;
    });
    if (server) await end(server.child);
  },
  project: ({ folder }, use) =>
    use(async (name, url, flow = FLOW) => {
      const cwd = join(folder, name);
      await mkdir(join(cwd, 'scenarios'), { recursive: true });
      await writeFile(join(cwd, 'scenarios/pot.yaml'), flow);
      await writeFile(
        join(cwd, 'reins.config.yaml'),
        `targets: { web: { platform: web, app: { url: "${url}" }, run: { timeout: 1 } } }`,
      );
      const who = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
      const git = (...args) =>
        execFileSync('git', [...who, ...args], { cwd })
          .toString()
          .trim();
      git('init', '-q', '-b', 'main');
      git('commit', '-q', '--allow-empty', '-m', name);
      return { git, reins: (args, own = env) => runCli(args, { cwd, env: own }) };
    }),
});

test.skip(Boolean(process.env.REINS_TEST_NO_TEAM), process.env.REINS_TEST_NO_TEAM);
test.setTimeout(240_000);

const buttonOn = (page) => (name) => page.getByRole('button', { name, exact: true });
const show = (page, name) => page.getByRole('radio', { name, exact: true }).click();
const runRows = (page) => page.getByRole('navigation', { name: 'Runs' }).getByRole('listitem');

async function signIn(page, address) {
  await page.goto(address);
  await page.getByLabel('Token').fill(env.REINS_TOKEN);
  await buttonOn(page)('Sign in').click();
}

async function look(page, name) {
  await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  await expectAccessible(page, name);
  await page.emulateMedia({ colorScheme: 'light' });
}

/** What lies beyond the side of the screen, where no part that scrolls sideways holds it. */
function cutOff() {
  const scrolls = (one) =>
    one && (one.matches('.filmstrip, .choice, .clip, .cm-editor') || scrolls(one.parentElement));
  return [...document.querySelectorAll('#root *')]
    .filter((one) => one.checkVisibility() && one.getBoundingClientRect().right > innerWidth + 1)
    .filter((one) => !scrolls(one.parentElement))
    .map((one) => one.outerHTML.slice(0, 80));
}

test('each project has its own runs and flakes, and a link leads to a step of one', async ({
  page,
  serve,
  project,
  servePage,
}) => {
  let isReady = true;
  const server = await serve();
  const shop = await project(
    'shop',
    await servePage(() => `<button>Brew</button>${isReady ? '<p>Ready' : ''}`),
  );
  const blog = await project('blog', await servePage('<button>Brew</button>'));
  const push = async ({ reins }, ...flags) => {
    await reins(['run', ...flags]);
    return (await reins(['push', '--server', server])).stdout;
  };
  expect(await push(shop)).toContain('shop is a new project there.');
  expect(await push(blog)).toContain('blog is a new project there, beside shop.');
  expect(await push(blog)).toContain('It also fails on main.');
  expect(await push(shop, '--url', await deadAddress())).toContain('The app could not be reached.');
  const flaky = await shop.reins(['flakiness', '--json']);
  expect(flaky.stdout).toMatch(/"runs": ?1,/);

  await signIn(page, server);
  const [button, switcher] = [buttonOn(page), page.getByLabel('Project', { exact: true })];
  await expect(switcher).toHaveValue('shop');
  await expect(runRows(page)).toHaveCount(2);
  await expect(page.getByText('counts in no flake rate')).toBeVisible();
  await show(page, 'Flaky');
  const series = page.getByRole('button', { name: /Brews/ }).first();
  await expect(series).toContainText('1 run');
  await switcher.selectOption('blog');
  await expect(series).toContainText('2 runs');
  await series.click();
  await expect(page.getByRole('group', { name: 'Record' })).toBeVisible();
  await expect(button('Quarantine')).toBeHidden();
  for (const one of [shop, blog]) await one.reins(['bind', '--server', server]);
  await page.reload();
  await button('Quarantine').click();
  await expect(page.getByText('In quarantine').last()).toBeVisible();
  expect((await shop.reins(['pull', '--server', server])).stdout).toContain('Nothing of shop');
  expect((await blog.reins(['pull', '--server', server])).stdout).toContain('updated');

  isReady = false;
  shop.git('checkout', '-q', '-b', 'new-pot');
  shop.git('commit', '-q', '--allow-empty', '-m', 'Change the pot');
  const pushed = await push(shop);
  expect(pushed).toContain('New: it passed on main.');
  const link = pushed.match(/http\S+step=2/)[0];
  // A run knows its project, also where the address names another.
  await page.goto(link.replace('project=shop', 'project=blog'));
  await expect(switcher).toHaveValue('shop');
  await expect(page.getByText('New: it passed on main.')).toBeVisible();
  await expect(page.locator('.filmstrip [aria-current=true]')).toHaveText('2');
  await look(page, 'failure');
  await page.getByLabel('Branch').selectOption('main');
  await expect(runRows(page)).toHaveCount(2);
  await page.getByLabel('Branch').selectOption('');
  await page.getByLabel('Filter runs').fill(shop.git('rev-parse', 'HEAD'));
  await expect(runRows(page)).toHaveText([/new-pot/]);

  await page.setViewportSize({ width: 390, height: 844 });
  for (const name of ['Runs', 'Flaky', 'Scenarios', 'Members']) {
    await show(page, name);
    await look(page, `phone-${name}`);
    expect.soft(await page.evaluate(cutOff), name).toEqual([]);
  }
});

test('a double click starts one run, a cancelled one says so, and a retired org comes back', async ({
  page,
  serve,
  project,
  servePage,
}) => {
  const server = await serve();
  const flow = `${FLOW}- { name: Pours, steps: [tap: { label: Brew }] }\n`;
  const shop = await project('shop', await servePage('<button>Brew</button>'), flow);
  await shop.reins(['bind', '--server', server]);
  await signIn(page, server);
  const button = buttonOn(page);
  const runs = page.getByRole('table', { name: 'Runs on workers' }).locator('tbody tr');
  await show(page, 'Scenarios');
  // Both clicks come before the server has answered.
  await button('Run all').evaluate((one) => [one.click(), one.click()]);
  await button('Cancel').click();
  await expect(runs).toHaveText([/2 cancelled.*Cancelled/]);
  await button('Open the run').click();
  await expect(page.getByText('Cancelled. 2 of 2 did not run')).toBeVisible();
  await expect(page.getByText('Brews, Pours')).toBeVisible();
  await expect(runRows(page)).toHaveText([/Cancelled.*2 cancelled/]);
  await look(page, 'cancelled');

  const worker = spawn(
    process.execPath,
    [CLI, 'worker', `--server=${server}`, '--poll-interval=0.2'],
    {
      env: { ...process.env, ...env },
      stdio: 'ignore',
    },
  );
  const { stdout } = await shop.reins(['run', '--server', server]).finally(() => end(worker));
  expect(stdout).toMatch(/On the server: http\S+project=shop#page=runs&run=.*step=2\nFAIL /s);
  await show(page, 'Jobs');
  await expect(runs.first()).toContainText(/1 passed, 1 failed.*Failed/);
  await expect(page.getByRole('table', { name: 'Jobs' })).toContainText('step 2 (assert)');
  await look(page, 'jobs');
  await page.setViewportSize({ width: 390, height: 844 });
  await look(page, 'phone-Jobs');
  expect.soft(await page.evaluate(cutOff)).toEqual([]);
  await page.setViewportSize({ width: 1280, height: 800 });

  await show(page, 'Members');
  await page.getByLabel('Name of a new org').fill('my org');
  await button('Add an org').click();
  await expect(page.getByRole('alert')).toContainText('digits, dots, dashes and underscores');
  await button('Retire default').click();
  await expect(page.getByLabel('Org', { exact: true })).toContainText('default (retired)');
  await expect(page.getByText('None is set.')).toBeVisible();
  await look(page, 'retired');
  expect((await shop.reins(['push', '--server', server])).stderr).toContain('default is retired');
  await button('Restore default').click();
  await expect(button('Retire default')).toBeVisible();
  expect((await shop.reins(['push', '--server', server])).code).toBe(0);
});

test('a viewer is offered only what is allowed, and whoever is kept out has a way on', async ({
  page,
  serve,
  project,
  servePage,
}) => {
  const state = { user: 'admin' };
  await using github = createServer(
    githubStandIn({ admin: ['tea/ops'], viewer: [], stranger: [] }, state),
  );
  await once(github.listen(0, '127.0.0.1'), 'listening');
  const server = await serve(
    [
      `--github-client-id=${APP.clientId}`,
      `--github-url=http://127.0.0.1:${github.address().port}`,
      '--admin-teams=tea/ops',
    ],
    { REINS_GITHUB_CLIENT_SECRET: APP.clientSecret },
  );
  const enter = async (on, user) => {
    state.user = user;
    await on.goto(server);
    await on.getByRole('link', { name: 'Sign in with GitHub' }).click();
  };
  const setViewers = async (logins) => {
    await page.getByLabel('Viewers by login').fill(logins);
    await buttonOn(page)('Save the members').click();
  };
  await enter(page, 'admin');
  await show(page, 'Members');
  await setViewers('viewer');
  await buttonOn(page)('Make a token for the command line').click();
  const own = { REINS_TOKEN: await page.getByLabel('REINS_TOKEN').inputValue() };
  const flow = '- { name: Looks, steps: [], expect: [visual: { baseline: pot.png }] }\n';
  const shop = await project('shop', await servePage('<p>Pot'), flow);
  await shop.reins(['run']);
  for (const command of ['bind', 'push']) await shop.reins([command, '--server', server], own);

  const other = await (await page.context().browser().newContext()).newPage();
  await enter(other, 'stranger');
  await expect(other.getByText('stranger is a member of no org')).toBeVisible();
  state.user = 'viewer';
  await other.getByRole('link', { name: 'Sign in again' }).click();
  const offered = (on) =>
    on.getByRole('button', { name: /^(Approve|Quarantine|Run all|Move the run)/ });
  await expect(other.getByRole('img', { name: 'This run' })).toBeVisible();
  await expect(offered(other)).toHaveCount(0);
  await show(other, 'Flaky');
  await other.getByRole('button', { name: /Looks/ }).first().click();
  await expect(other.getByRole('group', { name: 'Record' })).toBeVisible();
  await expect(offered(other)).toHaveCount(0);
  await show(other, 'Scenarios');
  await expect(buttonOn(other)('scenarios/pot.yaml')).toBeVisible();
  await expect(offered(other)).toHaveCount(0);
  await show(page, 'Runs');
  await expect(offered(page)).toHaveCount(2);

  await other.goto(new URL('/team/?org=coffee', server).href);
  await other.getByRole('link', { name: 'Go to default' }).click();
  await expect(runRows(other)).toHaveCount(1);
  await show(page, 'Members');
  await look(page, 'members');
  await page
    .getByRole('row', { name: /^viewer/ })
    .getByRole('button', { name: 'End them' })
    .click();
  await other.getByRole('link', { name: 'Sign in with GitHub' }).click();
  await expect(runRows(other)).toHaveCount(1);
  await setViewers('');
  await expect(other.getByRole('link', { name: 'Sign in with GitHub' })).toBeVisible();
  await other.close();
});
