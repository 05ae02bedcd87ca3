import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { test as base, expect, runCli } from './fixtures/index.ts';
import { serveNotes } from './fixtures/notes-app.ts';
import { serveApp, writeProject } from './fixtures/projects.ts';

const test = base.extend({
  async app({}, use) {
    using app = await serveNotes();
    await use(app);
  },
  project: ({ folder }, use) => use(join(folder, 'project')),
  write: ({ project }, use) =>
    use((file, text) => writeFile(join(project, 'scenarios', file), text)),
  open: ({ studio, folder, app, project, write }, use) =>
    use(async (flows) => {
      await writeProject(folder, app.url, {});
      await mkdir(join(project, 'scenarios', 'components'));
      for (const [file, text] of Object.entries(flows)) await write(file, text);
      await studio.launch([project]);
      await studio.openFlow(Object.keys(flows)[0]);
    }),
});

const items = (steps, indent) => steps.map((step) => `${indent}- ${step}\n`).join('');
const flow = (steps, more = '') => `- name: Notes\n${more}  steps:\n${items(steps, '    ')}`;
const component = (steps) => `steps:\n${items(steps, '  ')}`;
const fill = (text) => `fill: { into: { label: Note }, text: '${text}' }`;
const tap = (label) => `tap: { label: ${label} }`;
const soon = (step) => `{ ${step}, timeout: 0.5 }`;
const shows = (text) => `assert: [{ text: { sel: { id: notes }, contains: '${text}' } }]`;
const CLEANUP = `  cleanup: [{ on: always, steps: [${tap('Clear')}] }]\n`;
const rowOf = ({ page }) => page.getByRole('status', { name: 'Data row' });
const noteOf = ({ page }) => page.getByRole('region', { name: 'Flow' }).getByRole('note');

test('stepping to the end judges `expect`, and a cleanup that was put off still runs', async ({
  studio,
  open,
  app,
  write,
}) => {
  const expecting = (text) =>
    flow([fill('tea'), tap('Add')], `${CLEANUP}  expect: [{ exists: { text: ${text} } }]\n`);
  await open({ 'a.yaml': expecting('coffee') });
  await studio.page.keyboard.press('F10');
  await expect(studio.playback).toHaveText('Paused before step 2');
  await studio.page.keyboard.press('F10');
  await expect(studio.playback).toHaveText('Failed');
  expect(app.notes).toEqual(['tea']);

  await studio.stepAction(1, 'Run to here');
  await expect(studio.playback).toHaveText('Paused after the last step');
  expect(app.writes).toEqual(['add tea', 'clear', 'add tea']);
  await write('a.yaml', expecting('tea'));
  await expect(studio.page.getByRole('region', { name: 'Flow' })).not.toContainText('coffee');
  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Passed');
  expect(app.writes).toEqual(['add tea', 'clear', 'add tea', 'clear']);

  await write('a.yaml', expecting('coffee'));
  await expect(studio.playback).toHaveText('Reached the end');
  await expect(noteOf(studio)).toContainText('has changed since');
});

test('after a row is mended the later rows run, and another flow starts at its first', async ({
  studio,
  open,
  app,
  write,
}) => {
  const rows = (second) =>
    flow(
      [fill('${row.note}'), tap('Add'), soon(shows('${row.seen}'))],
      `  data: [{ note: a1, seen: a1 }, { note: a2, seen: ${second} }, { note: a3, seen: a3 }]\n`,
    );
  await open({
    'a.yaml': rows('typo'),
    'b.yaml': flow(
      [fill('${row.note}'), tap('Add'), tap('Mark')],
      '  data: [{ note: b1 }, { note: b2 }]\n',
    ),
  });
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 3');
  await expect(rowOf(studio)).toHaveText('Row 2 of 3: a2, typo');
  await write('a.yaml', rows('Kept'));
  await expect(studio.page.getByRole('textbox', { name: /seen/ }).nth(1)).toHaveValue('Kept');
  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Passed');
  await expect(rowOf(studio)).toHaveText('All 3 rows');
  expect(app.writes).toEqual(['add a1', 'add a2', 'add a3']);

  await write('a.yaml', rows('typo'));
  await expect(studio.playback).toHaveText('Reached the end');
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 3');
  await studio.openFlow('b.yaml');
  await studio.stepAction(1, 'Run to here');
  await expect(studio.playback).toHaveText('Paused before step 3');
  await expect(rowOf(studio)).toHaveText('Row 1 of 2: b1');
  await studio.page.keyboard.press('F10');
  await expect(noteOf(studio)).toHaveText('Row 2 is next.');
  expect(app.writes.slice(-2)).toEqual(['add b1', 'mark']);
  await expectAccessible(studio.page, 'between rows');
});

