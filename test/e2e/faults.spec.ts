import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from './fixtures/index.ts';
import { killableBrowser } from './fixtures/killable-browser.ts';
import { deadAddress, filesHolding, writeProject } from './fixtures/projects.ts';
import { addToCart, PASSWORD, signIn } from './fixtures/shop.ts';

const STACK_FRAME = /\bat .+:\d+:\d+|node_modules/;

test('an unreachable address is named in place, and can be corrected', async ({
  studio,
  startShop,
}) => {
  const address = await deadAddress();
  await studio.launch();
  await studio.submitAddress(address);

  const fault = studio.page.getByRole('region', { name: 'Start' }).getByRole('alert');
  await expect(fault).toContainText(new URL(address).host);
  await expect(fault).toContainText('Try:');
  await expect(fault).not.toContainText(STACK_FRAME);
  await expect(studio.page.getByLabel('Address of the app')).toHaveValue(address);

  await studio.record(await startShop());
  await studio.mirror.shows('id: signin.submit');
});

test('a missing browser is named with its remedy', async ({ studio, startShop, folder }) => {
  const missing = join(folder, 'no-such-browser');
  await studio.launch([], { REINS_BROWSER_PATH: missing });
  await studio.submitAddress(await startShop());

  const fault = studio.page.getByRole('region', { name: 'Start' }).getByRole('alert');
  await expect(fault).toContainText(missing);
  await expect(fault).toContainText('Try:');
  await expect(fault).not.toContainText(STACK_FRAME);
});

test('a broken file shows its line, cannot run, and is mended in the editor', async ({
  studio,
  folder,
}) => {
  const text =
    '- name: Typo\n  steps:\n    # Keep me.\n    - tap: { id: a }\n    - tpa: { id: b }\n';
  const project = await writeProject(folder, await deadAddress(), {
    'typo.yaml': text,
    'unclosed.yaml': '- name: Unclosed\n  steps:\n    - tap: { id: a\n',
  });
  await studio.launch([project]);
  const problems = studio.page.getByRole('list', { name: 'Problems' });

  await studio.openFlow('unclosed.yaml');
  await expect(problems).toContainText(/Line [34]:\d+/);
  await expect(problems).not.toContainText(STACK_FRAME);

  await studio.openFlow('typo.yaml');
  await expect(problems).toContainText(/Line 5:7.*tpa.*tap/);
  await expect(studio.button('Run')).toBeDisabled();
  await problems.getByRole('button').click();
  await expect(studio.page.getByLabel('YAML of the flow')).toBeFocused();
  await studio.page.keyboard.press('Shift+Home');
  await studio.page.keyboard.insertText('- tap: { id: b }');
  await expect(problems).toBeHidden();
  await studio.save();
  expect(await readFile(join(project, 'scenarios', 'typo.yaml'), 'utf8')).toBe(
    text.replace('tpa', 'tap'),
  );
});

test('a browser killed while recording is reconnected with every step', async ({
  studio,
  startShop,
  folder,
}) => {
  test.skip(process.platform === 'win32', 'The pid is noted by a shell script.');
  const browser = await killableBrowser(folder);
  await studio.launch([], browser.env);
  await studio.record(await startShop());
  await signIn(studio.mirror);
  await studio.mirror.type('id: shop.search', 'assam');
  await studio.mirror.shows('{ id: shop.search, value: assam }');

  await browser.kill();
  const fault = studio.mirror.pane.getByRole('alert');
  await expect(fault).toContainText(/browser/i);
  await expect(fault).not.toContainText(STACK_FRAME);
  await expect(studio.steps).toHaveText([/email/, /password/, /submit/, /shop\.search assam/]);

  await studio.button('Reconnect').click();
  await expect(fault).toBeHidden();
  await studio.mirror.shows('{ id: shop.search, value: assam }');
  await studio.isRecording();
  await studio.mirror.click(addToCart('assam'));
  await expect(studio.steps).toHaveCount(5);
  expect(await studio.stopRecording()).toBe('Passed');
});

test('a draft survives a killed Studio, and its password does not', async ({
  studio,
  startShop,
  folder,
}) => {
  await studio.launch();
  await studio.record(await startShop());
  await signIn(studio.mirror);
  await expect(studio.steps).toHaveCount(3);
  await studio.window!.kill();

  await studio.launch();
  await expect(studio.page.getByRole('region', { name: 'Unsaved drafts' })).toContainText(
    '3 steps',
  );
  await studio.button('Restore').click();
  await expect(studio.steps).toHaveText([/qa@example\.com/, /secrets\.PASSWORD/, /signin\.submit/]);

  await studio.button('Run').click();
  await studio.page.getByRole('dialog').getByLabel('PASSWORD').fill(PASSWORD);
  await studio.button('Continue').click();
  await expect(studio.playback).toHaveText('Passed');
  await studio.close();
  expect(await filesHolding(folder, PASSWORD)).toEqual([]);
});

test('a tab says when it is refused, and when its server is gone @browser-only', async ({
  studio,
}) => {
  await studio.launch();
  const { page } = studio;
  const address = page.url();
  await page.goto(address.replace(/token=.*/, 'token=mistyped'));
  await expect(page.getByRole('alert')).toContainText(/refused.*reins open --web/);

  await page.goto(address);
  await expect(page.getByLabel('Address of the app')).toBeVisible();
  await studio.window!.kill();
  await expect(page.getByRole('alert')).toContainText('connection to Reins was lost');
});

test('a start that hangs is cancelled without complaint', async ({ studio, servePage }) => {
  await studio.launch();
  await studio.submitAddress(`${await servePage('', new Promise(() => {}))}held`);
  await expect(studio.page.getByRole('status')).toContainText('/held');
  await studio.button('Cancel').click();
  await expect(studio.button('Record')).toBeEnabled();
  await expect(studio.page.getByRole('alert')).toHaveCount(0);
});
