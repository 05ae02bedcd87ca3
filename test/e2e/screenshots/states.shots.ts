// Pictures of every state of the Studio, to be looked at:
//   npx playwright test --project=screenshots
// They go to REINS_SHOTS_DIR, or else to test-results/shots.
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../fixtures/index.ts';
import { killableBrowser } from '../fixtures/killable-browser.ts';
import { ORDER_FORM } from '../fixtures/order-form.ts';
import { REPOSITORY } from '../fixtures/processes.ts';
import { deadAddress, writeProject } from '../fixtures/projects.ts';
import { addToCart, PASSWORD, signIn } from '../fixtures/shop.ts';
import { shoot } from './shoot.ts';

async function demoFlows() {
  const names = ['cart.yaml', 'purchase.yaml', 'search.yaml', 'sign-in.yaml'];
  const read = (name: string) =>
    readFile(join(REPOSITORY, 'resources/demo/scenarios', name), 'utf8');
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(name)])));
}

test('starting', async ({ studio, servePage }) => {
  await studio.launch();
  await shoot(studio, 'start');
  await studio.submitAddress(await deadAddress());
  await expect(studio.page.getByRole('alert')).toBeVisible();
  await shoot(studio, 'start-unreachable');
  await studio.submitAddress(`${await servePage('', new Promise(() => {}))}held`);
  await expect(studio.button('Cancel')).toBeEnabled();
  await shoot(studio, 'start-progress');
  await studio.button('Cancel').click();
  await studio.button('Open folder…').click();
  await shoot(studio, 'open-folder');
  await studio.button('Cancel').last().click();
  await studio.button('Open the demo').click();
  await expect(studio.button('Export')).toBeVisible();
  await shoot(studio, 'start-demo');
  await studio.showRuns();
  await expect(studio.page.getByText('No runs yet')).toBeVisible();
  await shoot(studio, 'runs-empty');
  await studio.window!.kill();
  await expect(studio.page.getByText('Not connected')).toBeVisible();
  await shoot(studio, 'disconnected');
});

test('recording', async ({ studio, folder }) => {
  const browser = await killableBrowser(folder);
  await studio.launch(['--demo'], browser.env);
  const { page, mirror } = studio;
  await expect(studio.button('Export')).toBeVisible();
  await studio.button('Record').click();
  await studio.isRecording();
  await mirror.shows('id: signin.submit');
  await shoot(studio, 'recording-empty');

  await signIn(mirror);
  await mirror.click('id: shop.sort');
  await expect(page.getByRole('option').first()).toBeVisible();
  await shoot(studio, 'select-list');
  await page.getByRole('option', { name: 'Price, low to high' }).click();
  await mirror.choose('id: shop.sort', 'Name');
  await mirror.click(addToCart('assam'));
  await mirror.shows('{ id: nav.cart.count, text: "1" }');
  await studio.button('Assert').click();
  await mirror.click('id: nav.cart');
  await expect(page.getByRole('menu')).toBeVisible();
  await shoot(studio, 'assert');
  await page.getByRole('menuitem').first().click();

  await studio.button('Pick').click();
  await mirror.click(addToCart('matcha'));
  await expect(page.getByRole('list', { name: 'Selectors' })).toContainText('matcha');
  await page.mouse.move(0, 0);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('list', { name: 'Selectors' })).toContainText('Add to cart');
  await shoot(studio, 'recording');
  await page.keyboard.press('Escape');

  await studio.button('Freeze').click();
  await studio.button('Mark missing and duplicate ids').click();
  await page.getByLabel('Try a selector').fill('role: heading');
  await expect(mirror.outline('match').first()).toBeVisible();
  await studio.button('Add step').click();
  await shoot(studio, 'frozen-ids');
  await page.keyboard.press('Escape');
  await studio.button('Mark missing and duplicate ids').click();
  await studio.button('Freeze').click();

  await browser.kill();
  await expect(studio.button('Reconnect')).toBeVisible();
  await shoot(studio, 'lost');
  await studio.button('Reconnect').click();
  await mirror.shows('{ id: nav.cart.count, text: "1" }');
  await studio.isRecording();

  await studio.button('Stop recording').click();
  await expect(studio.button('Replay')).toBeVisible();
  await shoot(studio, 'prompt-replay');
  await studio.button('Replay').click();
  await expect(studio.verified).toBeVisible();
  await studio.steps.nth(2).click({ button: 'right' });
  await shoot(studio, 'verified');
  await page.keyboard.press('Escape');
  await studio.button('Save').click();
  await shoot(studio, 'save');
  await page.keyboard.press('Escape');
  await studio.button('New recording').click();
  await expect(studio.button('Restore')).toBeVisible();
  await shoot(studio, 'start-draft');
});

test('a recording that does not verify', async ({ studio, servePage }) => {
  let id = 'save.first';
  await studio.launch();
  await studio.record(
    await servePage(
      () => `<body style="font: 24px sans-serif; margin: 60px"><h1>Notes</h1>
    <button data-testid="${id}" style="font: inherit">Save it</button>
    <script>console.log('ready'); console.warn('slow start'); throw new Error('no notes')</script>`,
    ),
  );
  await studio.mirror.click('label: Save it');
  await expect(studio.steps).toHaveCount(1);
  id = 'renamed';
  await studio.stopRecording();
  await studio.page.getByRole('tab', { name: 'Console' }).click();
  await studio.save('Save a note');
  await shoot(studio, 'alternatives');
});

