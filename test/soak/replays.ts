import { appendFile, copyFile, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, runCli } from '../e2e/fixtures/index.ts';

export const REPLAYS = Number(process.env.REPLAYS ?? 20);

/** With PIN=1, what was recorded becomes what is expected. */
export async function expectAsRecordedBefore(project, file) {
  const expected = join(import.meta.dirname, 'recorded', basename(file));
  if (process.env.PIN) await copyFile(join(project, file), expected);
  expect(await readFile(join(project, file), 'utf8')).toBe(await readFile(expected, 'utf8'));
}

export async function expectEveryReplayToPass(
  project,
  file,
  { env = {}, reset = async () => {}, note = '' } = {},
) {
  const failures = [];
  for (let replay = 0; replay < REPLAYS; replay++) {
    await reset();
    const { code, output } = await runCli(['run', file], { cwd: project, env });
    if (code !== 0) failures.push(output);
  }
  console.log(`${file}${note}: ${REPLAYS - failures.length} of ${REPLAYS} replays passed`);
  expect(failures).toEqual([]);
}

/** The same again with the page's CPU slowed four times. */
export async function expectToPassFastAndSlow(project, file, reset) {
  await expectEveryReplayToPass(project, file, { reset });
  await appendFile(
    join(project, 'reins.config.yaml'),
    '    runsOn: { browser: { cpuSlowdown: 4 } }\n',
  );
  await expectEveryReplayToPass(project, file, { reset, note: ', CPU slowed 4 times' });
}
