// The lab's states, on the demo with its switches.
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../fixtures/index.ts';
import { REPOSITORY } from '../fixtures/processes.ts';
import { writeProject } from '../fixtures/projects.ts';
import { shoot } from './shoot.ts';

async function demoIn(folder) {
  const project = join(folder, 'demo-shop');
  const filter = (source) => !/[/\\](runs|\.reins)$/.test(source);
  await cp(join(REPOSITORY, 'resources', 'demo'), project, { recursive: true, filter });
  const run = (SHOP_DEFECTS, ...args) =>
    runCli(['run', '--timeout', '2', ...args], { cwd: project, env: { SHOP_DEFECTS } });
  return { project, run };
}

test('stability', async ({ studio, folder }) => {
  await studio.launch([(await demoIn(folder)).project], { SHOP_DEFECTS: 'brittle' });
  await studio.openFlow('brittle.yaml');
  await studio.button('Check stability').click();
  await shoot(studio, 'check-start');
  await studio.button('Start the check').click();
  await expect(studio.page.getByRole('status', { name: 'Lab' })).toContainText('fresh 2');
  await shoot(studio, 'check-running');
  await expect(studio.page.getByRole('status', { name: 'Result' })).toBeVisible({
    timeout: 180_000,
  });
  await shoot(studio, 'check-matrix');
  await studio.page.keyboard.press('Escape');
  await shoot(studio, 'check-badges');
});

test('findings and writes', async ({ studio, servePage, folder }) => {
  const url = await servePage(`<style>@media (width < 800px) { a { display: none } }</style>
    <a href="#cart">Cart</a><p id="note"></p>
    <button onclick="fetch('/orders', { method: 'POST' }).then(({ ok }) => ok && (note.textContent = 'Ordered'))">Order</button>`);
  const flow = '- name: Order\n  steps:\n    - tap: { label: Cart }\n    - tap: { label: Order }\n';
  await studio.launch([await writeProject(folder, url, { 'order.yaml': flow })]);
  await studio.openFlow('order.yaml');
  await studio.button('Check stability').click();
  for (const name of ['Fresh sessions', 'Another locale and date', 'A slow CPU and network'])
    await studio.page.getByLabel(name).uncheck();
  await studio.button('Start the check').click();
  await expect(studio.button('Add the check')).toBeVisible({ timeout: 180_000 });
  await shoot(studio, 'check-findings');
  await studio.button('Add the check').click();
  await expect(studio.page.getByText('Out of date')).toBeVisible();
  await shoot(studio, 'check-stale');
});

test('repair and flakes', async ({ studio, folder }) => {
  const { project, run } = await demoIn(folder);
  await run('');
  await run('popup', 'scenarios/cart.yaml', '--repeat', '5');
  await run('redesign', 'scenarios/purchase.yaml');
  await studio.launch([project]);
  const { page } = studio;
  await studio.showRuns();
  await expect(page.getByRole('img', { name: 'The screen after this step' })).toBeVisible();
  await shoot(studio, 'run-axis');
  await page.getByRole('radio', { name: 'Inspect' }).click();
  await page.getByRole('treeitem', { name: /button Log in/ }).click();
  await shoot(studio, 'time-travel');
  await page.getByRole('radio', { name: 'Repair' }).click();
  await expect(page.getByRole('img', { name: 'When it passed' })).toBeVisible();
  await shoot(studio, 'repair');

  await page.getByRole('radio', { name: 'Flaky' }).click();
  await expect(page.getByRole('table')).toBeVisible();
  await shoot(studio, 'flaky-all');
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /Change the cart/ })
    .click();
  await expect(page.getByRole('region', { name: 'Cause' })).toBeVisible();
  await shoot(studio, 'flaky-cause');
  await studio.button('Compare two runs').click();
  await expect(page.getByRole('img', { name: /^The other/ })).toBeVisible();
  await shoot(studio, 'comparison');
});
