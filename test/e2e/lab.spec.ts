import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

const FLOW = `- name: Sign in
  steps:
    - fill: { into: { id: signin.email }, text: qa@example.com }
    - fill: { into: { id: signin.password }, text: not-a-secret }
    - tap: { id: signin.submit } # the big green one
      timeout: 1
  expect:
    - url: { contains: /shop }
`;

test('a failed CI run is dropped, inspected and repaired', async ({
  studio,
  startShop,
  folder,
}) => {
  const [before, redesigned] = await Promise.all([
    startShop(),
    startShop({ SHOP_DEFECTS: 'redesign' }),
  ]);
  const project = await writeProject(folder, redesigned, { 'sign-in.yaml': FLOW });
  const ci = join(folder, 'ci');
  await cp(project, ci, { recursive: true });
  expect((await runCli(['run', '--url', before], { cwd: ci })).code).toBe(0);
  expect((await runCli(['run', '--zip'], { cwd: ci })).code).toBe(1);
  const [passed, , zip] = (await readdir(join(ci, 'runs')))
    .sort()
    .map((name) => join(ci, 'runs', name));
  await studio.launch([project]);
  const { page } = studio;
  await expect(studio.button('Export')).toBeVisible();
  const notices = page.getByRole('region', { name: 'Notices' });

  await studio.drop(join(project, 'reins.config.yaml'));
  await expect(notices).toContainText('reins.config.yaml is in no format that Reins imports');
  await studio.drop(passed);
  await expect(notices).toContainText('Imported 1 run.');
  const run = page.getByRole('region', { name: 'Run', exact: true });
  await expect(run.getByRole('img', { name: 'passed' }).first()).toBeVisible();
  await studio.drop(zip);
  await expect(
    run.getByRole('list', { name: 'Steps of the run' }).locator('[aria-current=true]'),
  ).toContainText('signin.submit');

  await page.getByRole('radio', { name: 'Compare' }).click();
  await expect(run.getByRole('status')).toHaveText('They part at step 3, with another result.');
  await expectAccessible(page, 'comparison');

  await page.getByRole('radio', { name: 'Inspect' }).click();
  await page.getByLabel('Try a selector').fill('id: signin.submit');
  await expect(page.getByRole('status', { name: 'Matches' })).toHaveText('0 matches');
  await page.getByLabel('Try a selector').fill('label: Log in');
  await expect(page.getByRole('status', { name: 'Matches' })).toHaveText('1 match');
  const { x, y, width, height } = (await page.locator('[data-outline=match]').boundingBox())!;
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(page.getByRole('list', { name: 'Selectors' })).toContainText(
    '{ id: login.continue }',
  );
  await expectAccessible(page, 'time travel');

  await studio.button('Repair the step with this element').click();
  await expect(page.getByRole('group', { name: 'Diff' }).getByRole('insertion')).toContainText(
    'login.continue',
  );
  for (const name of [/^When it passed/, /^When it failed/])
    await expect(page.getByRole('img', { name })).toHaveJSProperty('naturalWidth', 1280);
  await expectAccessible(page, 'repair');
  await studio.button('Accept and run again').click();
  await expect(page.getByRole('status', { name: 'Result of the repair' })).toContainText(
    'The repair is saved. The scenario passes.',
    { timeout: 60_000 },
  );
  await studio.button('Open that run').click();
  await expect(
    run.getByRole('list', { name: 'Steps of the run' }).getByRole('img', { name: 'passed' }),
  ).toHaveCount(4);
  expect(await readFile(join(project, 'scenarios', 'sign-in.yaml'), 'utf8')).toBe(
    FLOW.replace('signin.submit', 'login.continue'),
  );
});

