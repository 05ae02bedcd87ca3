// Records a long flow as a person would, and holds its replays to what the app did.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { exportToPlaywright } from './playwright-export.ts';
import { expectVerdictsUnderRobot } from './robot.ts';

const REPLAYS = Number(process.env.REPLAYS ?? 10);
const LEAST_STEPS = 15;

/** Aims only at what has stopped moving, and types at a hand's speed. */
export function personAt({ mirror, page }) {
  const atRest =
    (action) =>
    async (target, ...rest) => {
      await mirror.rests(target);
      await mirror[action](target, ...rest);
    };
  const click = atRest('click');
  const keys = (text) => page.keyboard.type(text, { delay: 40 });
  return {
    click,
    keys,
    doubleClick: atRest('doubleClick'),
    hover: atRest('hover'),
    drag: atRest('drag'),
    choose: atRest('choose'),
    rightClick: (target) => click(target, { button: 'right' }),
    sees: (selector, count) => mirror.shows(selector, count),
    press: (chord) => mirror.press(chord),
    async type(target, text) {
      await click(target);
      await keys(text);
    },
  };
}

/** `outcome` reads from the app what a run left there. `expected` is told how many runs there were. */
export async function expectVerifiedAndRepeatable(
  studio,
  project,
  { outcome, expected, plant, reset = async () => {}, env = {} },
) {
  let runs = 0;
  const expectOutcome = () => expect.poll(outcome).toEqual(expected(++runs));
  await expectOutcome();
  await studio.button('Stop recording').click();
  // The flow writes, so the Studio asks first.
  await expect(studio.button('Replay')).toBeVisible();
  await reset();
  await studio.button('Replay').click();
  await expect(studio.playback).toHaveText(/^(Passed|Failed)/, { timeout: 120_000 });
  const shown = await studio.page.getByRole('list', { name: 'Steps', exact: true }).innerText();
  const isVerified = await studio.verified.isVisible();
  if (!isVerified) await studio.page.screenshot({ path: test.info().outputPath('verdict.png') });
  const file = await studio.save('Flow');
  const text = await readFile(join(project, file), 'utf8');
  console.log(text);
  expect(isVerified, shown.replace(/\n(?!Recording)/g, ' ¦ ')).toBe(true);
  await expectOutcome();
  await studio.close();
  const [{ steps }] = parse(text);

  for (let replay = 0; replay < REPLAYS; replay++) {
    await reset();
    const { code, output } = await runCli(['run', file], { cwd: project, env });
    expect(code, `replay ${replay + 1}: ${output}`).toBe(0);
    await expectOutcome();
  }
  console.log(`${steps.length} steps, Verified, ${REPLAYS} of ${REPLAYS} replays did the same`);
  expect(steps.length).toBeGreaterThanOrEqual(LEAST_STEPS);
  if (!plant) return;
  const errorUnderPlaywright = await exportToPlaywright(project, file, env);
  await reset();
  expect(await errorUnderPlaywright()).toBeNull();
  await expectOutcome();
  await expectVerdictsUnderRobot(project, file, { reset, expectOutcome, plant, env });
  // The fault is still planted.
  expect(await errorUnderPlaywright()).toContain('Error');
}
