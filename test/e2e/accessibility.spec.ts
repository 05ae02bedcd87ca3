import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

const FLOW = `- name: Sign in
  steps:
    # The second step fails.
    - fill: { into: { id: signin.email }, text: qa@example.com }
    - tap: { id: signin.sumbit }
      timeout: 0.5
  expect:
    - url: { contains: /shop }
`;

test('axe finds nothing serious on any page, light or dark', async ({
  studio,
  startShop,
  folder,
}) => {
  await studio.launch([await writeProject(folder, await startShop(), { 'sign-in.yaml': FLOW })]);
  const { page, mirror } = studio;
  await expect(studio.button('Export')).toBeVisible();
  await expectAccessible(page, 'start');

  await studio.openFlow('sign-in.yaml');
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 2');
  await studio.button('Assert').click();
  await mirror.click('id: signin.submit');
  await expect(page.getByRole('menu')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Selectors' })).toBeVisible();
  await expectAccessible(page, 'failed step, inspector and menu');
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'YAML' }).click();
  await expectAccessible(page, 'editor');

  await expect(studio.playback).toHaveText('Failed at step 2');
  await studio.button('Export').click();
  await page.getByRole('radio', { name: 'GitHub Actions' }).click();
  await expect(studio.button('Write to project')).toBeVisible();
  await expectAccessible(page, 'export');
  await page.keyboard.press('Escape');

  await studio.button('Commands').click();
  await expect(page.getByRole('combobox')).toBeFocused();
  await expectAccessible(page, 'palette');
  await page.keyboard.press('Escape');

  await studio.showRuns();
  await expect(page.getByRole('img', { name: 'The screen after this step' })).toBeVisible();
  await expectAccessible(page, 'run');
});