test('editing and runs', async ({ studio, startShop, folder }) => {
  const project = await writeProject(
    folder,
    await startShop({ SHOP_DEFECTS: 'wrong-total' }),
    await demoFlows(),
  );
  const env = { ...studio.env, SHOP_PASSWORD: PASSWORD };
  await appendFile(join(project, 'reins.config.yaml'), '    run: { secrets: [SHOP_PASSWORD] }\n');
  const suite = await runCli(['run', '--url', await startShop()], { cwd: project, env });
  expect(suite.code, suite.output).toBe(0);
  await studio.launch([project]);
  const { page } = studio;
  await studio.openFlow('purchase.yaml');
  await shoot(studio, 'flow-closed');

  await studio.button('Run').click();
  await page.getByLabel('SHOP_PASSWORD').fill(PASSWORD);
  await shoot(studio, 'prompt-secrets');
  await studio.button('Continue').click();
  await expect(studio.playback).toHaveText(/Running step 7/);
  await shoot(studio, 'running');
  await expect(studio.playback).toHaveText('Failed at step 7');
  await studio.mirror.shows('id: cart.total');
  await shoot(studio, 'failed');

  await studio.button('Open the run').click();
  await expect(page.getByRole('img', { name: 'The screen after this step' })).toBeVisible();
  await shoot(studio, 'run-failed');
  await page.getByRole('list', { name: 'Steps of the run' }).locator('[data-row]').nth(4).click();
  await expect(page.locator('.tap-point')).toBeAttached();
  await page.getByRole('tab', { name: 'Console' }).click();
  await shoot(studio, 'run-tap');
  await page.getByRole('radio', { name: 'Flows' }).click();

  await studio.steps.nth(3).dblclick();
  await page.getByRole('tab', { name: 'Console' }).click();
  await shoot(studio, 'step-form');
  await studio.button('Cancel').click();

  await studio.button('Export').click();
  await page.getByRole('radio', { name: 'GitHub Actions' }).click();
  await expect(studio.button('Write to project')).toBeVisible();
  await shoot(studio, 'export');
  await page.keyboard.press('Escape');
  await studio.button('Commands').click();
  await shoot(studio, 'palette');
  await page.getByRole('option', { name: 'Edit target' }).click();
  await expect(studio.button('Save target')).toBeVisible();
  await shoot(studio, 'target');
  await page.keyboard.press('Escape');

  await studio.button('1280 × 720').click();
  await studio.menuItem('iPhone 15').click();
  await studio.mirror.shows('id: signin.submit');

  await page.getByRole('tab', { name: 'YAML' }).click();
  await page.locator('.cm-line').nth(4).click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n    - hover: ');
  await page.keyboard.type('{ id: sign');
  await expect(page.getByRole('option').first()).toBeVisible();
  await shoot(studio, 'yaml-phone');

  await page.keyboard.press('Escape');
  await page.keyboard.type(', lable: Sign in }');
  await page.getByRole('tab', { name: 'Steps' }).click();
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('lable');
  await shoot(studio, 'broken-yaml');

  await appendFile(
    join(project, 'scenarios', 'purchase.yaml'),
    '    - title: { contains: Order }\n',
  );
  await expect(studio.button('Keep mine')).toBeVisible();
  await shoot(studio, 'prompt-conflict');
});

test('pickers and tools', async ({ studio, servePage }) => {
  await studio.launch();
  await studio.record(await servePage(ORDER_FORM));
  const { mirror, page } = studio;
  await mirror.click('label: Delivery');
  await page.getByRole('dialog').getByLabel('Delivery').fill('2031-04-09');
  await shoot(studio, 'picker-date');
  await studio.button('Set').click();
  await mirror.click('label: Attach');
  await expect(page.getByLabel('File', { exact: true })).toBeVisible();
  await shoot(studio, 'prompt-file');
  await page.keyboard.press('Escape');
  await mirror.click('label: Terms');
  await mirror.shows('label: Agree');
  await shoot(studio, 'tabs');
  await mirror.click('label: Agree');
  await mirror.click('label: Order');
  await page.getByLabel('Answer', { exact: true }).fill('QA');
  await shoot(studio, 'prompt-dialog');
  await page.keyboard.press('Enter');
  await expect(studio.button(/^POST/)).toBeVisible();
  await studio.steps.first().click();
  await shoot(studio, 'suggestions');
  await studio.stopRecording();
  for (const [action, state] of [
    ['Turn the value into a data column…', 'data-column'],
    ['Extract a component…', 'extract-component'],
  ]) {
    await studio.stepAction(0, action);
    await shoot(studio, state);
    await page.keyboard.press('Escape');
  }
  await studio.button('Other ways to record').click();
  await studio.menuItem('Start signed in…').click();
  await shoot(studio, 'sign-in');
});

test('verifying', async ({ studio, servePage }) => {
  let outcome = 'Order placed';
  const page = () =>
    `<body style="font: 32px sans-serif"><button style="font: inherit" onclick="out.textContent = '${outcome}'">Order</button><h1 id=out></h1>`;
  await studio.launch();
  await studio.record(await servePage(page));
  await studio.mirror.click('label: Order');
  await studio.mirror.shows('role: heading');
  outcome = 'Out of stock';
  await studio.stopRecording();
  await shoot(studio, 'differs');
  await studio.page.getByRole('img', { name: 'The screen in the replay' }).click();
  await shoot(studio, 'differs-enlarged');
  await studio.page.keyboard.press('Escape');
  outcome = 'Order placed';
  await studio.button('Run').click();
  await expect(studio.button('Add 1 check')).toBeVisible();
  await shoot(studio, 'agreed-checks');
});
