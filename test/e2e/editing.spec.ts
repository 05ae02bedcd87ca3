import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, expect } from './fixtures/index.ts';
import { filesHolding, writeProject } from './fixtures/projects.ts';

const PAGE = `<main>
  ${['one', 'two', 'three'].map((name) => `<button data-testid="${name}" onclick="log.append('${name};')">${name}</button>`).join(' ')}
  <p id="log" data-testid="log">Pressed:</p>
</main>`;

const ONE = '    # First things first.\n    - tap: { id: one }\n';
const TWO = "    - tap: {id: 'two'}   # Spelt my way.\n";
const THREE = '    - tap: { id: three }\n';
const flowOf = (...steps: string[]) =>
  `# Buttons.\n- name: Press them\n  steps:\n${steps.join('')}`;

const test = base.extend<{ file: string; open(text?: string): Promise<void> }>({
  file: ({ folder }, use) => use(join(folder, 'project', 'scenarios', 'press.yaml')),
  open: ({ studio, folder, servePage }, use) =>
    use(async (text = flowOf(ONE, TWO, THREE)) => {
      await studio.launch([
        await writeProject(folder, await servePage(PAGE), { 'press.yaml': text }),
      ]);
      await studio.openFlow('press.yaml');
    }),
});

test('moving, deleting and undoing keep comments and spelling', async ({ studio, open, file }) => {
  await open();
  const { keyboard } = studio.page;
  await studio.steps.nth(0).click();
  await keyboard.press('Alt+ArrowDown');
  await expect(studio.steps).toHaveText([/two/, /one/, /three/]);
  await studio.steps.nth(2).dragTo(studio.steps.nth(0));
  await expect(studio.steps).toHaveText([/three/, /two/, /one/]);
  await studio.save();
  expect(await readFile(file, 'utf8')).toBe(flowOf(THREE, TWO, ONE));

  await studio.steps.nth(1).click();
  await keyboard.press('Delete');
  await expect(studio.steps).toHaveText([/three/, /one/]);
  await keyboard.press('ControlOrMeta+D');
  await expect(studio.steps).toHaveText([/three/, /one/, /one/]);
  for (let edits = 4; edits > 0; edits--) await keyboard.press('ControlOrMeta+Z');
  await expect(studio.steps).toHaveText([/one/, /two/, /three/]);
  await studio.save();
  expect(await readFile(file, 'utf8')).toBe(flowOf(ONE, TWO, THREE));
});

test('a step is edited in place, and a wrong one is refused with the text kept', async ({
  studio,
  open,
  file,
}) => {
  await open();
  await studio.steps.nth(2).dblclick();
  const field = studio.page.getByLabel('Step as YAML');
  await field.fill('hovr: { id: three }');
  await field.press('Enter');
  await expect(studio.page.getByRole('alert')).toContainText(/hovr.*hover/);
  await expect(field).toHaveValue('hovr: { id: three }');

  await field.fill('hover: { label: "<b>three</b>" }');
  await field.press('Enter');
  await expect(studio.steps.nth(2)).toContainText('hover “<b>three</b>”');
  await expect(studio.steps.nth(2)).toBeFocused();

  await test.step('leaving the form applies what is valid, and keeps what is not', async () => {
    const { page, steps } = studio;
    await steps.nth(2).dblclick();
    await field.fill('hovr: { id: kept }');
    for (const away of [steps.first(), page.getByRole('tab', { name: 'YAML' })]) {
      await away.click();
      await expect(page.getByRole('alert')).toContainText(/hovr.*hover/);
      await expect(field).toHaveValue('hovr: { id: kept }');
    }
    await field.fill('hover: { id: kept }');
    await steps.first().click();
    await expect(steps).toHaveText([/one/, /two/, /kept/]);
    await expect(steps.first()).toHaveAttribute('aria-current', 'true');

    await steps.first().click({ button: 'right' });
    await studio.menuItem('Add a step').click();
    await field.fill('press: A');
    await steps.last().click();
    await expect(steps).toHaveText([/one/, /press/, /two/, /kept/]);
    await expect(steps.last()).toHaveAttribute('aria-current', 'true');

    await studio.save();
    await steps.last().dblclick();
    await field.fill('tap: { id: three }');
    await field.press('ControlOrMeta+S');
    await expect
      .poll(() => readFile(file, 'utf8'))
      .toBe(flowOf(ONE, '    - press: A\n', TWO, THREE));
  });
});

test('the editor completes keys and ids, and saves the last key with the line ends of the file', async ({
  studio,
  open,
  file,
}) => {
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  await open(crlf(flowOf(ONE)));
  await studio.openApp();
  await studio.mirror.shows('id: three');
  const { page } = studio;
  await page.getByRole('tab', { name: 'YAML' }).click();
  await page.getByLabel('YAML of the flow').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('    - dou');
  await page.getByRole('option', { name: 'doubleTap' }).click();
  await page.keyboard.type('{ id: th');
  await page.getByRole('option', { name: /^three/ }).click();
  await page.keyboard.type(' } # Typed.');
  await page.keyboard.press('ControlOrMeta+S');
  await expect
    .poll(() => readFile(file, 'utf8'))
    .toBe(crlf(flowOf(ONE, '    - doubleTap: { id: three } # Typed.')));
});

