import { readdir } from 'node:fs/promises';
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
  await studio.window!.app!.evaluate(({ Menu }) => {
    const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu?.items ?? []);
    items.find(({ label }) => label === 'Show YAML')!.click();
  });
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
