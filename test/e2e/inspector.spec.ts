import { expect, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';
import type { Studio } from './fixtures/studio.ts';

const EMPTY_FLOW = { 'look.yaml': '- name: Look\n  steps: []\n' };

const selection = (studio: Studio) => studio.page.getByRole('region', { name: 'Selected element' });

test('picking shows selectors and never reaches the app', async ({ studio, servePage }) => {
  await studio.launch();
  await studio.record(
    await servePage(`
      <nav aria-label="Tools" id="tools"><button data-testid="launch">Launch</button> <button>Abort</button></nav>
      <button data-testid="report" onclick="this.textContent = 'Events: ' + seen" style="margin-top: 200px">Report</button>
      <script>
        let seen = 0;
        for (const type of ['mouseover', 'mousedown', 'click', 'contextmenu', 'focusin']) tools.addEventListener(type, () => seen++);
        addEventListener('keydown', () => seen++);
      </script>`),
  );
  const { mirror, page } = studio;
  const name = selection(studio).getByRole('heading', { level: 2 });

  await studio.button('Pick').click();
  await mirror.click('id: launch');
  await expect(page.getByRole('status', { name: 'Element under the pointer' })).toHaveText(
    /button Launch \d+ × \d+/,
  );
  await expect(selection(studio).getByRole('listitem').first()).toContainText(
    /\{ id: launch \}.*stable/,
  );
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('Launch');

  await page.keyboard.press('ArrowDown');
  await expect(name).toHaveText('button Abort');
  await expect(selection(studio)).toContainText('give it the id');
  await page.keyboard.press('ArrowLeft');
  await expect(name).toHaveText('navigation Tools');
  await page.keyboard.press('Escape');
  await expect(studio.button('Pick')).toHaveAttribute('aria-pressed', 'false');

  const { x, y } = await mirror.locate('label: Abort');
  await page.keyboard.down('Alt');
  await page.mouse.click(x, y);
  await page.keyboard.up('Alt');
  await expect(name).toHaveText('button Abort');

  await mirror.click('id: report');
  await mirror.shows('{ id: report, label: "Events: 0" }');
  await expect(studio.steps).toHaveText([/tap report/]);
});

/** Where the mirror has painted pure red, in the window's pixels. */
function paintedRed(canvas: HTMLCanvasElement) {
  const { width, height } = canvas;
  const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height);
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (data[at * 4] < 200 || data[at * 4 + 1] > 80) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + 1), Math.max(bottom, y + 1)];
  }
  const box = canvas.getBoundingClientRect();
  const [across, down] = [box.width / width, box.height / height];
  return {
    x: box.x + left * across,
    y: box.y + top * down,
    width: (right - left) * across,
    height: (bottom - top) * down,
  };
}

test('outlines and clicks are true to the picture, scaled down and on a phone', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage(`
    <div role="button" data-testid="spot" aria-label="Spot" onclick="this.ariaLabel = 'Hit at ' + innerWidth"
      style="position: fixed; right: 30px; bottom: 50px; width: 24px; height: 16px; background: red"></div>`);
  await studio.launch([await writeProject(folder, url, EMPTY_FLOW)]);
  await studio.window!.resize(1100, 700);
  await studio.openFlow('look.yaml');
  await studio.openApp();
  const { mirror, page } = studio;

  async function checkAt(width: number) {
    await expect
      .poll(async () => (await mirror.canvas.boundingBox())!.width)
      .toBeLessThan(width * 0.8);
    await page.getByLabel('Try a selector').fill('id: spot');
    const largestGap = async () => {
      const painted = await mirror.canvas.evaluate(paintedRed);
      const outline = (await mirror.outline('match').boundingBox())!;
      return Math.max(
        ...Object.entries(painted).map(([key, value]) => Math.abs(outline[key] - value)),
      );
    };
    await expect.poll(largestGap).toBeLessThan(1.5);
    const red = await mirror.canvas.evaluate(paintedRed);
    await page.mouse.click(red.x + red.width / 2, red.y + red.height / 2);
    await mirror.shows(`label: Hit at ${width}`);
  }

  await checkAt(1280);
  await studio.button('1280 × 720').click();
  await studio.menuItem('iPhone 15').click();
  await mirror.shows('label: Spot');
  await checkAt(393);
});

