import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { serveApp, writeProject } from './fixtures/projects.ts';

const read = (project, ...path) => readFile(join(project, 'scenarios', ...path), 'utf8');
const rowsOf = ({ page }, name) =>
  page.getByRole('list', { name, exact: true }).locator('[data-row]');

async function choose(studio, row, action) {
  await row.click({ button: 'right' });
  await studio.menuItem(action).click();
}

async function addSection(studio, item) {
  await studio.button('Add setup, cleanup, data…').click();
  await studio.menuItem(item).click();
}

/** Its address is its sign-in page, also for one who is signed in. */
async function serveTasks() {
  const log = [];
  const app = await serveApp(({ url, headers }) => {
    if (url === '/')
      return `<input aria-label=User><button onclick="document.cookie = 'user=' + previousSibling.value; location = '/home'">Sign in</button>`;
    if (url.startsWith('/api/')) log.push(decodeURIComponent(url));
    if (url !== '/home' || !headers.cookie) return {};
    return `<input aria-label=Title><button onclick="fetch('/api/add/' + previousSibling.value).then(() => out.append(previousSibling.value))">Add task</button><p id=out></p>`;
  });
  return Object.assign(app, { log });
}

test('the list alone builds a shared sign-in, three rows, a reset by a program and a cleanup', async ({
  studio,
  folder,
}) => {
  using app = await serveTasks();
  const project = await writeProject(folder, app.url, {
    'tasks.yaml': `- name: Tasks
  steps:
    # As Ada
    - fill: { into: { label: User }, text: ada }
    - tap: { label: Sign in }
    - fill: { into: { label: Title }, text: task }
    - tap: { label: Add task }
    - wait: { for: { css: '#out', text: task } }
    # Tidy up
    - navigate: /api/remove/task
`,
    'reset.js': `await fetch(process.argv[2] + 'api/reset/' + process.argv[3]);`,
  });
  await studio.launch([project]);
  await studio.openFlow('tasks.yaml');
  const { page } = studio;

  await studio.stepAction(5, 'Move to cleanup');
  await expect(rowsOf(studio, 'Cleanup')).toHaveText([/remove/]);
  await studio.stepAction(2, 'Turn the value into a data column…');
  await expect(page.getByRole('checkbox', { name: /Add task/ })).not.toBeChecked();
  await expect(
    page.getByRole('checkbox', { name: /cleanup step 1.*remove\/\$\{row.title\}/ }),
  ).toBeChecked();
  await expectAccessible(page, 'editing');
  await studio.button('Add the column').click();
  for (const [row, title] of [
    [2, 'milk'],
    [3, '007'],
  ]) {
    await studio.button('Add a row').click();
    await page.getByLabel(`title of row ${row}`).pressSequentially(title);
  }

  await studio.button('Add a row').click();
  await studio.button('Remove row 4').click();
  await studio.button('Add a column').click();
  await page.getByRole('dialog').getByLabel('Column').fill('spare');
  await studio.button('Add the column').click();
  await studio.button('Remove the column title').click();
  await expect(page.getByText('The scenario still uses ${row.title}')).toBeVisible();
  await studio.button('Remove the column spare').click();
  await expect(page.getByRole('table', { name: 'Data rows' }).getByRole('textbox')).toHaveCount(3);

  for (const last of ['1', '2']) {
    await studio.stepAction(0, 'Extract a component…');
    await page.getByLabel('Name').fill('Sign in');
    await page.getByLabel('Last step').fill(last);
    await page.getByLabel('These steps sign in').check();
    await studio.button('Extract').click();
    await expect(studio.steps).toHaveCount(5 - Number(last));
    if (last === '2') break;
    await studio.button('Undo').click();
    await expect(studio.steps).toHaveCount(5);
  }

  await addSection(studio, 'Setup step');
  await page.getByLabel('Kind of step').selectOption('exec');
  await page.getByLabel('command', { exact: true }).fill('node');
  await page
    .getByLabel('args', { exact: true })
    .fill(`${join(project, 'scenarios', 'reset.js')}\n${app.url}\na: b`);
  await expectAccessible(page, 'editing');
  await studio.button('Apply').click();
  await expect(rowsOf(studio, 'Setup')).toHaveText([/exec node/]);

  await studio.button('Add a step to cleanup').click();
  await page.getByLabel('Kind of step').selectOption('http');
  await page.getByLabel('url', { exact: true }).fill('/api/done');
  await page.keyboard.press('Enter');
  await expect(rowsOf(studio, 'Cleanup')).toHaveCount(2);
  await page.getByLabel('When cleanup runs').selectOption('success');
  await expect(page.getByLabel('When cleanup runs')).toHaveValue('success');

  // The flow's unsaved edits wait while its component is changed.
  await studio.button('Open the sign-in').click();
  await expect(studio.steps).toHaveText([/User/, /Sign in/]);
  const flows = page.getByRole('navigation', { name: 'Flows' });
  await expect(flows.getByRole('button', { name: 'tasks.yaml Not saved' })).toBeVisible();
  await studio.steps.first().dblclick();
  const yaml = page.getByLabel('Step as YAML');
  await expect(yaml).toHaveValue('# As Ada\nfill: { into: { label: User }, text: ada }');
  await yaml.fill('# As Bo\nfill: { into: { label: User }, text: bo } # typed');
  await yaml.press('Enter');
  await expect(studio.steps.first()).toContainText('bo');
  await page.keyboard.press('ControlOrMeta+S');
  await expect
    .poll(() => read(project, 'components', 'sign-in.yaml'))
    .toBe(
      'steps:\n  # As Bo\n  - fill: { into: { label: User }, text: bo } # typed\n  - tap: { label: Sign in }\n',
    );
  await studio.openFlow('tasks.yaml');
  await page.keyboard.press('ControlOrMeta+S');
  await expect(flows.getByRole('img', { name: 'Not saved' })).toBeHidden();

  expect(await read(project, 'tasks.yaml')).toContain(
    'on: success\n      steps:\n        # Tidy up\n',
  );
  expect(await runCli(['run'], { cwd: project })).toMatchObject({ code: 0 });
  expect(app.log).toEqual(
    ['task', 'milk', '007'].flatMap((title) => [
      '/api/reset/a: b',
      `/api/add/${title}`,
      `/api/remove/${title}`,
      '/api/done',
    ]),
  );
});