test('a repair says what it did, and stays on its run', async ({ studio, servePage, folder }) => {
  const screen = (action, more = '<p>Assam</p>') =>
    `<h1>Teas</h1><p>Two in stock</p><button>${action}</button><a href="/help">Help</a>${more}`;
  let html = screen('Duplicate', '<p>Assam</p><p>Sencha</p>');
  const flow = `- name: Copy
  data: [{ tea: Assam }, { tea: Sencha }]
  steps:
    - tap: { role: link, label: Help }
      timeout: 1
    - tap: { label: Duplicate }
      timeout: 1
    - assert: [exists: { label: '\${row.tea}' }]
      timeout: 1
`;
  const project = await writeProject(folder, await servePage(() => html), { 'copy.yaml': flow });
  const saved = () => readFile(join(project, 'scenarios', 'copy.yaml'), 'utf8');
  expect((await runCli(['run'], { cwd: project })).code).toBe(0);
  html = screen('Make a copy');
  expect((await runCli(['run'], { cwd: project })).code).toBe(1);
  await studio.launch([project]);
  const { page } = studio;
  await studio.showRuns();
  await page.getByRole('radio', { name: 'Repair' }).click();
  await expect(page.getByRole('group', { name: 'Findings' })).toContainText(
    'It said "Duplicate", and now says "Make a copy", which may mean another action.',
  );
  const runId = page.getByRole('region', { name: 'Run', exact: true }).getByText(/^\d{8}-\d{6}/);
  const failedRun = (await runId.textContent())!;
  const result = page.getByRole('status', { name: 'Result of the repair' });
  const accept = async (now, says) => {
    html = now;
    await studio.button('Accept and run again').click();
    await expect(result).toContainText(says, { timeout: 60_000 });
    await expect(runId).toHaveText(failedRun);
  };

  await accept('<h1>Teas</h1>', 'The replay failed before this step, so the edit was taken back.');
  await accept(screen('Share'), 'The step did not pass, so the edit was taken back.');
  expect(await saved()).toBe(flow);
  await accept(screen('Make a copy'), 'The repair is saved. Data rows that pass: 1 of 2.');
  await expect(result).toContainText(/Sencha/);
  await expectAccessible(page, 'repaired');
  expect(await saved()).toBe(flow.replace('Duplicate', 'Make a copy'));
});

test('a check marks the selector that breaks, and one click swaps it', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage(`<button data-testid="save">Save</button>
    <script>if (innerWidth < 800) document.write('<p><button>Save</button>')</script>`);
  const flow = '- name: Save\n  steps:\n    - tap: { label: Save }\n      timeout: 1\n';
  await studio.launch([await writeProject(folder, url, { 'save.yaml': flow })]);
  await studio.openFlow('save.yaml');
  const { page } = studio;
  await expect(studio.steps.getByRole('img', { name: /^Looks moderate/ })).toBeVisible();

  await studio.button('Check stability').click();
  for (const name of ['Fresh sessions', 'Another locale and date', 'A slow CPU and network'])
    await page.getByLabel(name).uncheck();
  await studio.button('Start the check').click();
  await expect(page.getByRole('status', { name: 'Result' })).toHaveText('1 of 1 selector broke.', {
    timeout: 60_000,
  });
  await expect(page.getByRole('row', { name: /tap/ })).toContainText('ambiguous');
  await expectAccessible(page, 'matrix');
  await page.keyboard.press('Escape');
  await expect(
    studio.steps.getByRole('img', { name: 'Broke in the stability check: viewport.' }),
  ).toBeVisible();

  await studio.button('Check stability').click();
  await studio.button('Use it').click();
  await expect(page.getByText('In use')).toBeVisible();
  await expect(page.getByText('Out of date')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(studio.steps.getByRole('img', { name: /changed since its check/ })).toBeVisible();
  await studio.save();
  expect(await readFile(join(folder, 'project', 'scenarios', 'save.yaml'), 'utf8')).toBe(
    flow.replace('label: Save', 'id: save'),
  );
});