test('a change on disk loads, and over unsaved edits it asks and loses neither', async ({
  studio,
  open,
  file,
  folder,
}) => {
  await open();
  await writeFile(file, flowOf(THREE, TWO));
  await expect(studio.steps).toHaveText([/three/, /two/]);

  await studio.stepAction(0, 'Delete step');
  await expect(studio.steps).toHaveText([/two/]);
  await writeFile(file, flowOf(ONE));
  const conflict = studio.page.getByRole('dialog', { name: 'The file changed on disk' });
  await expect(conflict.getByRole('region', { name: 'Yours' })).toContainText('Spelt my way');
  await expect(conflict.getByRole('region', { name: 'On disk' })).toContainText('First things');
  await studio.button('Use the one on disk').click();
  await expect(studio.steps).toHaveText([/one/]);
  expect(await filesHolding(join(folder, 'project'), 'Spelt my way')).toHaveLength(1);
});

test('running to a step stops there, and stepping and recording go on from it', async ({
  studio,
  open,
}) => {
  await open();
  await studio.stepAction(0, 'Run to here');
  await expect(studio.playback).toHaveText('Paused before step 2');
  await studio.mirror.shows('{ id: log, label: "Pressed:one;" }');

  await studio.button('Run the next step').click();
  await expect(studio.playback).toHaveText('Paused before step 3');
  await studio.mirror.shows('{ id: log, label: "Pressed:one;two;" }');

  await studio.stepAction(1, 'Record from here');
  await studio.isRecording();
  await studio.mirror.click('id: one');
  await expect(studio.steps).toHaveText([/one/, /two/, /one/, /three/]);
});

test('a failed step opens with its reason, takes another target and resumes', async ({
  studio,
  open,
  file,
}) => {
  await open(flowOf(ONE, '    - tap: { id: tow }\n      timeout: 0.5\n', THREE));
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 2');
  await expect(studio.steps.nth(1)).toHaveAttribute('aria-current', 'true');
  await expect(studio.page.getByRole('list', { name: 'Steps' }).getByRole('alert')).toContainText(
    '#two',
  );

  await studio.stepAction(1, 'Pick another target');
  await studio.mirror.click('id: two');
  await expect(studio.steps.nth(1)).toContainText('tap two');
  await studio.stepAction(1, 'Run from here');
  await expect(studio.playback).toHaveText('Passed');
  await studio.mirror.shows('{ id: log, label: "Pressed:one;two;three;" }');
  await studio.save();
  expect(await readFile(file, 'utf8')).toBe(
    flowOf(ONE, '    - tap: { id: two }\n      timeout: 0.5\n', THREE),
  );
});

test('a recording that fails its replay takes a selector that still works', async ({
  studio,
  servePage,
}) => {
  let id = 'save.first';
  await studio.launch();
  await studio.record(await servePage(() => `<button data-testid="${id}">Save it</button>`));
  await studio.mirror.click('label: Save it');
  await expect(studio.steps).toHaveText([/tap save\.first/]);

  id = 'renamed';
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.steps).toHaveText([/tap “Save it”/]);
  await expect(studio.verified).toBeVisible();
});

test('a run is paused after its step, resumed, and stopped within one', async ({
  studio,
  servePage,
  folder,
}) => {
  const held = Promise.withResolvers<void>();
  const url = await servePage(
    `${PAGE}<script>fetch('/held').then(() => log.append('ready'))</script>`,
    held.promise,
  );
  const waitFor = (text: string) =>
    `    - wait: { for: { id: log, text: ${text} }, timeout: 100 }\n`;
  await studio.launch([
    await writeProject(folder, url, {
      'press.yaml': flowOf(waitFor('ready'), ONE, waitFor('never')),
    }),
  ]);
  await studio.openFlow('press.yaml');

  await studio.button('Run').click();
  await expect(studio.steps.first().getByRole('img', { name: 'running' })).toBeVisible();
  await studio.button('Pause').click();
  await studio.page.getByRole('tab', { name: 'YAML' }).click();
  await expect(studio.page.getByLabel('YAML of the flow')).toHaveAttribute('aria-readonly', 'true');
  held.resolve();
  await expect(studio.playback).toHaveText('Paused before step 2');

  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Running step 3 of 3');
  await studio.button('Stop').click();
  await expect(studio.playback).toHaveText('Paused before step 3');
  await studio.mirror.shows('{ id: log, label: "Pressed:readyone;" }');
});
