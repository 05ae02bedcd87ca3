import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

test('a check finds the write that may fail unnoticed, and claims no more than it tried', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage(`<p id="note"></p><button data-testid="save"
    onclick="fetch('/', { method: 'POST' }).then(({ ok }) => ok && (note.textContent = 'Saved'))">Save</button>`);
  const flow = '- name: Save\n  steps:\n    - tap: { id: save }\n';
  const project = await writeProject(folder, url, { 'save.yaml': flow });
  await studio.launch([project]);
  await studio.openFlow('save.yaml');
  const { page } = studio;

  await studio.button('Check stability').click();
  for (const box of await page.getByRole('dialog').getByRole('checkbox').all()) await box.uncheck();
  await page.getByLabel('Failing writes').check();
  await studio.button('Start the check').click();
  await expect(page.getByRole('status', { name: 'Result' })).toHaveText(
    /^The flow passed one plain replay.* It does not notice when its write fails\.$/,
    { timeout: 90_000 },
  );
  await expectAccessible(page, 'writes');
  await page.keyboard.press('Escape');
  await expect(studio.steps.getByRole('img', { name: /found in one plain replay/ })).toBeVisible();

  await studio.button('Check stability').click();
  await expect(page.getByText('Out of date')).toBeHidden();
  await studio.button('Add the check').click();
  await expect(page.getByText('Added')).toBeVisible();
  await expect(page.getByText('Out of date')).toBeVisible();
  await page.keyboard.press('Escape');
  await studio.save();
  expect(await readFile(join(project, 'scenarios', 'save.yaml'), 'utf8')).toBe(
    `${flow}    - assert:\n        - exists: { text: Saved }\n`,
  );
});