const NESTED = `- name: Nested
  steps:
    - fill: { into: { label: Name }, text: Sencha }
    - if: { condition: { exists: { id: row-Sencha } }, then: [tap: { label: Keep Sencha }] } # branch
  expect:
    - exists: { id: wrong } # last
`;

test('branches, checks and interrupts are edited in the list, also with the inspector', async ({
  studio,
  folder,
  servePage,
}) => {
  const url = await servePage('<input aria-label=Name><p class=note data-testid=note>Hello</p>');
  const project = await writeProject(folder, url, { 'nested.yaml': NESTED });
  await studio.launch([project]);
  await studio.openFlow('nested.yaml');
  await studio.openApp();
  const { page } = studio;

  await studio.stepAction(0, 'Make the value unique in each run…');
  await expect(page.getByRole('checkbox', { name: /row-Sencha/ })).toBeChecked();
  await page.getByRole('checkbox', { name: /Keep Sencha/ }).uncheck();
  await studio.button('Make it unique').click();
  await expect(studio.steps.first()).toContainText('generate');

  await choose(studio, rowsOf(studio, 'Steps of then'), 'Duplicate step');
  await expect(rowsOf(studio, 'Steps of then')).toHaveCount(2);
  await page.getByLabel('Try a selector').fill('p.note:not(:empty)');
  await studio.button('Use in the selected step').click();
  await expect(rowsOf(studio, 'Steps of then').last()).toContainText('p.note');
  await page.getByLabel('Try a selector').fill('');
  await studio.button('Add a step to else').click();
  await page.getByLabel('Kind of step').selectOption('navigate');
  await page.getByLabel('navigate', { exact: true }).fill('/other');
  await studio.button('Apply').click();
  await expect(rowsOf(studio, 'Steps of else')).toHaveText([/other/]);

  await rowsOf(studio, 'Expected at the end').click();
  await studio.button('Pick').click();
  await studio.mirror.click('id: note');
  await studio.button('Use in check 1').first().click();
  await expect(rowsOf(studio, 'Expected at the end')).toHaveText([/exists note/]);

  await addSection(studio, /^Interrupt/);
  await page.getByLabel('Check as YAML').fill('exists: { label: Accept }');
  await page.keyboard.press('Enter');
  await studio.button('Add a step to interrupt 1').click();
  await page.getByLabel('Step as YAML').fill('tap: { label: Accept }');
  await page.keyboard.press('Enter');
  await expect(rowsOf(studio, 'Steps of interrupt 1')).toHaveCount(1);
  await expectAccessible(page, 'editing');
  await studio.save();
  const saved = await read(project, 'nested.yaml');
  expect(saved).toBe(`- name: Nested
  interrupts:
    - condition: { exists: { label: Accept } }
      steps:
        - tap: { label: Accept }
  steps:
    - generate: { random: { string: { length: 8, charset: hex } }, into: { var: unique } }
    - fill: { into: { label: Name }, text: "Sencha\${vars.unique}" }
    - if: # branch
        condition: { exists: { id: "row-Sencha\${vars.unique}" } }
        then:
          - tap: { label: Keep Sencha }
          - tap: { css: p.note:not(:empty) }
        else:
          - navigate: /other
  expect:
    - exists: { id: note } # last
`);

  await studio.stepAction(0, 'Move to setup');
  await choose(studio, rowsOf(studio, 'Setup'), 'Extract a component…');
  await page.getByLabel('Name').fill('Seed');
  await studio.button('Extract').click();
  await rowsOf(studio, 'Setup').filter({ hasText: 'use' }).click();
  await studio.button('Open the component').click();
  await expect(studio.steps).toHaveText([/generate/]);
  await studio.openFlow('nested.yaml');
  await studio.button('Flow actions').click();
  await studio.menuItem('Revert to saved').click();
  await expect(page.getByText('Unsaved', { exact: true })).toBeHidden();

  await rm(join(project, 'scenarios', 'nested.yaml'));
  await expect(page.getByText('Deleted on disk')).toBeVisible();
  await studio.button('Save').click();
  await expect(page.getByText('Deleted on disk')).toBeHidden();
  expect(await read(project, 'nested.yaml')).toBe(saved);
});

