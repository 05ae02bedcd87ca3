// Each page when it is empty, loading, failed, and full of long or non-Latin text.
import { spawn } from 'node:child_process';
import { appendFile, chmod, glob, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../fixtures/index.ts';
import { CLI, end, startServer } from '../fixtures/processes.ts';
import { writeProject } from '../fixtures/projects.ts';
import { shoot } from './shoot.ts';

const WORD = 'Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen'.repeat(3);
const TEXT = `緑茶を買って合計を確認する 🍵 تحقق من المجموع <b>и проверить</b> ${WORD}`;
const FILE = `緑茶-${WORD.slice(0, 90)}.yaml`;
const APP = `<title>${TEXT}</title><a href="/${WORD}" data-testid="${WORD}">${TEXT}</a>
  <script>console.error("${TEXT}"); fetch("/api/${WORD}")</script>`;
const FLOW = `- name: ${TEXT}
  tags: [${WORD}]
  steps:
    # ${TEXT}
    - assert: [{ text: { sel: { role: link }, contains: 緑茶を買って } }]
    - tap: { id: ${WORD}s }
      timeout: 0.2
`;
const CONTRACT = `openapi: 3.1.0
info: { title: Tea, version: '1' }
paths: { /${WORD}: { get: { operationId: 緑茶${WORD}, responses: { 200: { description: Tea } } } } }
`;
const PAGES = ['Runs', 'Flaky', 'Map', 'API'];
const TEAM_PAGES = ['Runs', 'Flaky', 'Scenarios', 'Jobs', 'Workers', 'Members', 'Trash'];

async function shootPages(page, names, state) {
  for (const name of names) {
    await page.getByRole('radio', { name, exact: true }).click();
    if (!state.endsWith('loading')) await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await shoot({ page }, `${state}-${name.toLowerCase()}`);
  }
}

test('the pages of a project', async ({ studio, servePage, folder }) => {
  const cwd = await writeProject(folder, await servePage(APP), { [FILE]: FLOW });
  await studio.launch([cwd]);
  await shootPages(studio.page, PAGES, 'empty');

  await appendFile(join(cwd, 'reins.config.yaml'), '    api: { openapi: tea.yaml }\n');
  await writeFile(join(cwd, 'tea.yaml'), CONTRACT);
  await runCli(['crawl', '--max-steps', '4'], { cwd });
  await runCli(['run', '--repeat', '2'], { cwd });
  await studio.launch([cwd]);
  const { page } = studio;
  await shoot(studio, 'long-start');
  await studio.openFlow(FILE);
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 2');
  await studio.button('Pick').click();
  await studio.mirror.click('role: link');
  await shoot(studio, 'long-flow');
  await page.keyboard.press('Escape');
  await studio.button('Export').click();
  await page.getByRole('radio', { name: 'Playwright' }).click();
  await shoot(studio, 'long-export');
  await page.keyboard.press('Escape');
  await shootPages(page, PAGES, 'long');

  let isHeld = false;
  await page.routeWebSocket(/./, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((message) => isHeld || server.send(message));
  });
  await page.reload();
  await page.getByRole('radio', { name: 'Flows' }).click();
  isHeld = true;
  await shootPages(page, PAGES, 'loading');

  for await (const file of glob('{runs,.reins}/**/{manifest,screenmap}.json', { cwd }))
    await writeFile(join(cwd, file), '{');
  await writeFile(join(cwd, 'tea.yaml'), 'openapi: [');
  await studio.launch([cwd]);
  await shootPages(studio.page, PAGES, 'failed');
  await studio.page.getByRole('banner').getByRole('button').first().click();
  await studio.menuItem('Connect to a team server…').click();
  await shoot(studio, 'team-connect');
});

test('the pages of a team server', async ({ studio, servePage, folder }) => {
  const env = { REINS_TOKEN: 'shared-token-5531' };
  await chmod(folder, 0o755);
  const cwd = await writeProject(folder, await servePage(APP), { [FILE]: FLOW });
  const data = `--data=${join(folder, 'data')}`;
  const server = await startServer([CLI, 'serve', '--trial', '--port=0', data], env);
  const worker = () =>
    spawn(process.execPath, [CLI, 'worker', `--server-url=${server.url}`, '--poll-interval=0.2'], {
      env: { ...process.env, ...env },
      stdio: 'ignore',
    });
  let working;
  try {
    await studio.launch();
    const { page } = studio;
    await page.goto(server.url);
    await page.getByLabel('Token').fill(env.REINS_TOKEN);
    await shoot(studio, 'team-sign-in');
    await studio.button('Sign in').click();
    await shootPages(page, TEAM_PAGES, 'team-empty');

    working = worker();
    await runCli(['bind', '--server', server.url], { cwd, env });
    await runCli(['run', '--server', server.url], { cwd, env });
    await page.reload();
    await shootPages(page, TEAM_PAGES.slice(0, -1), 'team-long');

    // Without an answer to who is signed in, no page shows.
    const questions = /\/(runs|lab|projects|jobs|members|secrets|trash)\//;
    await page.route(questions, () => {});
    await shootPages(page, TEAM_PAGES.toReversed(), 'team-loading');
    await page.route(questions, (route) => route.abort());
    await shootPages(page, TEAM_PAGES.toReversed(), 'team-failed');
  } finally {
    if (working) await end(working);
    await end(server.child);
  }
});
