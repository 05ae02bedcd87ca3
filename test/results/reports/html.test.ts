import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect as playwrightExpect } from '@playwright/test';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { writeWhole } from '../../../core/base/files.ts';
import { planApproval } from '../../../core/results/reports/approval.ts';
import { serve } from '../../fixtures/http.ts';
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

const choose = (page, name) => page.locator('nav a', { hasText: name }).click();
const pick = (page, name) => page.getByRole('radio', { name }).click();
const openTab = (page, name) => page.getByRole('tab', { name }).click();
const stepsOf = (page) => page.locator('.moments [data-row]');
const screenOf = (page) => page.locator('main > div .picture');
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
    await expect(page.locator('.source')).toHaveText('flow.yaml:10');
    await expect(page.locator('.moment-title')).toContainText('assert text { id: total }');
    await expect(page.getByRole('tabpanel')).toContainText('to equal "$9", but it is "$8"');
    await expect(page.locator('main')).toContainText('From the shelf to the total.');
    await expect(page.locator('.moments [aria-current=true]')).toContainText(/but it is.*\d m?s/);
    await expect(page.getByRole('tabpanel').locator('code')).toContainText('equals: $9');
    await page.getByRole('tab', { name: 'Preconditions' }).click();
    await expect(page.getByRole('tabpanel')).toContainText('clock: 2031-04-09T07:05:00Z');
    await page.getByRole('tab', { name: 'Step' }).click();
    const unreached = page.locator('.step[data-status="not run"]');
    await expect(unreached).toHaveText('tap { id: pay }');
    await expect(unreached.getByRole('img', { name: 'not run' })).toBeVisible();
    await hasLoaded(screenOf(page).locator('img'));
    await expect(screenOf(page).locator('[data-outline=failed]')).toBeVisible();

    await openTab(page, 'YAML');
    await expect(page.getByRole('tabpanel')).toContainText('- name: Buy a tea');
    await openTab(page, 'Files');
    await expect(page.getByRole('link', { name: 'network.json' })).toHaveAttribute(
      'href',
      '00-buy-a-tea/network.json',
    );
    await choose(page, 'Has a title');
    await expect(stepsOf(page)).toContainText(['title { equals: Shop }', 'visual']);
  });

  test("puts the app's requests between the steps, and all of them and the console in tabs", async () => {
    const { page } = await browser.open(run.directory);
    await expect(page.locator('.moments')).toContainText('/cart');
    const lines = await page.locator('.moments button').allTextContents();
    const [launch, tap, cart, check] = ['GET/', 'tap { id: add }', 'POST/cart', 'assert'].map(
      (text) => lines.findIndex((line) => line.includes(text)),
    );
    expect([launch, tap]).toEqual([0, 1]);
    expect(tap < cart && cart < check).toBe(true);
    await expect(page.locator('.moments')).not.toContainText('/track');

    await page.locator('.moments .request', { hasText: '/cart' }).click();
    await expect(page.locator('.exchange[open]')).toContainText(/tea=1.*<img src=/s);
    await expect(page.locator('.exchange').last()).toContainText(`${web.otherSite}track`);
    await openTab(page, 'Console');
    await expect(page.locator('.message[data-level=error]')).toContainText(AWKWARD_START);
  });

  test.skipIf(NO_FFMPEG)(
    'a step seeks the video, which stays paused and shows the touch',
    async () => {
      const { page } = await browser.open(run.directory);
      const [{ steps, video_anchor_s }] = run.manifest.scenarios;
      await pick(page, 'Video');
      const video = page.locator('video');
      await expect(video).toHaveJSProperty('videoWidth', 1280);
      for (const index of [3, 0]) {
        await stepsOf(page).nth(index).click();
        await expect
          .poll(() => video.evaluate(({ currentTime }) => currentTime))
          .toBeCloseTo(
            Math.max(0, steps[index].started_at - video_anchor_s - (index === 0 ? 0.2 : 0)),
            2,
          );
      }
      await expect(page.locator('video + .outlines .tap-point')).toHaveCount(1);
      await expect(video).toHaveJSProperty('paused', true);
    },
  );

  test('a picture opens at full size, and the arrow keys cross scenarios', async () => {
    const { page } = await browser.open(run.directory);
    await screenOf(page).click();
    const [picture, caption] = [page.locator('dialog img'), page.locator('dialog p')];
    await expect(picture).toHaveJSProperty('width', 1280);
    for (const [key, shown] of [
      ['ArrowRight', 'Looks right · before'],
      ['ArrowLeft', 'Buy a tea · after: assert'],
      ['ArrowLeft', 'Buy a tea · before: assert'],
    ]) {
      await page.keyboard.press(key);
      await expect(caption).toContainText(shown);
      await expect(page.locator('h2')).toHaveText(shown.split(' · ')[0]);
    }
    await page.keyboard.press('Escape');
    await expect(picture).toBeHidden();
  });

  test("hovering the tree outlines that element on the step's picture", async () => {
    const { page } = await browser.open(run.directory);
    await openTab(page, 'Elements');
    await page.locator('.elements li', { hasText: '#add' }).hover();
    const outline = page.locator('[data-outline=listed]');
    const middle = await outline.evaluate((rect) => {
      const box = rect.getBoundingClientRect();
      const image = rect.closest('.picture').querySelector('img').getBoundingClientRect();
      const scale = 1280 / image.width;
      return [box.x + box.width / 2 - image.x, box.y + box.height / 2 - image.y].map(
        (length) => Math.round((length * scale) / 10) * 10,
      );
    });
    expect(middle).toEqual([240, 120]);
    await page.locator('h2').hover();
    await expect(outline).toBeHidden();
  });

  test('a visual check has five views, its percentage, and a command in place of a button', async () => {
    const { page } = await browser.open(run.directory);
    await choose(page, 'Looks right');
    const visual = page.locator('.difference');
    const [diff, actual] = [
      visual.getByAltText('Difference'),
      visual.locator('.layers > *').last(),
    ];
    const views = ['Side by side', 'Swipe', 'Onion', 'Blend'];
    await expect(visual.locator('.badge')).toHaveText(/^\d\.\d+% differs$/);
    await expect(visual.getByRole('radio')).toHaveText([...views, 'Diff']);
    await expect(diff).toBeVisible();
    for (const layer of await visual.locator('img').all()) await hasLoaded(layer);
    await pick(page, 'Swipe');
    await expect(diff).toBeHidden();
    await visual.getByRole('slider').fill('25');
    await expect(actual.getByAltText('This run')).toBeVisible();
    await expect(actual).toHaveCSS('clip-path', 'inset(0px 0px 0px 25%)');
    await pick(page, 'Onion');
    await expect(actual).toHaveCSS('opacity', '0.25');
    await pick(page, 'Blend');
    await expect(actual).toHaveCSS('mix-blend-mode', 'difference');
    await pick(page, 'Diff');
    await expect(visual.locator('img')).toHaveAttribute('alt', 'Difference');
    await expect(visual.locator('code')).toHaveText(
      `reins approve ${run.manifest.runId} --scenario 01-looks-right`,
    );

    await diff.click();
    const enlarged = page.getByRole('dialog', { name: 'Visual difference' });
    await expect(enlarged.getByAltText('Difference')).toHaveJSProperty('width', 1280);
    await enlarged.getByRole('radio', { name: 'Baseline' }).click();
    await enlarged.getByAltText('Baseline').click();
    await expect(enlarged).toBeHidden();

    await choose(page, 'Is new');
    await expect(visual.locator('.badge')).toHaveText('No baseline');
    await hasLoaded(visual.locator('img'));
    await choose(page, 'Has a title');
    await stepsOf(page).filter({ hasText: 'visual' }).click();
    await expect(visual.getByRole('radio')).toHaveText(views);
    await expect(visual.locator('.approval')).toHaveCount(0);
  });

  test('shows the failures where scripts are forbidden', async () => {
    const { page } = await browser.open(run.directory, { javaScriptEnabled: false });
    await expect(page.getByText('flow.yaml:10').first()).toBeVisible();
    await expect(page.locator('h1')).toHaveText('FAIL flow.yaml: 1 passed, 3 failed');
    await page.getByRole('link', { name: 'The screen when it failed' }).first().click();
    await hasLoaded(page.locator('img'));
  });
});

