import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright';
import { PNG } from 'pngjs';
import { findBrowser } from '../../core/drivers/web/find-browser.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

const PAGE = `<body style="margin: 0; font: 30px sans-serif">
  <button data-testid=paint onclick="document.body.style.background = 'blue'">Paint</button>
  <p data-testid=total style="position: absolute; margin: 0; left: 320px; top: 200px; width: 128px">$8</p>`;

const FLOW = `- name: Paint
  steps:
    - { sleep: { seconds: 0.5, reason: filming }, capture: [video] }
    - tap: { id: paint }
    - sleep: { seconds: 1, reason: filming }
    - assert: [exists: { id: total }]
  expect:
    - exists: { id: paint }
    - text: { sel: { id: total }, equals: $9 }
    - golden: { path: cart.json }
`;

const frame = [0, 0, 1, 1];
const GOLDEN = {
  total: { identifier: 'total', label: '$9', traits: ['staticText'], value: null, frame },
  gift: { identifier: 'gift', label: 'Gift', traits: ['button'], value: null, frame },
};

/** Only a Simulator writes an app trace, so one is added to the stored run. */
async function addTrace(run) {
  const manifest = JSON.parse(await readFile(join(run, 'manifest.json'), 'utf8'));
  const [{ sid, artifacts, started_at }] = manifest.scenarios;
  const name = `${sid}/appTrace.json`;
  const begin = new Date((started_at + 1.5) * 1000).toISOString();
  artifacts.push({ name, kind: 'appTrace', provider: 'simctl' });
  await writeFile(join(run, name), JSON.stringify([{ name: '<b>pay', begin, durationMs: 1200 }]));
  await writeFile(join(run, 'manifest.json'), JSON.stringify(manifest));
  return manifest.scenarios[0];
}

async function colourOf(video) {
  const { data, width, height } = PNG.sync.read(await video.screenshot());
  const [red, , blue] = data.subarray(4 * (width * (height >> 2) - (width >> 3)));
  return blue > 200 && (red > 200 ? 'white' : 'blue');
}

async function expectEvidence(page, { steps, video_anchor_s }, host) {
  const rows = page.locator('.moments [data-row]');
  const look = async (name) => {
    const folder = process.env.REINS_SHOTS_DIR;
    if (folder) await page.screenshot({ path: join(folder, `${host}-${name}.png`) });
  };
  await expect(page.locator('.moments .eyebrow')).toHaveText([
    'Requests as the app opened',
    'Steps',
    'Expectations',
  ]);

  const outline = page.locator('.picture [data-outline=failed]');
  await expect(outline).toBeVisible();
  const [box, screen] = [await outline.boundingBox(), await page.locator('.picture').boundingBox()];
  expect((box.x - screen.x) / screen.width).toBeCloseTo(320 / 1280, 2);
  expect(box.width / screen.width).toBeCloseTo(128 / 1280, 2);
  const bar = page.locator('.time-axis [data-status=failed][data-current=true]');
  await expect(bar).toHaveAttribute('title', /^expect text/);
  const lastStep = await page.locator('.time-axis [title^=assert]').boundingBox();
  expect((await bar.boundingBox()).x).toBeGreaterThanOrEqual(lastStep.x);
  await look('expect');
  await rows.filter({ hasText: 'exists { id: paint }' }).click();
  await expect(outline).toBeHidden();

  await rows.filter({ hasText: 'golden' }).click();
  await expect(page.locator('.difference')).toContainText(/cart\.json.*\$9.*\$8/s);
  await page.getByRole('tab', { name: 'App trace' }).click();
  await look('golden');
  await expect(page.getByRole('list', { name: 'Intervals' })).toHaveText(/<b>pay.*1\.2 s.*1\.50 s/);

  await page.getByRole('radio', { name: 'Video' }).click();
  const video = page.locator('video');
  const time = () => video.evaluate(({ currentTime }) => currentTime);
  await expect(video).toHaveJSProperty('videoWidth', 1280);
  for (const [index, lead, colour] of [
    [3, 0, 'blue'],
    [1, 0.2, 'white'],
  ]) {
    await rows.nth(index).click();
    await expect.poll(time).toBeCloseTo(steps[index].started_at - lead - video_anchor_s, 2);
    await expect.poll(() => colourOf(video)).toBe(colour);
    await look(`video-${index}`);
  }
  await video.press('Space');
  await expect.poll(time).toBeGreaterThan(steps[3].started_at - video_anchor_s);
  await expect(page.locator('.time-axis b')).toBeAttached();
}

