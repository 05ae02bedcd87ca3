import { expect, test } from '../e2e/fixtures/index.ts';
import { filesHolding } from '../e2e/fixtures/projects.ts';
import { expectAsRecordedBefore, expectEveryReplayToPass } from './replays.ts';
import { installApps, serveSwaggerUi, serveTodoMvc } from './third-party-apps.ts';

test.beforeAll(installApps);

test('a flow recorded on TodoMVC (React) passes every time', async ({ studio }) => {
  using app = await serveTodoMvc('react');
  await studio.launch();
  const project = await studio.record(app.url);
  const { mirror, page } = studio;

  await mirror.click('css: "#new-todo"');
  for (const todo of ['Buy milk', 'Walk the dog', 'Pay rent']) {
    await page.keyboard.type(todo);
    await page.keyboard.press('Enter');
  }
  await mirror.click('css: "li:nth-child(1) .toggle"');
  await mirror.doubleClick('css: "li:nth-child(2) label"');
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type('Walk the cat');
  await page.keyboard.press('Enter');
  await mirror.hover('css: "li:nth-child(3) label"');
  await mirror.click('css: "li:nth-child(3) .destroy"');
  await mirror.shows('css: "#todo-list li"', 2);
  await mirror.click('label: Active');
  await mirror.shows('css: "#todo-list li"');
  await studio.assert('css: "#todo-list label"', 'Is on the page');
  await studio.assert('css: "#todo-count strong"', 'Text is "1"');
  await mirror.click('css: "#clear-completed"');
  expect(await studio.stopRecording()).toBe('Passed');

  const file = await studio.save('Manage todos');
  await studio.close();
  await expectAsRecordedBefore(project, file);
  await expectEveryReplayToPass(project, file);
});

test('a flow recorded on Swagger UI passes every time', async ({ studio, folder }) => {
  const password = 'kettle-Whistle-58';
  using app = await serveSwaggerUi(password);
  await studio.launch();
  const project = await studio.record(app.url);
  const { mirror, page } = studio;

  await mirror.click('css: .btn.authorize');
  await mirror.type('css: "input[name=username]"', 'staff');
  await page.keyboard.press('Tab');
  await page.keyboard.type(password);
  await mirror.click('css: .modal-btn.authorize');
  await mirror.shows('text: Logout');
  await mirror.click('css: .btn-done');
  await mirror.click('css: .opblock-get .opblock-summary-description');
  await mirror.click('css: .try-out__btn');
  await mirror.shows('css: .execute');
  await mirror.type('css: "input[placeholder=name]"', 'sencha');
  await mirror.choose('css: .parameters select', 'green');
  await mirror.click('css: .execute');
  await studio.assert('css: .live-responses-table tbody .response-col_status', 'Text is "200"');
  await studio.assert('{ text: green sencha }', 'Is on the page');
  expect(await studio.stopRecording()).toBe('Passed');

  const file = await studio.save('Try an operation');
  await studio.close();
  await expectAsRecordedBefore(project, file);
  await expectEveryReplayToPass(project, file, { env: { PASSWORD: password } });
  for (const spelling of [password, btoa(`staff:${password}`)]) {
    expect(await filesHolding(folder, spelling)).toEqual([]);
  }
});