test('a mended component goes on from the step that failed, also within a branch', async ({
  studio,
  open,
  app,
  write,
}) => {
  const adding = (first, second) =>
    component([
      fill('tea'),
      tap('Add'),
      soon(tap(first)),
      `if: { condition: { exists: { label: Add } }, then: [${tap('Add')}, ${soon(tap(second))}] }`,
    ]);
  await open({
    'a.yaml': flow(['use: { component: components/add.yaml }']),
    'components/add.yaml': adding('Mrak', 'Claer'),
  });
  const failure = studio.page.getByRole('region', { name: 'Flow' }).getByRole('alert');
  await studio.button('Run').click();
  await expect(failure).toContainText('Mrak');
  await write('components/add.yaml', adding('Mark', 'Claer'));
  await studio.button('Resume').click();
  await expect(failure).toContainText('Claer');
  await write('components/add.yaml', adding('Mark', 'Clear'));
  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Passed');
  expect(app.writes).toEqual(['add tea', 'mark', 'add tea', 'clear']);
});

test('recording goes on where the app stands, and a changed component takes Verified away', async ({
  studio,
  open,
  app,
  write,
}) => {
  await open({
    'a.yaml': flow(['use: { component: components/add.yaml }', soon(tap('Gone'))]),
    'components/add.yaml': component([tap('Clear'), fill('tea'), tap('Add')]),
  });
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 2');
  await studio.stepAction(1, 'Delete step');
  await studio.stepAction(0, 'Record from here');
  await studio.isRecording();
  await studio.mirror.click('label: Mark');
  await expect(studio.steps).toHaveCount(2);
  await expect.poll(() => app.writes).toEqual(['clear', 'add tea', 'mark']);
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();

  await studio.stepAction(0, 'Record from here');
  await studio.button('Record as it stands').click();
  await studio.isRecording();
  expect(app.writes).toHaveLength(6);
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();

  await write('components/add.yaml', component([tap('Clear')]));
  await expect(studio.verified).toBeHidden();
  await expect(studio.playback).toHaveText('Reached the end');
});

test('two people and a cleanup are recorded, and leave nothing behind', async ({ studio, app }) => {
  await studio.launch();
  const project = await studio.record(app.url);
  const { page, mirror } = studio;
  const people = page.getByRole('group', { name: 'Who is shown' });
  await mirror.type('label: Name', 'author');
  await mirror.click('label: Sign in');
  await mirror.type('label: Note', 'question');
  await mirror.click('label: Add');
  await mirror.shows('text: author:question');

  await studio.button('Other ways to record').click();
  await studio.menuItem('Add a person or a device…').click();
  await page.getByRole('dialog').getByLabel('Name').fill('reviewer');
  await expectAccessible(page, 'adding a person');
  await page.getByRole('dialog').getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await studio.isRecording();
  await expect(people.getByRole('button', { pressed: true })).toHaveText('reviewer');
  await mirror.shows('label: Hello stranger');
  await mirror.type('label: Note', 'answer');
  await mirror.click('label: Add');
  await mirror.shows('text: answer');

  await people.getByRole('button', { name: 'web' }).click();
  await mirror.shows('label: Hello author');
  await studio.isRecording();
  await mirror.click('label: Mark');
  await mirror.shows('text: answer');
  await expect(studio.steps).toHaveCount(7);
  await expectAccessible(page, 'two people');
  await people.getByRole('button', { name: 'reviewer' }).click();
  await mirror.shows('label: Hello stranger');
  await studio.isRecording();

  await studio.button('Stop recording').click();
  await studio.button('Record a cleanup').click();
  await studio.isRecording();
  await mirror.click('label: Clear');
  await mirror.shows('text: nothing');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  const text = await readFile(join(project, await studio.save('Answer')), 'utf8');
  expect(text.match(/target: reviewer/g)).toHaveLength(2);
  expect(text).toMatch(/cleanup:[^]*navigate: \/[^]*Clear/);

  expect((await runCli(['run'], { cwd: project })).code).toBe(0);
  const once = ['add author:question', 'add answer', 'mark author:', 'clear author:'];
  expect(app.writes).toEqual([...once, ...once, ...once]);
});

