import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect as playwrightExpect } from '@playwright/test';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { writeWhole } from '../../../core/base/files.ts';
import { planApproval } from '../../../core/results/reports/approval.ts';
import { runCli } from '../../hosts/cli/cli.ts';
import { useWeb } from '../../fixtures/web.ts';
import { useBrowser } from './browser.ts';
import {
  AWKWARD,
  AWKWARD_START,
  awkwardRun,
  EVERY_STATUS,
  shop,
  storeRun,
  twoEngines,
} from './runs.ts';

const expect = playwrightExpect.configure({ timeout: 20_000 });
const NO_FFMPEG = Boolean(process.env.REINS_TEST_NO_FFMPEG);
const web = useWeb();
const browser = useBrowser();

/** Vitest empties style sheets, so the report that is read is the one that the built CLI writes. */
async function rebuilt(running) {
  const run = await running;
  expect((await runCli(['report', run.directory], { cwd: run.root })).code).toBe(0);
  return run;
}

const choose = (page, name) => page.locator('.rows a', { hasText: name }).click();
const show = (page, name) => page.locator(`main [data-show=${name}]:visible`).click();
const hasLoaded = (picture) => expect(picture).not.toHaveJSProperty('naturalWidth', 0);

describe('the report of a real run', () => {
  const LOOKS = `- { name: Looks right, steps: [], expect: [visual: { baseline: shop.png }] }`;
  const SUITE = `
- name: Buy a tea
  description: From the shelf to the total.
  preconditions: { clock: "2031-04-09T07:05:00Z" }
  network: { filter: { domains: [127.0.0.1] } }
  steps:
    - { tap: { id: add }, capture: [video] }
    - { wait: { until: { request: { path: /cart } } } }
    - { wait: { for: { id: sent } } }
    - { assert: [text: { sel: { id: total }, equals: $9 }], timeout: 0.3 }
    - tap: { id: pay }
- { name: Looks right, steps: [{ assert: [visual: { baseline: shop.png }], timeout: 0 }] }
- { name: Is new, steps: [{ assert: [visual: { baseline: new.png }], timeout: 0 }] }
- { name: Has a title, steps: [], expect: [title: { equals: Shop }, visual: { baseline: shop.png, threshold: 50 }] }`;
  const shopPage = (colour) => ({
    '/': `<title>Shop</title><link rel=icon href=data:,><h1 style="background: ${colour}">Teas</h1>
      <button data-testid=add style="position: absolute; left: 200px; top: 100px; width: 80px; height: 40px">Add</button>
      <p data-testid=total>$8</p>
      <script>document.querySelector('button').onclick = async () => {
        console.error(${JSON.stringify(AWKWARD).replaceAll('<', '\\x3c')});
        await fetch('/cart', { method: 'POST', body: 'tea=1' }).then((reply) => reply.text());
        await fetch('${web.otherSite}track', { mode: 'no-cors' }).then((reply) => reply.text());
        document.body.insertAdjacentHTML('beforeend', '<i data-testid=sent>Sent</i>');
      }</script>`,
    '/cart': `<img src="${web.url}pixel">`,
    '/track': '',
  });
  // A report's links must survive these characters.
  const root = join(mkdtempSync(join(tmpdir(), 'reins test ')), 'tea #1');
  let run;

  beforeAll(async () => {
    mkdirSync(root);
    const first = await storeRun(LOOKS, web.serve(shopPage('white')), { root });
    const { copies } = await planApproval({
      ...first,
      kind: 'visual',
      scenarios: first.manifest.scenarios,
    });
    for (const { file, content } of copies) await writeWhole(file, content);
    run = await storeRun(SUITE, web.serve(shopPage('gold')), {
      root,
      timeout: 20,
      plan: { description: 'The shop, end to end', touchMarkers: true },
    });
    await rebuilt(run);
  }, 120_000);
  afterAll(() => rmSync(join(root, '..'), { recursive: true }));

  test('opens on the failure: where, why, the screen, and what came before and after', async () => {
    const { page } = await browser.open(run.directory);
    for (const fact of [
      'FAIL',
      'flow.yaml',
      run.manifest.runId,
      'playwright',
      'The shop, end to end',
    ])
      await expect(page.locator('header')).toContainText(fact);
    await expect(page.locator('.failure')).toContainText('flow.yaml:10 assert text { id: total }');
    await expect(page.locator('.failure')).toContainText('to equal "$9", but it is "$8"');
    await expect(page.locator('main')).toContainText('From the shelf to the total.');
    await expect(page.locator('[data-pane=steps]')).toContainText('clock: 2031-04-09T07:05:00Z');
    await expect(page.locator('.step[aria-current=true]')).toContainText(
      /\d m?s.*equals: \$9.*but it is/,
    );
    await expect(page.locator('.unreached')).toHaveText('tap { id: pay }');
    await expect(page.locator('.unreached').getByRole('img', { name: 'skipped' })).toBeVisible();
    await hasLoaded(page.locator('a.screen:visible img'));
    await expect(page.locator('a.screen:visible .missed')).toBeVisible();

    await show(page, 'yaml');
    await expect(page.locator('[data-pane=yaml]')).toContainText('- name: Buy a tea');
    await choose(page, 'Has a title');
    await expect(page.locator('button.step')).toContainText(['title { equals: Shop }', 'visual']);
  });

  test("puts the app's requests between the steps, and all of them and the console in tabs", async () => {
    const { page } = await browser.open(run.directory);
    const lines = await page.locator('.steps > *').allInnerTexts();
    const [launch, tap, cart, check] = ['GET /', 'tap { id: add }', 'POST /cart', 'assert'].map(
      (text) => lines.findIndex((line) => line.includes(text)),
    );
    expect([launch, tap]).toEqual([0, 1]);
    expect(tap < cart && cart < check).toBe(true);
    await expect(page.locator('.steps')).not.toContainText('/track');

    await page.locator('.steps .request', { hasText: '/cart' }).click();
    await expect(page.locator('.exchange[open]')).toContainText(/tea=1.*<img src=/s);
    await expect(page.locator('.exchange summary').last()).toContainText(`${web.otherSite}track`);
    await show(page, 'log');
    await expect(page.locator('.log [data-status=failed]')).toContainText(AWKWARD_START);
  });

  test.skipIf(NO_FFMPEG)(
    'a step seeks the video, which stays paused and shows the touch',
    async () => {
      const { page } = await browser.open(run.directory);
      const [{ steps, video_anchor_s }] = run.manifest.scenarios;
      await show(page, 'video');
      const video = page.locator('video');
      await expect(video).toHaveJSProperty('videoWidth', 1280);
      for (const index of [3, 0]) {
        await page.locator('button.step').nth(index).click();
        await expect
          .poll(() => video.evaluate(({ currentTime }) => currentTime))
          .toBeCloseTo(steps[index].started_at - video_anchor_s, 2);
      }
      await expect(page.locator('[data-pane=video] .touch')).toBeVisible();
      await expect(video).toHaveJSProperty('paused', true);
    },
  );

  test('a picture opens at full size, and the arrow keys cross scenarios', async () => {
    const { page } = await browser.open(run.directory);
    await page.locator('a.screen:visible').click();
    const [picture, caption] = [page.locator('dialog img'), page.locator('dialog p')];
    await expect(picture).toHaveJSProperty('width', 1280);
    for (const [key, shown] of [
      ['ArrowRight', 'Looks right · before'],
      ['ArrowLeft', 'Buy a tea · after: assert'],
      ['ArrowLeft', 'Buy a tea · before: assert'],
    ]) {
      await page.keyboard.press(key);
      await expect(caption).toContainText(shown);
    }
    await page.keyboard.press('Escape');
    await expect(picture).toBeHidden();
  });

  test("hovering the tree outlines that element on the step's picture", async () => {
    const { page } = await browser.open(run.directory);
    await page.locator('.tree:visible div', { hasText: '#add' }).hover();
    const outline = page.locator('a.screen:visible .hovered');
    const middle = await outline.evaluate((rect) => {
      const box = rect.getBoundingClientRect();
      const image = rect.closest('a').querySelector('img').getBoundingClientRect();
      const scale = 1280 / image.width;
      return [box.x + box.width / 2 - image.x, box.y + box.height / 2 - image.y].map(
        (length) => Math.round((length * scale) / 10) * 10,
      );
    });
    expect(middle).toEqual([240, 120]);
    await page.locator('h2').hover();
    await expect(outline).toBeHidden();
  });

  test('a visual check has four views, its percentage, and a command in place of a button', async () => {
    const { page } = await browser.open(run.directory);
    await choose(page, 'Looks right');
    const visual = page.locator('.visual');
    await expect(visual.locator('.count')).toHaveText(/^\d\.\d+% differs$/);
    await expect(visual.getByRole('button')).toHaveText(['Swipe', 'Onion', 'Blend', 'Diff']);
    await expect(visual.locator('.diff')).toBeVisible();
    for (const layer of await visual.locator('img').all()) await hasLoaded(layer);
    await show(page, 'swipe');
    await expect(visual.locator('.diff')).toBeHidden();
    await visual.getByRole('slider').fill('25');
    await expect(visual.locator('.actual')).toHaveCSS('clip-path', 'inset(0px 0px 0px 25%)');
    await show(page, 'onion');
    await expect(visual.locator('.actual')).toHaveCSS('opacity', '0.25');
    await show(page, 'blend');
    await expect(visual.locator('.actual')).toHaveCSS('mix-blend-mode', 'difference');
    await expect(visual.locator('code')).toHaveText(
      `reins approve ${run.manifest.runId} --scenario 01-looks-right`,
    );

    await choose(page, 'Is new');
    await expect(visual.locator('.count')).toHaveText('No baseline');
    await hasLoaded(visual.locator('img'));
    await choose(page, 'Has a title');
    await expect(visual.getByRole('button')).toHaveText(['Swipe', 'Onion', 'Blend']);
    await expect(visual.locator('.approval')).toHaveCount(0);
  });

  test('shows the first failure where scripts are forbidden', async () => {
    const { page } = await browser.open(run.directory, { javaScriptEnabled: false });
    await expect(page.getByText('flow.yaml:10').first()).toBeVisible();
  });
});

