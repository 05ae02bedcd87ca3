// Runs exported tests with the Playwright Test that Reins itself depends on.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../../../../base/errors.ts';
import { executableFor } from '../../../../drivers/web/launch-browser.ts';
import { escapeGlob } from '../../../../language/element/patterns.ts';
import { isChromiumBased } from '../../../../language/scenario/settings.ts';
import { type Outcome, runToEnd, type Trial } from '../trial.ts';

interface Suite {
  suites?: Suite[];
  specs?: { title: string; line: number; tests: { results: Result[] }[] }[];
}
interface Result {
  status: string;
  errors: { message?: string }[];
}

export async function runUnderPlaywright(trial: Trial): Promise<Outcome[]> {
  const { folder, file, target, signal } = trial;
  const own = path.dirname(createRequire(import.meta.url).resolve('playwright/package.json'));
  // `@playwright/test` only passes on what `playwright/test` has.
  const alias = path.join(folder, 'node_modules', '@playwright', 'test');
  await mkdir(alias, { recursive: true });
  await writeFile(
    path.join(alias, 'index.js'),
    `module.exports = require(${JSON.stringify(path.join(own, 'test.js'))});`,
  );
  const [report, configFile] = ['report.json', 'playwright.config.mjs'].map((name) =>
    path.join(folder, name),
  ) as [string, string];
  // Playwright drives no Firefox or WebKit but its own builds.
  const engine = target.browser.engines.find(isChromiumBased) ?? 'chromium';
  const config = {
    testMatch: escapeGlob(path.basename(file)),
    outputDir: path.join(folder, 'results'),
    reporter: [['json', { outputFile: report }]],
    updateSnapshots: 'none',
    workers: 1,
    use: {
      launchOptions: {
        executablePath: await executableFor(engine, target.browser, trial.comparesPixels),
      },
    },
  };
  await writeFile(configFile, `export default ${JSON.stringify(config)};`);
  const inherited = Object.entries(trial.env).filter(
    ([name]) => !/^(PW_|TEST_(WORKER|PARALLEL)_INDEX|PLAYWRIGHT_JSON)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    ELECTRON_RUN_AS_NODE: '1',
    NODE_PATH: path.dirname(own),
  };
  const args = [path.join(own, 'cli.js'), 'test', '--config', configFile];
  const child = await runToEnd({ command: process.execPath, args, cwd: target.root, env }, signal);
  const text = await readFile(report, 'utf8').catch(() => {
    throw new UserError(`Playwright Test ${child.ended}, with no report.${child.lastWords}`);
  });
  const { errors, ...all } = JSON.parse(text) as Suite & Pick<Result, 'errors'>;
  if (errors.length > 0) throw new UserError(`Playwright Test did not start. ${faultIn(errors)}`);
  return outcomesIn(all);
}

const faultIn = ([first]: Result['errors']): string =>
  stripVTControlCharacters(first?.message ?? '')
    .replace(/\n\s+at .*/g, '')
    .trim();

function outcomesIn({ specs = [], suites = [] }: Suite): Outcome[] {
  const own = specs.map(({ title, tests }): Outcome => {
    const { status = 'skipped', errors = [] } = tests[0]?.results[0] ?? {};
    return status === 'passed' || status === 'skipped'
      ? { title, status }
      : { title, status: 'failed', failure: faultIn(errors) };
  });
  return [...own, ...suites.flatMap(outcomesIn)];
}
