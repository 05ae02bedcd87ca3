// The real window, while it records. Times are taken inside it, from the event to the paint.
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Studio } from '../../e2e/fixtures/studio.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { PASSWORD, startGitea } from '../../soak/gitea.ts';
import { servePage, tableOf } from './apps.ts';
import { cpuSecondsOf, median, percentile, treeOf } from './whole-process.ts';

const WATCH_SECONDS = 10;
/** A person's pace, which also lets the last input finish. */
const PAUSE_MS = 300;
const PRESS_MS = 70;

async function launched() {
  const studio = new Studio('electron', tempFolder({}));
  onTestFinished(() => studio.close());
  await studio.launch();
  return studio;
}

async function recording(page) {
  const [app, studio] = [await servePage(page), await launched()];
  onTestFinished(app[Symbol.dispose]);
  await studio.record(app.url);
  await studio.page.evaluate(() => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    const probe = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const seen = (window.seen = { paints: [], outlines: [] });
    CanvasRenderingContext2D.prototype.drawImage = function (bitmap, ...place) {
      drawImage.call(this, bitmap, ...place);
      if (seen.pointerdown) probe.drawImage(bitmap, 0, 0);
      seen.paints.push({
        at: performance.now(),
        isDark: probe.getImageData(0, 0, 1, 1).data[0] < 128,
      });
    };
    for (const type of ['pointerdown', 'pointermove'])
      addEventListener(type, ({ timeStamp }) => (seen[type] = timeStamp), true);
    new MutationObserver((changes) => {
      const nodes = changes.flatMap(({ target, addedNodes }) => [target, ...addedNodes]);
      if (nodes.some((node) => node.matches?.('[data-outline]')))
        seen.outlines.push(performance.now());
    }).observe(document, { subtree: true, childList: true, attributeFilter: ['style'] });
  });
  return studio;
}

function report(measure, value, unit) {
  console.log(`${measure}: ${value.toFixed(1)} ${unit}`);
  return expect(value);
}

test('the Studio starts', async () => {
  const seconds = [];
  for (let round = 0; round < 5; round++) {
    const began = performance.now();
    const studio = await launched();
    await studio.page.getByLabel('Address of the app').fill('localhost');
    seconds.push((performance.now() - began) / 1000);
    await studio.close();
  }
  report('Start to a usable window, median', median(seconds), 's').toBeLessThan(3);
});

test('a press changes the pixels, and a still page costs little', async () => {
  const { page, mirror } = await recording(
    `<button style="position: fixed; inset: 0; border: 0; background: white" onmousedown="this.style.background = this.style.background === 'white' ? 'black' : 'white'">Switch</button>`,
  );
  const times = [];
  for (let round = 0; round < 21; round++) {
    const { x, y } = await mirror.locate({ x: 200 + round * 40, y: 200 });
    await page.mouse.move(x, y);
    await delay(PAUSE_MS);
    await page.mouse.click(x, y);
    const time = await page.waitForFunction(
      (isDark) => {
        const { paints, pointerdown } = window.seen;
        return (
          paints.find((paint) => paint.at > pointerdown && paint.isDark === isDark)?.at -
          pointerdown
        );
      },
      round % 2 === 0,
    );
    times.push(await time.jsonValue());
  }
  await delay(3000);
  const started = treeOf(process.pid).slice(1);
  const before = cpuSecondsOf(started);
  await delay(WATCH_SECONDS * 1000);
  const share = ((cpuSecondsOf(started) - before) / WATCH_SECONDS) * 100;
  const [latency, idle] = [
    report('Press to changed pixels, median', median(times), 'ms'),
    report('A still page', share, '% of a core'),
  ];
  latency.toBeLessThan(50);
  idle.toBeLessThan(2);
});

test('a step appears soon after its input on Gitea', async () => {
  await using gitea = await startGitea(tempFolder({}));
  const studio = await launched();
  await studio.record(`${gitea.url}user/login?redirect_to=/tester/shop/issues/new`);
  const { page, mirror } = studio;
  await mirror.type('css: "#user_name"', 'tester');
  await mirror.type('css: "#password"', `${PASSWORD}\n`);
  await mirror.shows('css: "#issue_title"');
  await page.evaluate(() => {
    const seen = (window.seen = {});
    const count = () => document.querySelectorAll('[data-row]').length;
    addEventListener(
      'pointerup',
      ({ timeStamp }) => Object.assign(seen, { timeStamp, rows: count(), after: 0 }),
      true,
    );
    new MutationObserver(() => {
      if (count() > seen.rows) seen.after ||= performance.now() - seen.timeStamp;
    }).observe(document, { subtree: true, childList: true });
  });
  const targets = [
    '{ css: .combo-markdown-editor .item, text: Preview }',
    '{ css: .combo-markdown-editor .item, text: Write }',
    'css: "#issue_title"',
  ];
  const times = [];
  for (let round = 0; round < 21; round++) {
    await mirror.hover(targets[round % targets.length]);
    await delay(PAUSE_MS);
    await page.mouse.down();
    await delay(PRESS_MS);
    await page.mouse.up();
    times.push(await (await page.waitForFunction(() => window.seen.after)).jsonValue());
    await delay(PAUSE_MS);
  }
  console.log(`The slowest: ${Math.max(...times).toFixed(1)} ms`);
  report('Release to a new step, median', median(times), 'ms').toBeLessThan(150);
});

test('an animated page is fluent', async () => {
  const { page } = await recording(
    '<style>@keyframes slide { to { left: 900px } }</style><p style="position: fixed; left: 0; padding: 150px; background: teal; animation: slide 2s linear infinite">',
  );
  await page.evaluate(() => (window.seen.paints.length = 0));
  await delay(WATCH_SECONDS * 1000);
  const frames = await page.evaluate(() => window.seen.paints.length);
  report('An animated page', frames / WATCH_SECONDS, 'frames/s').toBeGreaterThanOrEqual(24);
});

test('the outline follows the pointer among 10,000 elements', async () => {
  const studio = await recording(tableOf(10_000));
  const { page, mirror } = studio;
  await studio.button('Pick').click();
  await delay(3000);
  const times = [];
  for (let round = 0; round < 40; round++) {
    const { x, y } = await mirror.locate({ x: 90, y: 120 + (round % 10) * 55 });
    await page.mouse.move(x, y);
    const time = await page.waitForFunction(() => {
      const { outlines, pointermove } = window.seen;
      return outlines.find((at) => at > pointermove) - pointermove;
    });
    times.push(await time.jsonValue());
    await delay(PAUSE_MS / 3);
  }
  report('Pointer to outline, p95', percentile(times, 0.95), 'ms').toBeLessThan(50);
});