test('lists the worst first with their reasons, filters them, and keeps each attempt', async () => {
  const { directory } = await rebuilt(storeRun(EVERY_STATUS, shop(), { plan: { retries: 1 } }));
  const { page } = await browser.open(directory);
  const names = page.locator('.rows a:visible > b');
  await expect(names).toHaveText([
    'fails',
    'disappoints',
    'flaky',
    'quarantined',
    'passes',
    'skipped',
  ]);
  await expect(page.locator('.rows a').nth(1)).toContainText('but it is "Pay"');
  await page.locator('[data-filter=failed]').click();
  await expect(names).toHaveText(['fails', 'disappoints']);
  await page.locator('[data-filter=all]').click();
  await page.getByRole('searchbox').fill('#SMOKE');
  await expect(names).toHaveText(['passes']);
  await page.getByRole('searchbox').clear();

  await choose(page, 'flaky');
  await expect(page.locator('.failure')).toBeVisible();
  await page.getByRole('button', { name: 'Attempt 2' }).click();
  await expect(page.locator('.failure')).toBeHidden();
  await page.reload();
  await expect(page.locator('h2')).toHaveText('flaky');
});

test('offers approval only for the attempt that the command reads', async () => {
  const yaml = '- { name: t, steps: [], expect: [visual: { baseline: a.png }] }';
  const { directory } = await rebuilt(storeRun(yaml, shop(), { plan: { retries: 1 } }));
  const { page } = await browser.open(directory);
  await expect(page.locator('.approval code')).toHaveText([/--scenario 00-t-retry1$/]);
});

