import { existsSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ensureBrowser, offerHeadlessShell } from '../setup/browser.js';
import { ensureBuilt } from '../setup/build.js';
import { openDisplay } from '../setup/display.js';
import { electronProblem } from '../setup/electron.js';
import { readJson, ROOT, runTool, SetupError } from '../setup/run.js';
import {
  ensureAdb,
  ensureFfmpeg,
  ensureFirefox,
  ensureOkHttp,
  ensureRobot,
  ensureSchemathesis,
  ensureTeamTools,
} from '../setup/test-tools.js';

const VITEST_RESULTS = join(ROOT, 'node_modules', '.vite', 'results.json');

/**
 * Says that some tests cannot run. CI forbids that, except for the programs that set-up can
 * install only on Linux.
 * @param {string} tests
 * @param {string | undefined} problem
 */
function forbidsSkipping(tests, problem) {
  const forbidden =
    Boolean(problem && process.env.CI) && (process.platform === 'linux' || tests === 'Electron');
  if (forbidden) console.error(`CI must run the ${tests} tests, but ${problem}.`);
  else if (problem) console.error(`Skipping the ${tests} tests: ${problem}.`);
  return forbidden;
}

async function vitest() {
  const [ffmpeg, adb, okHttp] = [await ensureFfmpeg(), await ensureAdb(), await ensureOkHttp()];
  const [team, firefox] = [await ensureTeamTools(), await ensureFirefox()];
  const [schemathesis, robot] = [await ensureSchemathesis(), await ensureRobot()];
  const forbidden = [
    forbidsSkipping('Schemathesis', schemathesis.problem),
    forbidsSkipping('Robot Framework', robot.problem),
    forbidsSkipping('team server', team.problem),
    forbidsSkipping('video', ffmpeg),
    forbidsSkipping('Firefox', firefox),
    forbidsSkipping('Android', adb),
    forbidsSkipping('OkHttp', okHttp),
  ];
  const env = {
    ...process.env,
    REINS_TEST_NO_SCHEMATHESIS: schemathesis.problem,
    REINS_TEST_NO_FFMPEG: ffmpeg,
    REINS_TEST_NO_FIREFOX: firefox,
    REINS_TEST_NO_ADB: adb,
    REINS_TEST_NO_ROBOT: robot.problem,
    REINS_TEST_NO_OKHTTP: okHttp,
    REINS_TEST_NO_TEAM: team.problem,
    REINS_TEST_WEED: team.weed,
  };
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${VITEST_RESULTS}`];
  rmSync(VITEST_RESULTS, { force: true });
  return (await runTool('vitest', ['run', ...reporters], { env })) && !forbidden.includes(true);
}

/** A log that is cut to its end still says what failed. */
function printVitestFailures() {
  for (const file of existsSync(VITEST_RESULTS) ? readJson(VITEST_RESULTS).testResults : []) {
    if (file.status !== 'failed') continue;
    console.log(`FAILED  ${relative(ROOT, file.name)} ${file.message.slice(0, 200)}`);
    for (const { status, title, failureMessages } of file.assertionResults)
      if (status === 'failed') console.log(`  ${title}: ${failureMessages[0].slice(0, 200)}`);
  }
}

/** @param {string[]} args */
async function playwright(args) {
  const missing = electronProblem();
  const display = missing ? { problem: missing } : await openDisplay();
  const { problem } = display;
  const forbidden = forbidsSkipping('Electron', problem);

  const env = {
    ...process.env,
    ...display.env,
    REINS_TEST_NO_ELECTRON: problem,
    REINS_TEST_NO_FIREFOX: await ensureFirefox(),
    REINS_TEST_NO_ADB: await ensureAdb(),
    REINS_TEST_NO_TEAM: (await ensureTeamTools()).problem,
  };
  try {
    return (await runTool('playwright', ['test', ...args], { env })) && !forbidden;
  } finally {
    display.close?.();
  }
}

/** @type {Record<string, () => Promise<boolean>>} */
const CHECKS = {
  eslint: () => runTool('eslint', ['.', '--max-warnings', '0']),
  tsc: () => runTool('tsc', []),
  prettier: () => runTool('prettier', ['--check', '.']),
  depcruise: () => runTool('depcruise', ['core', 'electron', 'renderer', 'native']),
  knip: () => runTool('knip', []),
  vitest,
  playwright: () => playwright(['--project=electron', '--project=browser']),
};

/** @param {string[]} names The checks to run; none means all. */
export async function test(names) {
  const unknown = names.find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown !== undefined) {
    throw new SetupError(`No check "${unknown}". Choose from: ${Object.keys(CHECKS).join(', ')}.`);
  }
  await ensureBuilt();
  await ensureBrowser();
  await offerHeadlessShell();

  /** @type {{ name: string, passed: boolean, seconds: number }[]} */
  const results = [];
  /** @param {(name: string) => boolean} takes */
  const runEach = async (takes) => {
    for (const [name, check] of Object.entries(CHECKS)) {
      if (!takes(name) || (names.length > 0 && !names.includes(name))) continue;
      console.log(`\n── ${name}`);
      const began = performance.now();
      const passed = await check();
      results.push({ name, passed, seconds: (performance.now() - began) / 1000 });
    }
  };
  await runEach((name) => name === 'vitest');
  // The Studio's tests run one at a time, which leaves a core for the checks of the code.
  await Promise.all([
    runEach((name) => name === 'playwright'),
    runEach((name) => name !== 'vitest' && name !== 'playwright'),
  ]);
  console.log();
  for (const { name, passed, seconds } of results) {
    console.log(
      `${passed ? 'passed' : 'FAILED'}  ${name.padEnd(10)} ${seconds.toFixed(1).padStart(6)} s`,
    );
  }
  if (results.some(({ name, passed }) => name === 'vitest' && !passed)) printVitestFailures();
  return results.every(({ passed }) => passed);
}

/** The tests that need no build, browser or other program. */
export function testQuick() {
  // prettier-ignore
  const paths = ['language/element/', 'language/scenario/', 'project/', 'features/health/audit', 'features/api/steps', 'engine/evidence/masker', 'results/history/history', 'engine/run/flow', 'docs/docs'];
  return runTool('vitest', ['run', '--no-isolate', ...paths.map((path) => `test/${path}`)]);
}

/** @param {string[]} args For Playwright: `gitea` takes one file. */
export async function soak(args) {
  await ensureBuilt();
  await ensureBrowser();
  await offerHeadlessShell();
  return playwright(['--project=soak', ...args]);
}

/** @param {string[]} args The platform, and the id of a device where several are running. */
export async function testDevice([platform = '', id]) {
  if (!['android', 'ios'].includes(platform))
    throw new SetupError(
      'Name the platform: npm run test:device -- android|ios [id of the device]',
    );
  const env = { ...process.env, REINS_DEVICE_PLATFORM: platform, REINS_DEVICE_ID: id };
  return runTool('vitest', ['run', '--config', 'test/drivers/devices/real/vitest.config.ts'], {
    env,
  });
}
