import { robotEnv } from '../features/convert/under-robot.ts';
import { expect, runCli } from '../e2e/fixtures/index.ts';

/** The unedited export does to the app what the flow did, and fails once the fault is planted. */
export async function expectVerdictsUnderRobot(
  project,
  file,
  { reset, expectOutcome, plant, env },
) {
  const verify = async () =>
    runCli(['codegen', file, '--emit', 'robot', '--verify'], {
      cwd: project,
      env: { ...(await robotEnv()), ...env },
    });
  await reset();
  const sound = await verify();
  expect(sound.stderr).toContain('The export passed under Robot Framework.');
  await expectOutcome();
  await reset();
  await plant();
  const faulty = await verify();
  expect(faulty.stderr).toContain('The export failed under Robot Framework: 1 of 1 test.');
  console.log(`Under Robot it passed, and with the fault:\n${faulty.stderr}`);
}
