import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress, writeProject } from './fixtures/projects.ts';

const SIGN_IN = `- name: Sign in
  steps:
    - fill: { into: { id: signin.password }, text: "\${secrets.SHOP_KEY}" }
`;

test('export copies the YAML, and writes a workflow that names its secrets', async ({
  studio,
  folder,
}) => {
  const project = await writeProject(folder, await deadAddress(), { 'sign-in.yaml': SIGN_IN });
  await studio.launch([project]);
  await studio.openFlow('sign-in.yaml');
  const { page } = studio;

  await studio.button('Export').click();
  await studio.button('Copy').click();
  await page.getByRole('radio', { name: 'GitHub Actions' }).click();
  await expect(page.getByRole('group', { name: 'Secrets it needs' })).toContainText('SHOP_KEY');
  await studio.button('Write to project').click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('Wrote');
  const figure = page.getByRole('figure');
  const written = await readFile(
    join(project, (await figure.locator('figcaption').textContent())!),
    'utf8',
  );
  expect(written).toBe(await figure.locator('pre').textContent());
  expect(written).toContain('${{ secrets.SHOP_KEY }}');

  await page.getByRole('radio', { name: 'GitLab CI' }).click();
  await expect(figure).toContainText('.gitlab-ci.yml');
  await page.getByRole('radio', { name: 'GitHub Actions' }).click();
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('already has');
  await expect(studio.button('Write to project')).toBeDisabled();

  await page.keyboard.press('Escape');
  await studio.button('Add a step').click();
  await page.getByLabel('Step as YAML').press('ControlOrMeta+V');
  await expect(page.getByLabel('Step as YAML')).toHaveValue(SIGN_IN);
});

test('a target is added from the palette, and the start screen takes its address', async ({
  studio,
  folder,
}) => {
  const project = await writeProject(folder, await deadAddress(), {});
  const staging = await deadAddress();
  await studio.launch([project]);
  const { page } = studio;
  await expect(studio.button('Export')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('combobox').fill('add target');
  await page.keyboard.press('Enter');
  const form = page.getByRole('dialog', { name: 'Add a target' });
  await form.getByLabel('Name').fill('web');
  await form.getByLabel('Address').fill(staging);
  await studio.button('Save target').click();
  await expect(form.getByRole('alert')).toContainText('already a target called "web"');
  await form.getByLabel('Name').fill('staging');
  await studio.button('Save target').click();

  await expect(page.getByLabel('Address of the app')).toHaveValue(staging);
  expect(await readFile(join(project, 'reins.config.yaml'), 'utf8')).toMatch(/web:[^]*staging:/);
});

test('a run opens on its failing scenario, and keeps its reason once its folder is gone', async ({
  studio,
  folder,
  servePage,
}) => {
  const scenario = (name: string, label: string) =>
    `- name: ${name}\n  steps:\n    - tap: { label: ${label} }\n      timeout: 1\n`;
  const project = await writeProject(folder, await servePage('<button>Save</button>'), {
    'both.yaml': scenario('Works', 'Save') + scenario('Breaks', 'Safe'),
  });
  expect(
    (await runCli(['run', 'scenarios/both.yaml'], { cwd: project, env: studio.env })).code,
  ).toBe(1);
  await rm(join(project, 'runs'), { recursive: true });

  await studio.launch([project]);
  const runs = await studio.showRuns();
  const { page } = studio;
  const run = page.getByRole('region', { name: 'Run', exact: true });
  await expect(run.getByRole('heading')).toHaveText('Breaks');
  await expect(run.getByRole('tabpanel')).toContainText('button "Save"');
  await expect(run).toContainText('No picture');
  await expect(run).toContainText('scenarios/both.yaml:7');

  await expect(runs).toHaveCount(1);
  await page.getByRole('radio', { name: 'Passed' }).click();
  await expect(runs).toHaveCount(0);

  await page.getByRole('radio', { name: 'Flows' }).click();
  await studio.openFlow('both.yaml');
  await studio.button('1 of 2').click();
  await studio.menuItem('Breaks').click();
  await expect(studio.steps).toHaveText([/Safe/]);
});