test('the Flaky page names a cause and quarantines; a picture is approved', async ({
  studio,
  servePage,
  folder,
}) => {
  let isCovered = false;
  const url = await servePage(
    () =>
      `<button>Pay</button>${isCovered ? '<div style="position: fixed; inset: 0">Cookies?</div>' : ''}`,
  );
  const pay =
    '- name: Pay\n  data: [{ by: card }]\n  steps:\n    - tap: { label: Pay }\n      timeout: 0.5\n';
  const project = await writeProject(folder, url, { 'pay.yaml': pay });
  const run = async () => (await runCli(['run'], { cwd: project })).code;
  expect(await run()).toBe(0);
  isCovered = true;
  await writeFile(
    join(project, 'scenarios', 'look.yaml'),
    '- name: Look\n  steps:\n    - assert: [{ visual: { baseline: home.png } }]\n',
  );
  expect(await run()).toBe(1);
  await studio.launch([project]);
  const { page } = studio;

  await page.getByRole('radio', { name: 'Flaky' }).click();
  await expect(page.getByRole('table', { name: 'Selectors that fail' })).toContainText(
    '{ label: Pay }',
  );
  const rows = page.getByRole('navigation', { name: 'Scenarios' }).getByRole('button');
  await expect(rows).toHaveText([/All scenarios/, /Pay.*flips 100%/, /Look/]);
  await rows.nth(1).click();
  await expect(page.getByRole('region', { name: 'Cause' })).toContainText(/overlay.*Cookies\?/);
  await expectAccessible(page, 'flaky');
  const file = join(project, 'scenarios', 'pay.yaml');
  const shown = page.getByRole('region', { name: 'Scenario', exact: true });
  const showPage = (name) => page.getByRole('radio', { name, exact: true }).click();
  await showPage('Flows');
  await studio.openFlow('pay.yaml');
  await page.getByRole('tab', { name: 'YAML' }).click();
  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.keyboard.insertText('# not saved\n');
  await expect(page.getByText('Unsaved', { exact: true })).toBeVisible();
  await showPage('Flaky');
  const quarantine = async () => {
    await studio.button('Quarantine all rows…').click();
    await expect(page.getByRole('dialog')).toContainText('cannot hold for row 1 alone');
    await page.getByRole('dialog').getByRole('button', { name: 'Quarantine all rows' }).click();
  };
  await quarantine();
  await expect(shown).toContainText('In quarantine');
  await expect(rows.filter({ hasText: 'In quarantine' })).toHaveText([/^Pay/]);
  const quarantined = pay.replace(
    '  steps',
    '  quarantine:\n    reason: Row 1 failed 1 of 2 runs\n  steps',
  );
  expect(await readFile(file, 'utf8')).toBe(quarantined);
  await showPage('Flows');
  await expect(page.locator('.cm-content')).toContainText(/quarantine:.*# not saved/s);
  await expect(page.locator('.flow-title')).toContainText('In quarantine');
  await expect(page.getByText('Unsaved', { exact: true })).toBeVisible();
  await studio.openFlow('look.yaml');

  await studio.showRuns();
  await studio.button('Approve').click();
  await expect(page.getByText(/^Saved as .*home\.png/)).toBeVisible();
  await page.reload();
  await expect(page.getByText(/^Saved as .*home\.png/)).toBeVisible();
  await expect(studio.button('Approve')).toBeHidden();
  expect(await run()).toBe(0);

  await page.getByRole('radio', { name: 'Flaky' }).click();
  await rows.filter({ hasText: 'Pay' }).click();
  await expect(shown).toContainText('2 of 3');

  await test.step('the edits of a flow that is not open stay unsaved too', async () => {
    await studio.button('End the quarantine').click();
    await expect(page.getByText('In quarantine')).toHaveCount(0);
    expect(await readFile(file, 'utf8')).toBe(pay);
    await showPage('Flows');
    await studio.openFlow('pay.yaml');
    await studio.save();
    expect(await readFile(file, 'utf8')).toBe(`${pay}# not saved\n`);
  });

  await test.step('an expired quarantine is none, until it is renewed', async () => {
    await showPage('Flaky');
    const withQuarantine = (text) => pay.replace('  steps', `  quarantine: ${text}\n  steps`);
    await writeFile(file, withQuarantine('{ reason: Banner, until: 2020-01-31 }'));
    await expect(shown).toContainText('Quarantine expired');
    await expect(page.getByText('In quarantine')).toHaveCount(0);
    expect(await run()).toBe(1);
    await quarantine();
    await expect(shown).toContainText('In quarantine');
    expect(await readFile(file, 'utf8')).toBe(withQuarantine('{ reason: Banner }'));
  });

  await test.step('unsaved edits that cannot take the change are not lost', async () => {
    await showPage('Flows');
    await page.getByRole('tab', { name: 'YAML' }).click();
    await page.locator('.cm-content').press('ControlOrMeta+A');
    await page.keyboard.insertText(pay.replace('name: Pay', 'name: Renamed'));
    await showPage('Flaky');
    await studio.button('End the quarantine').click();
    await expect(page.getByRole('dialog')).toContainText('pay.yaml also has unsaved edits');
    expect(await readFile(file, 'utf8')).toBe(pay);
  });
});
