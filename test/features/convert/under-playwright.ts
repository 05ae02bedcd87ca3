import { execFile } from 'node:child_process';
import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { browserPath, REPOSITORY } from '../../e2e/fixtures/processes.ts';

const MODULES = join(REPOSITORY, 'node_modules');
// A failure that is not expected starts a new browser, which takes seconds.
const EXPECTS_FAILURES = "test.beforeEach(() => test.fail(test.info().title.startsWith('Fails')));";
const node = (script, args, options) =>
  promisify(execFile)(process.execPath, [join(MODULES, script), ...args], options).catch(
    (failed) => failed,
  );

/** Runs generated code under @playwright/test, and gives each test's title and error, or null. */
export async function underPlaywright(code, { cwd, env, helpers = {}, checksTypes = true } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'reins-generated-'));
  try {
    const config = {
      use: { launchOptions: { executablePath: await browserPath() } },
      reporter: 'json',
      workers: 1,
      outputDir: join(folder, 'out'),
    };
    await symlink(MODULES, join(folder, 'node_modules'), 'junction');
    for (const [name, text] of Object.entries(helpers)) await writeFile(join(folder, name), text);
    await writeFile(join(folder, 'a.spec.ts'), code + EXPECTS_FAILURES);
    await writeFile(
      join(folder, 'playwright.config.mjs'),
      `export default ${JSON.stringify(config)}`,
    );
    const strictly = [
      '--noEmit',
      '--strict',
      '--skipLibCheck',
      '--noUnusedLocals',
      '--target',
      'es2023',
      '--module',
      'preserve',
      '--types',
      'node',
      'a.spec.ts',
    ];
    const types = checksTypes && (await node('typescript/bin/tsc', strictly, { cwd: folder }));
    if (types.stdout) throw new Error(types.stdout);
    const outer = Object.entries(process.env).filter(([name]) => !/^(PW_|TEST_|VITEST)/.test(name));
    const { stdout } = await node('@playwright/test/cli.js', ['test', '--config', folder], {
      cwd: cwd ?? folder,
      env: { ...Object.fromEntries(outer), ...env },
      maxBuffer: 1e8,
    });
    const { suites, errors } = JSON.parse(stdout);
    if (errors.length > 0) throw new Error(errors[0].message);
    const specsOf = ({ specs = [], suites: inner = [] }) => [...specs, ...inner.flatMap(specsOf)];
    return specsOf({ suites })
      .sort((a, b) => a.line - b.line)
      .map(
        ({
          title,
          tests: [
            {
              results: [result],
            },
          ],
        }) => ({ title, error: result.error?.message ?? null }),
      );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
