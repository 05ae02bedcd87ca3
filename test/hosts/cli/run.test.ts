import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../../e2e/fixtures/processes.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { ENGINES, useWeb } from '../../fixtures/web.ts';
import { expectRefusal, FAKE_CONFIG, flow, runCli, stored } from './cli.ts';

const web = useWeb();

test.each(ENGINES)(
  "the demo's flows pass on %s, with its server started and stopped for them",
  async (engine) => {
    const cwd = tempFolder({});
    cpSync(join(REPOSITORY, 'resources/demo'), cwd, {
      recursive: true,
      filter: (file) => !/runs$|\.reins$/.test(file),
    });
    const url = await deadAddress();
    const config = join(cwd, 'reins.config.yaml');
    writeFileSync(config, readFileSync(config, 'utf8').replace('http://127.0.0.1:4310/', url));

    const { code, stdout } = await runCli(['run', '--browser', engine], {
      cwd,
      env: { PORT: new URL(url).port },
    });
    expect(stdout).toMatch(/\n5 passed in .*\nPASS {2}runs.\d{8}-\d{6}.manifest\.json\n$/);
    expect(code).toBe(0);
    await expect(fetch(url)).rejects.toThrow('fetch failed');

    const [run] = readdirSync(join(cwd, 'runs'));
    const { scenarios } = JSON.parse(stored(cwd, 'manifest.json'));
    for (const { artifacts } of scenarios.flatMap(({ steps }) => steps)) {
      expect(artifacts.map(({ kind }) => kind)).toEqual([
        'screenshot.before',
        'screenshot.after',
        'elements',
      ]);
      for (const { name } of artifacts)
        expect(statSync(join(cwd, 'runs', run, name)).mode & 0o777).toBe(0o600);
    }
    expect(statSync(join(cwd, 'runs', run)).mode & 0o777).toBe(0o700);
  },
  240_000,
);

test('an unreachable address fails at once, with a remedy and a stored run', async () => {
  const url = await deadAddress();
  const cwd = tempFolder({ 'f.yaml': flow('press: A') });
  expectRefusal(
    await runCli(['run', 'f.yaml', '--url', url], { cwd }),
    1,
    `Cannot reach ${url}: nothing is listening there.`,
    'Try: start the app',
  );
  expect(stored(cwd, 'junit.xml')).toContain('Cannot reach');
});

test.each([
  ['is not there', 'nowhere', 'There is no browser at'],
  ['is no browser', 'f.yaml', 'did not start'],
])('a browser that %s exits 2 with a remedy', async (_how, name, cause) => {
  const cwd = tempFolder({ 'f.yaml': flow('press: A') });
  const result = await runCli(['run', 'f.yaml', '--url', web.url], {
    cwd,
    env: { REINS_BROWSER_PATH: join(cwd, name) },
  });
  expectRefusal(result, 2, cause, 'Try: install Chrome');
  expect(existsSync(join(cwd, 'runs'))).toBe(false);
});

test.each([
  [['run', 'broken.yaml'], 'broken.yaml:4:1: This is not valid YAML'],
  [['run', 'nowhere.yaml'], 'Cannot read nowhere.yaml: no such file or directory.'],
  [['run', 'good.yaml', '--tag', 'smoke'], 'Those tags select no scenario.'],
  [['run', 'good.yaml', '--timeout', 'soon'], 'It takes a number of seconds'],
  [['run', 'good.yaml', '--url', 'ftp://x'], 'is not a web address'],
  [['run', 'good.yaml', '--target', 'ap'], 'Did you mean "app"?'],
  [['run', 'good.yaml', '--grep', '('], '--grep is not a valid regular expression'],
  [['run', 'good.yaml', '--shard', '3/2'], 'such as 1/4'],
  [['run', 'good.yaml', '--workers', '0'], 'a whole number, 1 or more'],
  [['run', 'good.yaml', '--browser', 'chromum'], 'Did you mean "chromium"?'],
  [['run', 'good.yaml', '--browsers', 'chromium,firefox'], '--browsers needs a web target'],
  [['run', 'good.yaml', '--backend', 'adb'], '--backend adb does not drive app'],
  [['run', '--nonsense'], "unknown option '--nonsense'"],
  [['open', 'nowhere'], 'is not a web address, a folder, a file or a run'],
  [['open', '--web', '--port', '65536'], 'It takes a port from 1 to 65535'],
  [['open', '--web', '--port', '80a'], 'It takes a port from 1 to 65535'],
])('reins %j exits 2', async (args, message) => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'good.yaml': flow('press: A'),
    'broken.yaml': flow('tap: { id: a'),
  });
  expectRefusal(await runCli(args, { cwd }), 2, message);
});

test('a damaged history costs a warning, and not the verdict', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': FAKE_CONFIG,
    'scenarios/f.yaml': flow('press: A'),
    '.reins/history.db': 'this is no database, whatever its name',
  });
  const { code, stderr, stdout } = await runCli(['run', '--json'], { cwd });
  expect(stderr).toContain('Warning: The history was damaged');
  expect(JSON.parse(stdout)).toMatchObject({ schema: 'reins.run.v1', ok: true });
  expect(code).toBe(0);
});