test('a matrix has a grid, whose cells lead to their scenarios', async () => {
  const { directory } = await rebuilt(
    storeRun('- { name: t, steps: [tap: { label: Pay }] }', shop(), twoEngines()),
  );
  const { page } = await browser.open(directory);
  await expect(page.locator('.matrix th')).toHaveText(['Scenario', 'chromium', 'firefox', 't']);
  await expect(page.locator('h2')).toHaveText('t [firefox]');
  await page.locator('.matrix').getByRole('link', { name: 'passed' }).click();
  await expect(page.locator('h2')).toHaveText('t [chromium]');
});

test('markup in names and pages stays text', async () => {
  const { page } = await browser.open((await rebuilt(awkwardRun())).directory);
  for (const place of ['h2', '.description', '.rows b >> nth=0', '.step >> nth=0'])
    await expect(page.locator(place)).toContainText(AWKWARD_START);
  for (const place of ['.failure', '.tree:visible'])
    await expect(page.locator(place)).toContainText('<img src=x onerror=alert(1)></script>');
  await choose(page, 'later');
  await expect(page.locator('.warning')).toContainText(AWKWARD_START);
  await expect(page.locator('[onerror]')).toHaveCount(0);
});

test('scenarios that do not fit in the page load from beside it', async () => {
  const yaml = ['one', 'two'].map(
    (name) => `- { name: ${name}, description: a${' "'.repeat(160_000)}, steps: [] }`,
  );
  const { directory } = await rebuilt(storeRun(yaml.join('\n')));
  expect(readdirSync(join(directory, 'report-data'))).toEqual(['1.js']);
  const { page } = await browser.open(directory);
  await choose(page, 'two');
  await expect(page.locator('h2')).toHaveText('two');
});
