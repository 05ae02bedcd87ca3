// Long runs, cut into tenths. Processor time is counted, so that a busy machine changes little.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../../e2e/fixtures/processes.ts';
import { Studio } from '../../e2e/fixtures/studio.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { servePage, tableOf } from './apps.ts';
import { cpuSecondsOf, median, megabytesOf, treeOf } from './whole-process.ts';

const SCENARIOS = 2000;
const STEPS = 1000;
const MINUTES = Number(process.env.MINUTES ?? 30);
/** What the end may cost, as a multiple of the start. */
const FLAT = 1.25;

/** Samples the processes under this one at every hundredth, and compares the second tenth with the last. */
function gauge(total) {
  const samples = [];
  return {
    note(done) {
      if (done % (total / 100) !== 0) return;
      const pids = treeOf(process.pid).slice(1);
      samples.push({ megabytes: megabytesOf(pids), seconds: cpuSecondsOf(pids) });
    },
    judge(unit) {
      const tenths = Array.from({ length: 10 }, (_, at) => {
        const part = samples.slice(at * 10, at * 10 + 10);
        const costs = part.slice(1).map(({ seconds }, before) => seconds - part[before].seconds);
        return {
          megabytes: Math.round(median(part.map(({ megabytes }) => megabytes))),
          [unit]: Math.round((median(costs) * 1000) / (total / 100)),
        };
      });
      console.table(tenths);
      for (const key of ['megabytes', unit])
        expect.soft(tenths[9][key] / tenths[1][key], key).toBeLessThan(FLAT);
    },
  };
}

test('2,000 scenarios in one run', async () => {
  using app = await servePage(tableOf(100));
  const scenario = {
    name: 'Choose',
    data: Array.from({ length: SCENARIOS }, (_, at) => ({ at })),
    steps: [{ fill: { into: { id: 'note' }, text: '${row.at}' } }, { tap: { id: 'choose.3' } }],
    expect: [{ text: { sel: { id: 'chosen' }, equals: '3' } }],
  };
  const cwd = tempFolder({
    'reins.config.yaml': `targets: { app: { platform: web, app: { url: "${app.url}" } } }`,
    'scenarios/a.yaml': JSON.stringify([scenario]),
  });
  const child = spawn(process.execPath, [CLI, 'run', '--workers', '2', '--keep', 'failures'], {
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [exited, meter] = [once(child, 'close'), gauge(SCENARIOS)];
  let done = 0;
  for await (const line of createInterface(child.stdout))
    if (line.includes('Choose')) meter.note(++done);
  expect([done, (await exited)[0]]).toEqual([SCENARIOS, 0]);
  meter.judge('ms a scenario');
});

test('1,000 steps in one recording', async () => {
  using app = await servePage(
    '<button data-testid="left" style="width: 600px; height: 600px" onclick="value++">Left</button><button data-testid="right" style="width: 600px; height: 600px" onclick="value++">Right</button>',
  );
  const studio = new Studio('electron', tempFolder({}));
  onTestFinished(() => studio.close());
  await studio.launch();
  await studio.record(app.url);
  const { page, mirror } = studio;
  const places = [await mirror.locate({ x: 300, y: 300 }), await mirror.locate({ x: 900, y: 300 })];
  const [began, meter] = [performance.now(), gauge(STEPS)];
  for (let step = 1; step <= STEPS; step++) {
    const { x, y } = places[step % 2];
    await page.mouse.click(x, y);
    await page.waitForFunction(
      (last) => [...document.querySelectorAll('.step .number')].at(-1)?.textContent === last,
      String(step),
      {
        polling: 100,
      },
    );
    await delay(Math.max(began + (MINUTES * 60_000 * step) / STEPS - performance.now(), 0));
    meter.note(step);
  }
  console.log(`${((performance.now() - began) / 60_000).toFixed(1)} minutes`);
  meter.judge('ms a step');
});
