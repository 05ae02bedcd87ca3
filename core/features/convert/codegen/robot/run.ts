// Runs an export with the `robot` that is on the PATH.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../../../../base/errors.ts';
import { executableFor } from '../../../../drivers/web/launch-browser.ts';
import { type Outcome, runToEnd, type Trial } from '../trial.ts';

const INSTALL = 'pip install robotframework "robotframework-browser[bb]"';
const STATUSES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

interface Output {
  suite: { tests?: { name: string; status: keyof typeof STATUSES; message?: string }[] };
  errors?: { level: string; message: string }[];
}

export async function runRobot(trial: Trial): Promise<Outcome[]> {
  const { folder, file, target, env, comparesPixels, signal } = trial;
  const output = path.join(folder, 'output.json');
  const browser = await executableFor('chromium', target.browser, comparesPixels);
  const options = { outputdir: folder, output, log: 'NONE', report: 'NONE', console: 'quiet' };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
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
  return (suite.tests ?? []).map(({ name, status, message }) => ({
    title: name,
    status: STATUSES[status],
    failure: status === 'FAIL' ? message : undefined,
  }));
}
