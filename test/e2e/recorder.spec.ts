import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from './fixtures/index.ts';
import { ORDER_FORM } from './fixtures/order-form.ts';
import { writeProject } from './fixtures/projects.ts';
import { PASSWORD, signIn } from './fixtures/shop.ts';

const read = (...parts) => readFile(join(...parts), 'utf8');

test('pickers, a file chooser, dialogs and a popup are drawn by the Studio, and replay @browser', async ({
  studio,
  servePage,
}) => {
  await studio.launch();
  const project = await studio.record(await servePage(ORDER_FORM));
  const { mirror, page } = studio;

  await mirror.click('label: Delivery');
  await page.getByRole('dialog', { name: 'Delivery' }).getByLabel('Delivery').fill('2031-04-09');
  await studio.button('Set').click();
  await mirror.click('label: Ribbon');
  await page.getByRole('dialog', { name: 'Ribbon' }).getByLabel('Ribbon').fill('#aa33cc');
  await studio.button('Set').click();

  await mirror.click('label: Attach');
  await page
    .getByLabel('File', { exact: true })
    .setInputFiles({ name: 'お茶 card.txt', mimeType: 'text/plain', buffer: Buffer.from('Enjoy') });
  await mirror.shows('text: Enjoy');

  await mirror.click('label: Terms');
  await expect(
    page.getByRole('group', { name: 'Tabs of the app' }).getByRole('button', { pressed: true }),
  ).toHaveText('Terms');
  await mirror.click('label: Agree');
  await expect(page.getByRole('group', { name: 'Tabs of the app' })).toBeHidden();

  await mirror.click('label: Order');
  await expect(page.getByRole('dialog')).toContainText('Who is it <b>for</b>?');
  await page.getByRole('textbox', { name: 'Answer' }).fill('QA');
  await page.keyboard.press('Enter');

  const suggested = page.getByRole('group', { name: 'Suggested assertions' });
  await suggested.getByRole('button', { name: /^"Sent to QA/ }).click();
  await suggested.getByRole('button', { name: 'POST /orders gave 200' }).click();
  await expect(suggested.getByRole('button')).toHaveCount(0);
  expect(await studio.stopRecording()).toBe('Passed');

  const file = await studio.save('Order');
  expect(await read(project, file)).toBe(`- name: Order
  steps:
    - fill: { into: { role: textbox, name: Delivery }, text: 2031-04-09 }
    - fill: { into: { role: textbox, name: Ribbon }, text: "#aa33cc" }
    - upload: { sel: { role: button, name: Attach }, files: [files/お茶 card.txt] }
    - tap: { role: button, name: Terms }
    - switchTab: { urlMatches: /terms }
    - tap: { role: button, name: Agree }
    - switchTab: { index: 0 }
    - tap: { role: button, name: Order }
      dialog: { accept: true, text: QA }
    - assert:
        - text: { sel: { id: outcome }, equals: "Sent to QA on 2031-04-09 in #aa33cc, agreed" }
    - assert:
        - request: { method: POST, path: /orders, status: 200 }
`);
  expect(await read(project, 'scenarios', 'files', 'お茶 card.txt')).toBe('Enjoy');
  expect(await runCli(['run'], { cwd: project })).toMatchObject({ code: 0 });
});

test('a typed value becomes unique while recording, and later steps follow it', async ({
  studio,
  servePage,
}) => {
  const url =
    await servePage(`<input aria-label=Email><button onclick="out.textContent = 'Hello ' + previousSibling.value">Join</button>
    <p id=out data-testid=greeting></p>`);
  await studio.launch();
  const project = await studio.record(url);
  await studio.mirror.type('label: Email', 'qa@example.com');
  await expect(studio.steps.first()).toContainText('qa@example.com');
  await studio.steps.first().click();
  await studio.button('Make the value unique in each run').click();
  await studio.button('Make it unique').click();
  await studio.mirror.click('label: Join');
  await studio.assert('id: greeting', /^Text is/);
  expect(await studio.stopRecording()).toBe('Passed');
  expect(await read(project, await studio.save('Join'))).toBe(`- name: Join
  steps:
    - generate: { random: { string: { length: 8, charset: hex } }, into: { var: unique } }
    - fill: { into: { role: textbox, name: Email }, text: "qa\${vars.unique}@example.com" }
    - tap: { role: button, name: Join }
    - assert:
        - text: { sel: { id: greeting }, equals: "Hello qa\${vars.unique}@example.com" }
`);
});

test('a recorded sign-in becomes a component, from which this flow and the next start', async ({
  studio,
  startShop,
}) => {
  const url = await startShop();
  await studio.launch();
  const project = await studio.record(url);
  const { page } = studio;
  await signIn(studio.mirror);
  await studio.mirror.type('label: Search teas', 'Sencha');
  expect(await studio.stopRecording()).toBe('Passed');

  await studio.stepAction(3, 'Turn the value into a data column…');
  await studio.button('Add the column').click();
  await studio.stepAction(0, 'Extract a component…');
  await page.getByLabel('Name').fill('Sign in');
  await page.getByLabel('Last step').fill('3');
  await page.getByLabel('These steps sign in').check();
  await studio.button('Extract').click();
  await expect(studio.steps).toHaveCount(1);
  const file = await studio.save('Search');
  expect(await read(project, file)).toMatch(
    /^- name: Search\n {2}data:\n {4}- \w+: Sencha\n {2}preconditions:\n {4}session:\n {6}component: components\/sign-in.yaml\n {6}stay: true\n {2}steps:\n.*\$\{row\.\w+\}.*\n$/,
  );
  expect(await read(project, 'scenarios', 'components', 'sign-in.yaml')).toContain(
    '${secrets.PASSWORD}',
  );
  const replay = await runCli(['run'], { cwd: project, env: { PASSWORD } });
  expect(replay).toMatchObject({ code: 0, stdout: expect.stringContaining('Search [row 1: ') });

  await studio.button('New recording').click();
  await studio.record(url);
  await studio.button('Other ways to record').click();
  await studio.menuItem('Start signed in…').click();
  await expect(page.getByLabel('components/sign-in.yaml')).toBeChecked();
  await page.getByRole('dialog').getByRole('button', { name: 'Record' }).click();
  await expect(page.getByText('Starts signed in: components/sign-in.yaml')).toBeVisible();
  await studio.isRecording();
  await studio.mirror.shows('label: Search teas');
});

test('a sign-in made by hand serves the Studio, and reaches no file', async ({
  studio,
  startShop,
  folder,
}) => {
  const project = await writeProject(folder, await startShop(), {
    'shop.yaml': '- name: Shop\n  steps:\n    - wait: { for: { label: Search teas } }\n',
  });
  await studio.launch([project]);
  await studio.openFlow('shop.yaml');
  await studio.openApp();
  await signIn(studio.mirror);
  await studio.mirror.shows('label: Search teas');
  await studio.button('Other ways to record').click();
  await studio.menuItem('Start signed in…').click();
  await studio.page.getByLabel('Name of this sign-in').fill('staff');
  await studio.page.keyboard.press('Enter');
  await studio.isRecording();
  expect(await studio.stopRecording()).toBe('Passed');
  expect(await read(project, await studio.save())).toBe(
    '- name: Shop\n  preconditions:\n    session:\n      manual: staff\n  steps:\n    - wait: { for: { label: Search teas } }\n',
  );
  const { code, output } = await runCli(['run'], { cwd: project });
  expect([code, output]).toEqual([1, expect.stringContaining('is made by hand in the Studio')]);
});

test('a failure after a component pauses with its variables, and the mended run cleans up', async ({
  studio,
  servePage,
  folder,
}) => {
  const url = await servePage(`<p data-testid=code>TEA-7</p><input aria-label=Code>
    <button onclick="document.title += '+'">Add</button><button onclick="document.title = 'clean'">Reset</button>`);
  const project = await writeProject(folder, url, {});
  await writeFile(
    join(project, 'scenarios', 'code.yaml'),
    `components:
  read:
    steps:
      - tap: { label: Add }
      - { tap: { label: Add }, extract: { code: { sel: { id: code }, prop: text } } }
scenarios:
  - name: Code
    steps:
      - use: { component: read }
      - { fill: { into: { label: Cdoe }, text: "\${vars.code}" }, timeout: 0.2 }
    expect:
      - value: { sel: { label: Code }, equals: TEA-7 }
      - title: { equals: ++ }
    cleanup: [{ on: always, steps: [{ tap: { label: Reset } }] }]
`,
  );
  await studio.launch([project]);
  await studio.openFlow('code.yaml');
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 2');
  await studio.stepAction(1, 'Pick another target');
  await studio.mirror.click('label: Code');
  await expect(studio.steps.nth(1)).toContainText('“Code”');
  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Passed');
  await studio.button('Assert').click();
  await studio.mirror.click('id: code');
  await expect(studio.menuItem('Title is "clean"')).toBeVisible();
});
