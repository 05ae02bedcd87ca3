import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { causeOf, DECLARED } from './gitea-contract.ts';
import { seed } from './gitea-seed.ts';
import { PASSWORD, startGitea } from './gitea.ts';

/** All that makes Gitea call out is off. Its proxy would catch what is left. */
const isolated = (proxy) => `[repository]\nDISABLE_MIGRATIONS = true\n[mirror]\nENABLED = false
[security]\nDISABLE_WEBHOOKS = true\nPASSWORD_HASH_ALGO = pbkdf2$1$50\n[mailer]\nENABLED = false\n[federation]\nENABLED = false
[picture]\nDISABLE_GRAVATAR = true\n[proxy]\nPROXY_ENABLED = true\nPROXY_URL = ${proxy}\nPROXY_HOSTS = **\n`;
// A cron task may look for updates, even one that is not scheduled.
const CALLING_OUT = ['*Migrate*', '*Mirror*', '*Hook', '*Hooks', 'adminCronRun', 'activitypub'];

test("a plan from Gitea's own document runs against it", async ({ folder }) => {
  test.slow();
  const callsOut = [];
  await using trap = createServer((socket) => void callsOut.push(socket.destroy()));
  await once(trap.listen(0, '127.0.0.1'), 'listening');
  const [home, cwd] = [join(folder, 'gitea'), join(folder, 'project')];
  for (const one of [home, cwd]) await mkdir(one);
  await using gitea = await startGitea(home, isolated(`http://127.0.0.1:${trap.address().port}`));
  const admin = ['--username', 'keeper', '--password', PASSWORD, '--email', 'keeper@example.com'];
  gitea.command('admin', 'user', 'create', ...admin, '--admin', '--must-change-password=false');
  await seed(gitea, home);
  const api = {
    url: `${gitea.url}api/v1`,
    openapi: `${gitea.url}swagger.v1.json`,
    headers: { authorization: `Basic ${btoa(`keeper:${PASSWORD}`)}` },
    disposable: true,
    skip: CALLING_OUT,
    operations: DECLARED,
  };
  await writeFile(
    join(cwd, 'reins.config.yaml'),
    JSON.stringify({ targets: { gitea: { platform: 'api', api } } }),
  );
  const planned = await runCli(['plan', '--all', '--out', 'plan.yaml', '--json'], { cwd });
  // One at a time, as a user has one stopwatch, and one list of blocks and stars.
  const ran = await runCli(['run', 'plan.yaml', '--workers', '1', '--json'], { cwd });
  const { scenarios } = JSON.parse(ran.stdout);
  const failed = scenarios.filter(({ ok }) => !ok);
  const document = await (await fetch(api.openapi)).json();
  const byCause = Map.groupBy(failed, ({ failure }) => causeOf(failure, document));
  const wanted = JSON.parse(planned.stdout).scenarios.length;
  console.log(
    `${scenarios.length} of ${wanted} were written, and ${scenarios.length - failed.length} passed.`,
  );
  for (const [cause, all] of byCause) console.log(all.length, cause);
  expect(callsOut).toEqual([]);
  expect(byCause.get(undefined)?.map(({ failure }) => failure)).toBeUndefined();
  expect(scenarios.length / wanted).toBeGreaterThan(0.9);
  expect(scenarios.length - failed.length).toBeGreaterThan(360);
});
