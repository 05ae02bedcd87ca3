// The real tools give the verdicts that test/features/convert/differential expects of the imports.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ensureFromDebian } from '../../scripts/setup/debian.js';
import { expect, test } from '../e2e/fixtures/index.ts';
import { RECORDINGS, SIDE_TESTS } from '../features/convert/differential/cases.ts';
import { RECORDED_SITE } from '../features/convert/differential/chrome-cases.ts';
import { SITE } from '../features/convert/differential/site.ts';
import { side } from '../features/convert/sources.ts';
import { installApps, serve } from './third-party-apps.ts';

const PACKAGES = join(import.meta.dirname, 'apps', 'node_modules');
const PATIENCE_MS = 15_000;
const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
const verdictsOf = (cases) => Object.fromEntries(cases.map(({ name, verdict }) => [name, verdict]));
const serveSite = () =>
  serve((request, response) => {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${SITE[new URL(request.url, RECORDED_SITE).pathname] ?? ''}`);
  });

test.beforeAll(async () => {
  installApps();
  // It brings the Chromium of its own version.
  expect(await ensureFromDebian('chromium-driver', () => !!onPath('chromedriver'))).toBeUndefined();
});

test('@puppeteer/replay gives each recording its verdict', async () => {
  const { createRunner, parse, PuppeteerRunnerExtension } = await import(
    pathToFileURL(join(PACKAGES, '@puppeteer/replay/lib/main.js')).href
  );
  using site = await serveSite();
  await using browser = await createRequire(PACKAGES)('puppeteer-core').launch({
    executablePath: onPath('chromium'),
    args: ['--no-sandbox'],
  });
  const seen = {};
  for (const { name, steps } of RECORDINGS) {
    await using context = await browser.createBrowserContext();
    const text = JSON.stringify({ title: name, timeout: PATIENCE_MS, steps });
    const recording = parse(JSON.parse(text.replaceAll(`${RECORDED_SITE}/`, site.url)));
    const extension = new PuppeteerRunnerExtension(browser, await context.newPage());
    let begun = 0;
    extension.beforeEachStep = () => void begun++;
    seen[name] = await (await createRunner(recording, extension)).run().then(
      () => 'passes',
      (error) => (begun === steps.length ? 'fails' : `fails at step ${begun}: ${error.message}`),
    );
  }
  expect(seen).toEqual(verdictsOf(RECORDINGS));
});

test('selenium-side-runner gives each test its verdict', async ({ folder }) => {
  using site = await serveSite();
  const tests = Object.fromEntries(SIDE_TESTS.map(({ name, steps }) => [name, steps]));
  const suite = { id: 'all', name: 'all', parallel: true, tests: Object.keys(tests) };
  await writeFile(join(folder, 'cases.side'), side(tests, site.url, [suite]));
  const options = { binary: onPath('chromium'), args: ['headless', 'no-sandbox'] };
  const capabilities = { browserName: 'chrome', 'goog:chromeOptions': options };
  await writeFile(join(folder, '.side.yml'), JSON.stringify({ capabilities }));
  const runner = join(PACKAGES, 'selenium-side-runner/dist/bin.js');
  // Selenium Manager would otherwise look for drivers online, and report its use.
  const env = { ...process.env, SE_OFFLINE: 'true', SE_AVOID_STATS: 'true' };
  const args = [runner, 'cases.side', '-t', String(PATIENCE_MS), '-w', '4', '-o', 'results'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
    cwd: folder,
    env,
    maxBuffer: Infinity,
  }).catch((failed) => failed);
  const [file] = await readdir(join(folder, 'results'));
  const report = await readFile(join(folder, 'results', file), 'utf8');
  expect(report, stdout + stderr).not.toBe('');
  const seen = JSON.parse(report).testResults[0].assertionResults.map((result, at) => {
    const { name, steps } = SIDE_TESTS[at];
    if (result.status === 'passed') return [name, 'passes'];
    const [message] = result.failureMessages;
    const [command, target = ''] = steps.at(-1);
    return [name, message.includes(` ${command}:${target}:`) ? 'fails' : message.slice(0, 400)];
  });
  expect(Object.fromEntries(seen)).toEqual(verdictsOf(SIDE_TESTS));
});