test('the release of a right-click chooses nothing, and a second mock adds only its line', async ({
  studio,
  folder,
}) => {
  using app = await serveApp(({ url }) =>
    url === '/' ? `<p>Teas</p><script>fetch('/api/teas')</script>` : {},
  );
  const mocks = `  mocks:\n    # No orders\n    - match: {path: /api/orders}  # mine\n      respond: { status: "200", body: '[]' }\n`;
  const checks = '        - exists: { text: Teas }\n'.repeat(3);
  const flow = `- name: Teas\n${mocks}  steps:\n    - assert:\n${checks}    - press: Enter\n`;
  const project = await writeProject(folder, app.url, { 'teas.yaml': flow });
  await studio.launch([project]);
  await studio.openFlow('teas.yaml');
  const { page } = studio;

  await studio.steps.first().click();
  await studio.steps.last().hover();
  await page.mouse.down({ button: 'right' });
  // Where the menu opens only at the release, as on Windows, it is opened here.
  await studio.steps.last().dispatchEvent('contextmenu');
  await studio.menuItem('Run to here').hover();
  await page.mouse.up({ button: 'right' });
  await page.keyboard.press('End');
  await expect(studio.menuItem('Delete step')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(studio.button('Open the app')).toBeVisible();

  await studio.openApp();
  await page
    .getByRole('listitem')
    .filter({ hasText: '/api/teas' })
    .getByRole('button', { name: 'Mock this answer' })
    .click();
  await expect(page.getByText('Added to')).toBeVisible();
  await studio.save();
  const saved = await read(project, 'teas.yaml');
  const added = /^ {4}- \{ match: .*\/api\/teas.*\n/m;
  expect(saved).toMatch(added);
  expect(saved.replace(added, '')).toBe(flow);
});

test('pointing checks a part of a text, a count, a picture, and that something is gone', async ({
  studio,
  servePage,
}) => {
  const item = (name) =>
    `<li><b>${name}</b> <button onclick="parentNode.remove()">Drop ${name}</button></li>`;
  const url = await servePage(
    `<h1 data-testid=logo>Teas</h1><p data-testid=hello>Hello there</p><p>Assam was added</p><p>Thanks</p><ul data-testid=teas>${['Sencha', 'Assam', 'Oolong'].map(item).join('')}</ul>
    <button onclick="['one', 'two'].forEach((end) => fetch('/api/a-rather-long-address-of-a-report/' + end, { method: 'POST' }))">Report</button>`,
  );
  await studio.launch();
  const project = await studio.record(url);
  const { page } = studio;
  await studio.assert('id: hello', 'Text contains…');
  await page.getByLabel('Contains', { exact: true }).fill('Hello');
  await page.keyboard.press('Enter');
  await expect(studio.steps).toHaveCount(1);
  await studio.assert('id: logo', 'Looks like this');
  await expect(studio.steps).toHaveCount(2);
  await studio.assert('label: Assam was added', 'Text contains…');
  await page.getByLabel('Contains', { exact: true }).fill('was added');
  await page.keyboard.press('Enter');
  await expect(studio.steps).toHaveCount(3);
  await studio.assert('label: Drop Assam', 'Is gone');
  await studio.mirror.click('label: Drop Assam');
  await expect(studio.steps).toHaveText([/has Hello/, /visual/, /was added/, /tap/, /not exists/]);
  const suggested = page.getByRole('group', { name: 'Suggested assertions' });
  await studio.mirror.click('label: Report');
  await expect(suggested.getByRole('button', { name: /^POST \/api\/a-rather/ })).toHaveCount(2);
  const cutOff = await suggested.evaluate((bar) =>
    [bar, ...bar.querySelectorAll('*')].filter((one) => one.scrollWidth > one.clientWidth),
  );
  expect(cutOff).toEqual([]);
  await studio.assert('label: Drop Sencha', 'There are 2 like its item');
  expect(await studio.stopRecording()).toBe('Passed');
  await studio.save('Teas');
  expect(await read(project, 'teas.yaml')).toContain(
    'count: { sel: { role: listitem, within: { id: teas } }, equals: 2 }',
  );
  expect(await read(project, 'teas.yaml')).toContain(
    'exists: { role: paragraph, text: was added }',
  );
  expect(await runCli(['run'], { cwd: project })).toMatchObject({ code: 0 });
});

test("a cell's picture is taken by its row, and not by what it holds", async ({
  studio,
  servePage,
}) => {
  const url = await servePage(
    '<table><tr><th>Tea<th>Stock<tr><td>Sencha<td>Plenty<tr><td>Assam<td>Few</table>',
  );
  await studio.launch();
  const project = await studio.record(url);
  await studio.assert('label: Few', 'Looks like this');
  await expect(studio.steps).toHaveCount(1);
  expect(await studio.stopRecording()).toBe('Passed');
  await studio.save('Teas');
  const [, element] = (await read(project, 'teas.yaml')).split('element:');
  expect(element).toContain('Assam');
  expect(element).not.toContain('Few');
});