for (const { way, clicks, start } of [
  { way: 'its own page', clicks: ['Delete'], start: /- assert:\s+- url:/ },
  { way: 'a list', clicks: ['All tickets', 'Delete all'], start: /- navigate: \/all\n +- tap/ },
])
  test(`a cleanup that is recorded on ${way} finds the next run's record`, async ({ studio }) => {
    const tickets = new Set();
    let last = 16;
    const button = (label, path) =>
      `<form method=post action=${path}><button>${label}</button></form>`;
    using app = await serveApp(({ url }) => {
      const [, verb, key] = url.split('/');
      if (verb === 'new') {
        tickets.add(String(++last));
        return `<script>location = '/tickets/${last}'</script>`;
      }
      if (verb === 'delete') tickets.delete(key);
      if (verb === 'clear') tickets.clear();
      if (verb === 'all') return button('Delete all', '/clear');
      if (verb !== 'tickets') return button('New ticket', '/new');
      return `<a href=/all>All tickets</a>${button('Delete', `/delete/${key}`)}`;
    });
    await studio.launch();
    const project = await studio.record(app.url);
    await studio.mirror.click('label: New ticket');
    await studio.mirror.shows('label: Delete');
    await studio.button('Stop recording').click();
    await studio.button('Record a cleanup').click();
    await studio.isRecording();
    for (const label of clicks) await studio.mirror.click(`label: ${label}`);
    await studio.mirror.shows('label: New ticket');
    expect(await studio.stopRecording()).toBe('Passed');
    const text = await readFile(join(project, await studio.save('Ticket')), 'utf8');
    expect(text.split('cleanup:')[1]).toMatch(start);
    expect(text).not.toContain('All tickets');
    expect([last, ...tickets]).toEqual([18]);
  });

test('after a cell is changed, the cleanup undoes what ran, and the row starts afresh', async ({
  studio,
  open,
  app,
  write,
}) => {
  const noting = (note) =>
    flow(
      ['exec: [node, scenarios/reset.js]', fill('${row.note}'), tap('Add'), soon(shows('good'))],
      `  data: [{ note: ${note} }]\n  cleanup: [{ on: always, steps: [${fill('undo ${row.note}')}, ${tap('Add')}] }]\n`,
    );
  await open({ 'a.yaml': noting('bad'), 'reset.js': '' });
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Failed at step 4');
  await write('a.yaml', noting('good'));
  await expect(studio.page.getByLabel('note of row 1')).toHaveValue('good');
  await studio.button('Resume').click();
  await expect(studio.playback).toHaveText('Passed');
  expect(app.writes).toEqual(['add bad', 'add undo bad', 'add good', 'add undo good']);

  await write('reset.js', 'process.exit(1)');
  await expect(studio.playback).toHaveText('Reached the end');
});

test('a check that is recorded into a saved flow sends no write unasked, and verifies nothing', async ({
  studio,
  open,
  app,
}) => {
  await open({ 'a.yaml': flow([fill('tea'), tap('Add')]) });
  await studio.stepAction(0, 'Record from here');
  await studio.isRecording();
  await studio.assert('label: Mark', 'Is visible');
  await studio.button('Stop recording').click();
  await expect(studio.page.getByRole('dialog')).toContainText('1 step that did not run');
  expect(app.writes).toEqual([]);
  await studio.button('Replay').click();
  await expect(studio.playback).toHaveText('Passed');
  await expect(studio.page.getByText('Replays', { exact: true })).toBeVisible();
});

test('a step that is being typed outlasts a reload and a quit', async ({
  studio,
  open,
  project,
}) => {
  await open({ 'a.yaml': flow([tap('Add')]) });
  const field = () => studio.page.getByLabel('Step as YAML');
  await studio.stepAction(0, 'Edit step');
  await field().fill('tap: { lab');
  await studio.page.reload();
  await expect(field()).toHaveValue('tap: { lab');

  await field().fill(tap('Clear'));
  await studio.launch([project]);
  await studio.openFlow('a.yaml');
  await expect(field()).toHaveValue(tap('Clear'));
  await studio.save();
  expect(await readFile(join(project, 'scenarios', 'a.yaml'), 'utf8')).toBe(flow([tap('Clear')]));
});
