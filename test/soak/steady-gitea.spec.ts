import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { PASSWORD, startGitea } from './gitea.ts';

const TIMES = 300;
const PAGE = 50;

test('a steady flow on Gitea passes every time with the CPU slowed', async ({ folder }) => {
  test.setTimeout(TIMES * 20_000);
  await using gitea = await startGitea(folder);
  const cwd = join(folder, 'project');
  await mkdir(join(cwd, 'scenarios'), { recursive: true });
  const app = { url: `${gitea.url}user/login?redirect_to=/tester/shop/issues` };
  const runsOn = { browser: { cpuSlowdown: 4 } };
  await writeFile(
    join(cwd, 'reins.config.yaml'),
    JSON.stringify({
      targets: { app: { platform: 'web', app, runsOn, run: { secrets: ['PASSWORD'] } } },
    }),
  );
  const flow = join(import.meta.dirname, 'recorded/close-an-issue.yaml');
  await copyFile(flow, join(cwd, 'scenarios/a.yaml'));

  const args = ['run', '--repeat', String(TIMES), '--keep', 'failures'];
  const { code, output } = await runCli(args, { cwd, env: { PASSWORD } });
  console.log(output.split('\n').slice(-6).join('\n'));
  expect(code, output).toBe(0);

  const issues = [];
  for (let page = 1; page <= TIMES / PAGE + 1; page++)
    issues.push(
      ...(await gitea.api(`repos/tester/shop/issues?state=all&limit=${PAGE}&page=${page}`)),
    );
  expect(issues.map(({ title, body, state, comments }) => [title, body, state, comments])).toEqual(
    Array(TIMES).fill(['The cart is empty', 'Add a tea first', 'closed', 1]),
  );
});
