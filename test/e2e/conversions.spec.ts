import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FORM, RECORDING } from '../features/convert/recording.ts';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

test('a dropped recording opens as a flow with what is left to do, and Export shows its code @browser', async ({
  studio,
  servePage,
  folder,
}) => {
  const recording = RECORDING(await servePage(FORM), 'Total 9');
  recording.steps.splice(2, 0, { type: 'customStep', name: 'window.ready' });
  const text = JSON.stringify(recording);
  await writeFile(join(folder, 'order.json'), text);
  await writeFile(join(folder, 'cut.json'), text.slice(0, -9));
  await writeFile(join(folder, 'other.yaml'), 'no: test');
  await studio.launch();
  const { page } = studio;
  const notices = page.getByRole('region', { name: 'Notices' });

  for (const name of ['cut.json', 'other.yaml', 'other.yaml', 'cut.json']) {
    await studio.drop(join(folder, name));
    await expect(notices).toContainText(name);
    expect(await notices.getByRole('alert').count()).toBe(1);
  }
  await expect(notices).toContainText('cut.json is cut short');
  await studio.drop(join(folder, 'order.json'));
  await expect(notices).toContainText(
    /Imported 17 of 18 commands with 7 losses as scenarios\/order\.yaml\.\s+Lost at line 1, and 6 more: An action keeps/,
  );
  expect(await notices.getByRole('alert').count()).toBe(0);
  await expect(studio.steps.nth(2).locator('..')).toContainText(
    /window\.ready.*Needs you.*Only an extension/,
  );

  // An error outlasts the news that came before it, and goes once the user moves on.
  await studio.drop(join(folder, 'cut.json'));
  await expect(notices).toContainText('cut.json is cut short');
  await expect(notices).not.toContainText('Imported');
  await expect(notices.getByRole('alert')).toBeVisible();
  await studio.showRuns();
  await expect(notices).toBeEmpty();

  await studio.button('Export').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('radio', { name: 'Playwright' }).click();
  await expect(dialog.getByRole('figure')).toContainText("app.tap({ id: 'gift', at: [4, 4] })");
  await dialog.getByRole('radio', { name: 'XCUITest' }).click();
  await expect(dialog.getByRole('list')).toContainText('scenarios/order.yaml:5: navigate /');
  await expectAccessible(page, 'export');
});

test('Import tests takes several files, and refuses in place @browser', async ({
  studio,
  servePage,
  folder,
}) => {
  const recording = RECORDING(await servePage(FORM), 'Total 9');
  const files = { order: recording, again: { ...recording, title: 'Again' }, other: { a: 1 } };
  for (const [name, content] of Object.entries(files))
    await writeFile(join(folder, `${name}.json`), JSON.stringify(content));
  await studio.launch();
  const { page } = studio;
  const dialog = page.getByRole('dialog', { name: 'Import tests' });
  const choose = async (...names) => {
    await dialog.getByLabel('Files').setInputFiles(names.map((name) => join(folder, name)));
    await studio.button('Import').click();
  };

  await studio.button('Import tests…').click();
  await choose('other.json');
  await expect(dialog.getByRole('alert')).toHaveText(
    'other.json holds no test that Reins imports.',
  );
  await expectAccessible(page, 'import');
  await choose('order.json', 'again.json');
  const flows = page.getByRole('navigation', { name: 'Flows' });
  await expect(flows.getByRole('listitem')).toHaveText(['again.yaml', 'order.yaml']);
  await expect(dialog).toBeHidden();
  await flows.getByRole('button', { name: 'Import tests' }).click();
  await expect(dialog).toBeVisible();
});

test('Export runs the code under Playwright, and writes it with its helpers', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage('<button onclick="this.outerHTML = `<h1>Paid</h1>`">Pay</button>');
  const project = await writeProject(folder, url, {
    'pay.yaml':
      '- name: Pay\n  steps:\n    - tap: { name: Pay }\n  expect: [exists: { label: Paid }]\n',
  });
  await studio.launch([project]);
  await studio.openFlow('pay.yaml');
  await studio.button('Export').click();
  const dialog = studio.page.getByRole('dialog');
  await dialog.getByRole('radio', { name: 'Playwright' }).click();
  await dialog.getByRole('button', { name: 'Verify' }).click();
  await expect(dialog.getByRole('region', { name: 'Verdict' })).toHaveText(
    'Passed under Playwright',
    { timeout: 90_000 },
  );
  await dialog.getByRole('button', { name: 'Write to project' }).click();
  await expect(dialog.getByRole('status')).toHaveText('Wrote playwright/pay.spec.ts');
  expect(await readFile(join(project, 'playwright/pay.spec.ts'), 'utf8')).toContain(
    "page.getByRole('button', { name: 'Pay', exact: true }).click()",
  );
  expect(await readdir(join(project, 'playwright'))).toHaveLength(3);
});
