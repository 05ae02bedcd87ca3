import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { PASSWORD, startGitea } from './gitea.ts';

const REPLAYS = Number(process.env.REPLAYS ?? 5);

test('two flows that were recorded on Chromium do the same on Firefox', async ({ folder }) => {
  await using gitea = await startGitea(folder);
  gitea.addUser('helper', PASSWORD);
  const cwd = join(folder, 'project');
  await mkdir(cwd);
  const run = async (flow, start) => {
    await copyFile(join(import.meta.dirname, 'recorded', flow), join(cwd, flow));
    const app = { url: `${gitea.url}${start}` };
    const target = { platform: 'web', app, run: { secrets: ['PASSWORD', 'PASSWORD_2'] } };
    await writeFile(join(cwd, 'reins.config.yaml'), JSON.stringify({ targets: { app: target } }));
    const args = ['run', flow, '--browser', 'firefox', '--repeat', String(REPLAYS)];
    const { code, output } = await runCli(args, { cwd, env: { PASSWORD, PASSWORD_2: PASSWORD } });
    console.log(output);
    expect(code).toBe(0);
  };

  await run('close-an-issue.yaml', 'user/login?redirect_to=/tester/shop/issues');
  const issues = await gitea.api('repos/tester/shop/issues?state=all&limit=50');
  expect(issues.map(({ title, body, state, comments }) => [title, body, state, comments])).toEqual(
    Array(REPLAYS).fill(['The cart is empty', 'Add a tea first', 'closed', 1]),
  );

  await run('a-question-is-answered.yaml', 'user/login');
  expect((await gitea.api('user/repos')).map(({ name }) => name)).toEqual(['shop']);
});
