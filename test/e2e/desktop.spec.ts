import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress, writeProject } from './fixtures/projects.ts';

const FLOW = { 'save.yaml': '- name: Save\n  steps:\n    - tap: { label: Save }\n' };

test('the native menu runs commands, and panes keep their size through a restart', async ({
  studio,
  folder,
  host,
}) => {
  test.skip(host !== 'electron', 'A browser has no menu, and keeps sizes for one address only.');
  const project = await writeProject(folder, await deadAddress(), FLOW);
  await studio.launch([project]);
  await studio.openFlow('save.yaml');
  await chooseInMenu(studio, 'Show YAML', false);
  await expect(studio.page.getByLabel('YAML of the flow')).toBeVisible();

  const divider = () => studio.page.getByRole('separator', { name: 'Resize the flow' });
  const before = await divider().getAttribute('aria-valuenow');
  await divider().press('ArrowRight');
  await expect(divider()).not.toHaveAttribute('aria-valuenow', before!);
  const { x } = (await divider().boundingBox())!;
  await studio.launch([project]);
  await studio.openFlow('save.yaml');
  expect((await divider().boundingBox())!.x).toBeCloseTo(x, 0);
});

/** macOS hands the menu each shortcut that the page has not taken. */
async function pressAsOnMac(studio, keys, label) {
  await studio.page.keyboard.press(keys);
  await chooseInMenu(studio, label, true);
}

function chooseInMenu(studio, label, triggeredByAccelerator, windowUrl = 'file:') {
  return studio.window.app.evaluate(
    ({ BrowserWindow, Menu }, [label, event, url]) => {
      const items = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu?.items ?? []);
      const window = BrowserWindow.getAllWindows().find(({ webContents }) =>
        webContents.getURL().startsWith(url),
      );
      items.find((item) => item.label === label).click(event, window, window.webContents);
      // The test's next key takes another way to the page, and could overtake the command.
      return window.webContents.executeJavaScript('0');
    },
    [label, { triggeredByAccelerator }, windowUrl],
  );
}

test('a shortcut that belongs to a text area, a dialog or another window does not reach the flow', async ({
  studio,
  folder,
  host,
  servePage,
}) => {
  test.skip(host !== 'electron', 'A browser has no menu.');
  await studio.launch([await writeProject(folder, await deadAddress(), FLOW)]);
  await studio.openFlow('save.yaml');
  const { page } = studio;
  await studio.stepAction(0, /^Duplicate step/);
  await expect(studio.steps).toHaveCount(2);

  await studio.stepAction(0, /^Edit step/);
  const text = page.getByLabel('Step as YAML');
  const before = await text.inputValue();
  await text.press('x');
  await chooseInMenu(studio, 'Undo', true);
  await expect(text).toHaveValue(before);
  await text.press('Escape');

  await chooseInMenu(studio, 'Rename scenario…', false);
  await page.getByRole('dialog').getByRole('button').first().focus();
  await pressAsOnMac(studio, 'ControlOrMeta+z', 'Undo');
  await pressAsOnMac(studio, 'ControlOrMeta+2', 'Show YAML');
  await page.keyboard.press('Escape');

  const url = await servePage('<textarea></textarea>');
  const opened = studio.window.app.waitForEvent('window');
  await studio.window.app.evaluate(
    ({ BrowserWindow }, url) => new BrowserWindow().loadURL(url),
    url,
  );
  const field = (await opened).getByRole('textbox');
  await field.press('x');
  await chooseInMenu(studio, 'Show YAML', true, url);
  await chooseInMenu(studio, 'Undo', true, url);
  await expect(field).toHaveValue('');

  // Commands arrive in order, so this one shows that the others have had their turn.
  await chooseInMenu(studio, 'Command palette…', true);
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(studio.steps).toHaveCount(2);
});

test("started from the desktop, it finds the programs of the user's shell", async ({
  studio,
  folder,
  host,
}) => {
  test.skip(host !== 'electron' || process.platform === 'win32', 'Others inherit the PATH.');
  await writeFile(
    join(folder, '.bash_profile'),
    'echo "Welcome"; read answer; export PATH=/opt/tools:/usr/bin:/bin ANDROID_HOME="/opt/my sdk"',
  );
  const env = { SHELL: '/bin/bash', HOME: folder, TERM: undefined, ANDROID_HOME: undefined };
  await studio.launch([], { ...env, PATH: '/usr/bin:/bin:/opt/own' });
  expect(
    await studio.window.app.evaluate(() => [process.env.PATH, process.env.ANDROID_HOME]),
  ).toEqual(['/opt/own:/opt/tools:/usr/bin:/bin', '/opt/my sdk']);

  await writeFile(join(folder, '.bash_profile'), 'sleep 600');
  await studio.launch([], { ...env, PATH: '/usr/bin:/bin' });
  expect(await studio.window.app.evaluate(() => process.env.PATH)).toBe('/usr/bin:/bin');
});

test('a run folder opens on its run, with the tap drawn on its target and the log', async ({
  studio,
  folder,
  servePage,
}) => {
  const url = await servePage(
    `<button style="position: fixed; left: 600px; top: 160px; width: 80px; height: 40px" onclick="console.log('saved it')">Save</button>`,
  );
  const project = await writeProject(folder, url, FLOW);
  expect((await runCli(['run'], { cwd: project, env: studio.env })).code).toBe(0);
  const runs = await readdir(join(project, 'runs'), { withFileTypes: true });
  await studio.launch([join(project, 'runs', runs.find((entry) => entry.isDirectory())!.name)]);

  const { page } = studio;
  const picture = (await page
    .getByRole('img', { name: 'The screen before this step' })
    .boundingBox())!;
  const tap = await page
    .locator('.tap-point')
    .evaluate((point) => point.getBoundingClientRect().toJSON());
  expect((tap.x - picture.x) / picture.width).toBeCloseTo(640 / 1280);
  expect((tap.y - picture.y) / picture.height).toBeCloseTo(180 / 720);
  await page.getByRole('tab', { name: 'Console' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('saved it');
});
