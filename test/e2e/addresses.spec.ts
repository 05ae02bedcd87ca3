import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress, writeProject } from './fixtures/projects.ts';

const FLOWS = `- name: Brew
  steps:
    - tap: { label: Brew }
    - assert: [exists: { label: Brew }]
- name: Pour
  steps:
    - tap: { label: Pour }
      timeout: 0
`;

test('a reload stays in place, and Back and Forward walk the pages @browser', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage('<button>Brew</button>');
  const cwd = await writeProject(folder, url, { 'tea.yaml': FLOWS });
  expect(await runCli(['run'], { cwd })).toMatchObject({ code: 1 });
  const [runId] = await readdir(join(cwd, 'runs'));
  await studio.launch([join(cwd, 'runs', runId)]);
  const { page } = studio;
  const radio = (name) => page.getByRole('radio', { name, exact: true });
  const run = page.getByRole('region', { name: 'Run', exact: true });
  const series = page.getByRole('region', { name: 'Scenario', exact: true });
  const step = page.locator('.moments [aria-current=true]');
  const walk = (by) => page.evaluate((count) => history.go(count), by);
  const goTo = (address) => page.evaluate((wanted) => location.assign(wanted), address);

  await expect(run.getByRole('heading', { level: 2 })).toHaveText('Pour');
  await studio.button('2 of 2').click();
  await studio.menuItem(/Brew/).click();
  await page.locator('.moments [data-row]', { hasText: 'assert' }).click();
  await page.reload();
  await expect(step).toContainText('assert');
  await page.locator('.moments [data-row]', { hasText: 'tap' }).click();
  await radio('Inspect').click();
  await page.reload();
  await expect(radio('Inspect')).toBeChecked();
  await expect(run.getByRole('heading', { level: 2 }).first()).toHaveText('Brew');
  const address = page.url();

  await radio('Flaky').click();
  await page.getByRole('navigation', { name: 'Scenarios' }).getByText('Pour').click();
  await page.reload();
  await expect(series).toContainText('Pour');
  await walk(-1);
  await expect(page.getByRole('region', { name: 'All scenarios' })).toBeVisible();
  await walk(-2);
  await expect(step).toContainText('tap');
  await walk(-1);
  await expect(run.getByRole('heading', { level: 2 })).toHaveText('Pour');
  await walk(4);
  await expect(series).toContainText('Pour');

  await radio('Flows').click();
  await studio.openFlow('tea.yaml');
  await page.keyboard.press('ControlOrMeta+2');
  await page.reload();
  await expect(page.getByRole('textbox', { name: 'YAML of the flow' })).toContainText('Brew');

  await goTo(address.replace(/run=[^&]*/, 'run=gone'));
  await expect(page.getByRole('alert')).toHaveText("That run is not in this project's history.");
  await goTo(address.replace(/scenario=[^&]*/, 'scenario=<b>'));
  await expect(page.getByText('This run has no scenario <b>')).toBeVisible();
  // A scenario that passed has nothing to repair.
  await goTo(address.replace(/view=.*/, 'view=repair&step=99'));
  await expect(radio('Steps')).toBeChecked();
  await expect(step).toBeVisible();
});

test('--port serves the Studio there, and a second one is refused @browser-only', async ({
  studio,
}) => {
  const { port } = new URL(await deadAddress());
  await studio.launch(['--port', port]);
  expect(new URL(studio.page.url()).port).toBe(port);
  const second = await runCli(['open', '--no-launch', '--port', port], { env: studio.env });
  expect(second).toMatchObject({ code: 2, stdout: '' });
  expect(second.stderr).toMatch(new RegExp(`^Port ${port} is in use.*another --port`, 's'));
});
