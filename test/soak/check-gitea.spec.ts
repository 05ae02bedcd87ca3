import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { writeProject } from '../e2e/fixtures/projects.ts';
import { faultyProxy } from './faulty-proxy.ts';
import { PASSWORD, startGitea } from './gitea.ts';
import { FAULTS } from './gitea-faults.ts';

for (const [name, [cause, line, fault]] of Object.entries(FAULTS))
  test(`a check on Gitea says so when ${name}`, async ({ folder }) => {
    await mkdir(join(folder, 'gitea'));
    await using gitea = await startGitea(join(folder, 'gitea'));
    using proxy = await faultyProxy(gitea.url, '/user/login?redirect_to=/tester/shop/issues');
    const flow = await readFile(
      join(import.meta.dirname, 'recorded', 'close-an-issue.yaml'),
      'utf8',
    );
    const cwd = await writeProject(folder, proxy.url, { 'a.yaml': flow });
    await appendFile(join(cwd, 'reins.config.yaml'), '    secrets: [PASSWORD]\n');

    proxy.faults = [undefined, fault];
    const { stdout } = await runCli(['check', '--vary', 'fresh', '--json'], {
      cwd,
      env: { PASSWORD },
    });
    const [{ conditions }] = JSON.parse(stdout).scenarios;
    expect(
      conditions.map(({ findings }) => findings.slice(0, 1).map((one) => [one.cause, one.line])),
    ).toEqual([[], [[cause, line]], []]);
  });
