// Runs an export with the `robot` that is on the PATH.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../../base/errors.ts';
import { executableFor } from '../../../../drivers/web/launch-browser.ts';
import { type Outcome, runToEnd, type Trial } from '../trial.ts';
import { row } from './cells.ts';

const INSTALL = 'pip install robotframework "robotframework-browser[bb]"';
const STATUSES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

/** A test, a keyword or a block such as `IF`. */
interface Item {
  name?: string;
  args?: string[];
  status: keyof typeof STATUSES;
  message?: string;
  body?: Item[];
  teardown?: Item;
}

interface Output {
  suite: { tests?: Item[] };
  errors?: { level: string; message: string }[];
}

/** The keywords that led to the failure, as they are written. */
function trailOf({ body = [], teardown }: Item): string[] {
  const failed = [...body, teardown].find((one) => one?.status === 'FAIL');
  if (!failed) return [];
  return [...(failed.name ? [row(failed.name, ...(failed.args ?? []))] : []), ...trailOf(failed)];
}

export async function runRobot(trial: Trial): Promise<Outcome[]> {
  const { folder, file, target, env, comparesPixels, signal } = trial;
  const output = path.join(folder, 'output.json');
  const browser = await executableFor('chromium', target.browser, comparesPixels);
  const options = { outputdir: folder, output, log: 'NONE', report: 'NONE', console: 'quiet' };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  // What the Browser library says after a test would hide that test's keywords in the JSON.
  args.push('--loglevel', 'WARN');
  const { ended, lastWords } = await runToEnd(
    {
      command: 'robot',
      args: [...args, file],
      cwd: target.root,
      env: { ...env, REINS_BROWSER_PATH: browser },
    },
    signal,
  );
  if (ended?.includes('ENOENT')) throw new UserError('There is no program `robot`.', INSTALL);
  const json = await readFile(output, 'utf8').catch(() => '');
  if (!json.startsWith('{'))
    throw new UserError(
      `Robot Framework ${ended}, and gave no report. It must be 7.2 or later.${lastWords}`,
    );
  const { suite, errors = [] } = JSON.parse(json) as Output;
  const unloaded = errors.find(({ message }) => /Importing library .* failed/.test(message));
  if (unloaded) throw new UserError(unloaded.message.split('\n')[0] ?? '', INSTALL);
  return (suite.tests ?? []).map((test) => ({
    title: test.name ?? '',
    status: STATUSES[test.status],
    failure: test.status === 'FAIL' ? [...trailOf(test), test.message].join('\n') : undefined,
  }));
}