test('lists the worst first with their reasons, filters them, and keeps each attempt', async () => {
  const { directory } = await storeRun(EVERY_STATUS, shop(), { plan: { retries: 1 } });
  const { page } = await browser.open(directory);
  const names = page.locator('nav a > b');
  await expect(names).toHaveText([
    'fails',
    'disappoints',
    'flaky',
    'quarantined',
    'passes',
    'skipped',
  ]);
  await expect(page.locator('nav a').nth(1)).toContainText('but it is "Pay"');
  await pick(page, 'failed 2');
  await expect(names).toHaveText(['fails', 'disappoints']);
  await pick(page, 'all 6');
  await page.getByRole('searchbox').fill('#SMOKE');
  await expect(names).toHaveText(['passes']);
  await page.getByRole('searchbox').clear();

  await choose(page, 'disappoints');
  await page.keyboard.press('ArrowDown');
  await expect(page.locator('h2')).toHaveText('flaky');
  await expect(page.locator('.fault')).toBeVisible();
  await pick(page, 'Attempt 2');
  await expect(page.locator('.fault')).toBeHidden();
  await page.reload();
  await expect(page.locator('h2')).toHaveText('flaky');
});

test('lists phases, groups and decisions, and opens on the failure and not on the cleanup', async () => {
  const yaml = `
- name: t
  setup: [press: A]
  steps:
    - if: { condition: { exists: { id: pay } }, then: [press: B] }
    - { press: C, name: third }
  expect: [exists: { id: gone }]
  cleanup: [{ on: always, steps: [tap: { id: gone }] }]`;
  const { directory, manifest } = await storeRun(yaml);
  const { page } = await browser.open(directory);
  const current = page.locator('.moments [aria-current=true]');
  await expect(page.locator('.moments .eyebrow')).toHaveText([
    'Setup',
    'Steps',
    'Expectations',
    'Cleanup',
  ]);
  await expect(current).toContainText('expect exists { id: gone }');
  await expect(stepsOf(page).nth(1)).toContainText(manifest.scenarios[0].steps[1].decision);
  await expect(stepsOf(page).nth(2)).toBeHidden();
  await stepsOf(page).filter({ hasText: 'third' }).click();
  await page.keyboard.press('ArrowUp');
  await expect(current).toContainText('press B');
  await expect(current).toBeFocused();
});