test('the Studio and the report show a video, an app trace, a golden and a failed expectation', async ({
  studio,
  servePage,
  folder,
}) => {
  test.skip(Boolean(process.env.REINS_TEST_NO_FFMPEG), process.env.REINS_TEST_NO_FFMPEG);
  const cwd = await writeProject(folder, await servePage(PAGE), { 'paint.yaml': FLOW });
  const golden = join(cwd, 'scenarios', 'goldens', 'cart.json');
  await mkdir(join(golden, '..'));
  await writeFile(golden, JSON.stringify(GOLDEN));
  expect(await runCli(['run'], { cwd })).toMatchObject({ code: 1 });
  const [runId] = await readdir(join(cwd, 'runs'));
  const record = await addTrace(join(cwd, 'runs', runId));
  await rm(join(cwd, '.reins'), { recursive: true });
  expect(await runCli(['report', runId], { cwd })).toMatchObject({ code: 0 });

  await using browser = await chromium.launch({
    executablePath: await findBrowser(),
    args: ['--disable-background-networking'],
  });
  const report = await browser.newPage();
  await report.goto(pathToFileURL(join(cwd, 'runs', runId, 'report.html')).href);
  await expectEvidence(report, record, 'report');

  await studio.launch([cwd]);
  await studio.showRuns();
  await expectEvidence(studio.page, record, 'studio');
  await studio.page.locator('.moments [data-row]', { hasText: 'golden' }).click();
  await studio.page.getByRole('radio', { name: 'Golden' }).click();
  await studio.button('Approve').click();
  await expect(studio.page.getByText(/^Saved as .*cart\.json/)).toBeVisible();
  expect(JSON.parse(await readFile(golden, 'utf8')).total.label).toBe('$8');
});

test('a visual difference enlarges, up to its own size', async ({ studio, servePage, folder }) => {
  let html = '<h1>Assam</h1>';
  const flow =
    '- name: Look\n  steps:\n    - assert: [visual: { baseline: home.png }]\n      timeout: 0\n';
  const cwd = await writeProject(folder, await servePage(() => html), { 'look.yaml': flow });
  await runCli(['run'], { cwd });
  expect(await runCli(['approve'], { cwd })).toMatchObject({ code: 0 });
  html = '<h1>Sencha</h1>';
  expect(await runCli(['run'], { cwd })).toMatchObject({ code: 1 });
  await studio.launch([cwd]);
  await studio.window.resize(1200, 800);
  await studio.showRuns();
  const { page } = studio;
  const enlarged = page.getByRole('dialog', { name: 'Visual difference' });
  const widthOf = async (name) => (await enlarged.getByAltText(name).boundingBox()).width;

  await page.getByAltText('This run').click();
  await expect.poll(() => widthOf('This run')).toBeGreaterThan(1100);
  expect(await widthOf('This run')).toBeLessThan(1200);
  await enlarged.getByRole('button', { name: '100%' }).click();
  await enlarged.getByRole('radio', { name: 'Swipe' }).click();
  await enlarged.getByRole('slider').fill('5');
  expect([await widthOf('Baseline'), await widthOf('This run')]).toEqual([1280, 1280]);
  await expect(enlarged.locator('.layers > *').last()).toHaveCSS('clip-path', /5%/);
  await expectAccessible(page, 'enlarged');
  await page.keyboard.press('Escape');
  await expect(enlarged).toBeHidden();

  await studio.button('Enlarge').press('Enter');
  await expect(enlarged.getByAltText('Difference')).toBeVisible();
  await enlarged.getByRole('button', { name: 'Close' }).click();
  await expect(studio.button('Enlarge')).toBeFocused();
});