test('a frozen screen keeps a toast that the app has since removed', async ({
  studio,
  servePage,
  folder,
}) => {
  const held = Promise.withResolvers<void>();
  const url = await servePage(
    `
    <p id="toast"><button data-testid="undo">Undo</button></p>
    <script>fetch('/held').finally(() => { toast.remove(); console.log('removed'); });</script>`,
    held.promise,
  );
  await studio.launch([await writeProject(folder, url, EMPTY_FLOW)]);
  await studio.openFlow('look.yaml');
  await studio.openApp();
  const { mirror, page } = studio;
  await mirror.shows('id: undo');
  await page.keyboard.press('ControlOrMeta+Shift+F');
  await expect(studio.button('Freeze')).toHaveAttribute('aria-pressed', 'true');

  held.resolve();
  await page.getByRole('tab', { name: 'Console' }).click();
  await expect(page.getByRole('list', { name: 'Messages' })).toContainText('removed');
  await mirror.click('id: undo');
  await expect(selection(studio)).toContainText('{ id: undo }');

  await studio.button('Freeze').click();
  await mirror.shows('id: undo', 0);
  await expect(selection(studio)).toContainText('no longer on the screen');
});

test('the tree is searched and walked, ids are marked, and a step lights up its element', async ({
  studio,
  servePage,
  folder,
}) => {
  const rows = Array.from({ length: 2000 }, (_, at) => `<li>Row ${at}</li>`).join('');
  const url = await servePage(`
    <button data-testid="twin">Left</button> <button data-testid="twin">Right</button> <button>Nameless</button>
    <ul aria-label="Rows">${rows}</ul>`);
  const flow = '- name: Look\n  steps:\n    - tap: { label: Right }\n    - tap: { label: Left }\n';
  await studio.launch([await writeProject(folder, url, { 'look.yaml': flow })]);
  await studio.openFlow('look.yaml');
  await studio.openApp();
  const { mirror, page } = studio;
  const nodes = page.getByRole('treeitem');

  await nodes.filter({ hasText: 'Left' }).hover();
  await expect(studio.steps.and(page.locator('[data-lit=true]'))).toHaveText([/Left/]);
  await studio.steps.first().hover();
  await expect(nodes.and(page.locator('[data-lit=true]'))).toHaveText([/Right/]);
  await expect(mirror.outline('lit')).toHaveCount(1);
  expect(await nodes.count()).toBeLessThan(100);

  await page.getByLabel('Search elements').fill('row 1999');
  await nodes.filter({ hasText: 'Row 1999' }).click();
  await page.getByLabel('Search elements').fill('');
  await expect(page.getByRole('treeitem', { selected: true })).toBeInViewport();
  await page.getByRole('tree').press('ArrowLeft');
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('Rows');

  await studio.button('Mark missing and duplicate ids').click();
  await expect(mirror.outline('missing')).toHaveCount(1);
  await expect(mirror.outline('duplicate')).toHaveCount(2);

  await page.getByLabel('Try a selector').fill('lable: Left');
  await expect(page.getByRole('complementary')).toContainText(/lable.*label/);
});

test('a covered element is reached by cycling, and says what covers it', async ({
  studio,
  servePage,
}) => {
  await studio.launch();
  await studio.record(
    await servePage(`
    <button data-testid="buy" style="width: 200px; height: 80px">Buy</button>
    <div data-testid="veil" style="position: fixed; inset: 0; background: #0003"></div>`),
  );
  await studio.button('Pick').click();
  await studio.mirror.click('id: buy');
  await expect(selection(studio)).toContainText('{ id: veil }');
  await studio.page.keyboard.press('Space');
  await expect(selection(studio)).toContainText(/\{ id: buy \}.*covered.*veil/);

  await studio.button('Add step').click();
  await studio.menuItem('Is enabled').click();
  await expect(studio.steps).toHaveText([/assert enabled buy/]);
});