test('offers approval only for the attempt that the command reads', async () => {
  const yaml = '- { name: t, steps: [], expect: [visual: { baseline: a.png }] }';
  const { directory } = await storeRun(yaml, shop(), { plan: { retries: 1 } });
  const { page } = await browser.open(directory);
  await expect(page.locator('.approval code')).toHaveText([/--scenario 00-t-retry1$/]);
  await pick(page, 'Attempt 1');
  await expect(page.locator('.difference')).toContainText('No baseline');
  await expect(page.locator('.approval')).toHaveCount(0);
});

test('a matrix has a grid, whose cells lead to their scenarios', async () => {
  const yaml = '- { name: t, steps: [tap: { label: Pay }] }';
  const { page } = await browser.open((await storeRun(yaml, shop(), twoEngines())).directory);
  await expect(page.locator('header th')).toHaveText(['Scenario', 'chromium', 'firefox', 't']);
  await expect(page.locator('h2')).toHaveText('t [firefox]');
  await page.locator('header').getByRole('link', { name: 'passed' }).click();
  await expect(page.locator('h2')).toHaveText('t [chromium]');
});

test('markup in names and pages stays text', async () => {
  const { directory } = await awkwardRun();
  const { page } = await browser.open(directory);
  for (const place of ['h2', '.remarks', 'nav b >> nth=0', '.step >> nth=0'])
    await expect(page.locator(place)).toContainText(AWKWARD_START);
  for (const tab of ['Step', 'Elements']) {
    await openTab(page, tab);
    await expect(page.getByRole('tabpanel')).toContainText('<img src=x onerror=alert(1)></script>');
  }
  await choose(page, 'later');
  await expect(page.locator('.warning')).toContainText(AWKWARD_START);
  await expect(page.locator('[onerror]')).toHaveCount(0);

  const { page: plain } = await browser.open(directory, { javaScriptEnabled: false });
  await expect(plain.locator('li b').first()).toContainText(AWKWARD_START);
  await expect(plain.locator('[onerror]')).toHaveCount(0);
});

test("works in a CI server's sandbox, which has no storage", async () => {
  const { directory } = await storeRun('- { name: t, steps: [press: A] }', shop(), {
    keep: 'none',
  });
  const url = await serve((_, response) => {
    const headers = {
      'content-type': 'text/html',
      'content-security-policy': 'sandbox allow-scripts',
    };
    response.writeHead(200, headers).end(readFileSync(join(directory, 'report.html')));
  });
  const { page } = await browser.open(undefined, {}, url);
  await page.goto(url);
  await expect(stepsOf(page)).toContainText(['press A']);
});

test('scenarios that do not fit in the page load from beside it', async () => {
  const yaml = ['one', 'two'].map(
    (name) => `- { name: ${name}, description: a${'<'.repeat(200_000)}, steps: [] }`,
  );
  const { directory } = await storeRun(yaml.join('\n'));
  expect(readdirSync(join(directory, 'report-data'))).toEqual(['1.js']);
  const { page } = await browser.open(directory);
  await choose(page, 'two');
  await expect(page.locator('h2')).toHaveText('two');
});
