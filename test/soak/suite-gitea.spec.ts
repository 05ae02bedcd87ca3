// A whole suite, built with nothing but the Studio's window.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { personAt } from './flows.ts';
import { PASSWORD, startGitea } from './gitea.ts';
import { expectAsRecordedBefore } from './replays.ts';

const REPLAYS = Number(process.env.REPLAYS ?? 10);
const SECOND_PASSWORD = 'Biscuit-in-the-tin-47';
const REPOSITORIES = ['sencha', 'assam', 'oolong'];

async function signIn(me, name, password) {
  await me.type('css: "#user_name"', name);
  await me.type('css: "#password"', password);
  await me.click('{ role: button, label: Sign In }');
  await me.sees('css: "#navbar .dropdown .octicon-plus"');
}

test('a Gitea suite is built in the Studio alone, and leaves no data behind', async ({
  studio,
  folder,
}) => {
  await using gitea = await startGitea(folder);
  gitea.addUser('helper', SECOND_PASSWORD);
  const repositories = async () => (await gitea.api('user/repos')).map(({ name }) => name);
  await studio.launch();
  const project = await studio.record(`${gitea.url}user/login`);
  const [me, { page }] = [personAt(studio), studio];

  await signIn(me, 'tester', PASSWORD);
  await me.click('css: "#navbar .dropdown .octicon-plus"');
  await me.click('{ role: menuitem, label: New Repository }');
  await me.type('css: "#repo_name"', 'sencha');
  await me.click('{ role: button, label: Create Repository }');
  await me.click('css: ".overflow-menu-items a[href$=issues]"');
  await me.click('{ role: link, label: New Issue }');
  await me.type('css: "#issue_title"', 'How hot is the water?');
  await me.click('{ role: button, label: Create Issue }');
  await me.sees('css: "#comment-form"');

  await studio.button('Other ways to record').click();
  await studio.menuItem('Add a person or a device…').click();
  await page.getByRole('dialog').getByLabel('Name').fill('helper');
  await page.getByRole('dialog').getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await studio.isRecording();
  await signIn(me, 'helper', SECOND_PASSWORD);
  await studio.mirror.pane.getByLabel('Address').fill(`${gitea.url}tester/sencha/issues/1`);
  await page.keyboard.press('Enter');
  await me.type('css: "#comment-form textarea"', 'Eighty degrees');
  await me.click('css: "#comment-button"');
  await me.sees('{ css: .render-content, text: Eighty degrees }');

  await page.getByRole('group', { name: 'Who is shown' }).getByRole('button').first().click();
  await me.sees('{ css: .render-content, text: Eighty degrees }', 0);
  await studio.isRecording();
  await studio.button('Reload').click();
  await studio.assert('{ css: .render-content p, text: Eighty degrees }', 'Is on the page');

  await studio.button('Stop recording').click();
  await studio.button('Record a cleanup').click();
  await studio.isRecording();
  await me.click('css: ".overflow-menu-items a[href$=settings]"');
  await me.click('{ role: button, label: Delete This Repository }');
  await me.type('css: "#repo_name_to_delete"', 'sencha');
  await me.click('{ role: button, label: Delete Repository }');
  await expect.poll(repositories).toEqual(['shop']);
  const verdict = await studio.stopRecording();
  expect(verdict).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  expect(await repositories()).toEqual(['shop']);
  const file = await studio.save('A question is answered');
  await expectAsRecordedBefore(project, file);

  await studio.stepAction(0, 'Extract a component…');
  await page.getByRole('dialog').getByLabel('Name').fill('Sign in');
  await page.getByLabel('Last step').fill('3');
  await page.getByLabel('These steps sign in').check();
  await studio.button('Extract').click();

  await studio.steps.filter({ hasText: /Repository Name.*sencha/ }).click({ button: 'right' });
  await studio.menuItem('Turn the value into a data column…').click();
  await page.getByRole('textbox', { name: 'Column' }).fill('repository');
  await studio.button('Add the column').click();
  for (const [at, name] of REPOSITORIES.slice(1).entries()) {
    await studio.button('Add a row').click();
    await page.getByLabel(`repository of row ${at + 2}`).pressSequentially(name);
  }

  await studio.button('Add setup, cleanup, data…').click();
  await studio.menuItem('Setup step').click();
  await page.getByLabel('Kind of step').selectOption('exec');
  await page.getByLabel('command', { exact: true }).fill('curl');
  await page
    .getByLabel('args', { exact: true })
    .fill(
      ['--user', 'tester:${secrets.PASSWORD}', '--request', 'DELETE']
        .concat(`${gitea.url}api/v1/repos/tester/\${row.repository}`)
        .join('\n'),
    );
  await studio.button('Apply').click();
  await studio.button('Run').click();
  await expect(studio.playback).toHaveText(/^(Passed|Failed)/, { timeout: 180_000 });
  await expect(studio.playback).toHaveText('Passed');
  await page.keyboard.press('ControlOrMeta+S');
  await expect(page.getByText('Unsaved', { exact: true })).toBeHidden();

  await studio.button('New recording').click();
  await studio.record(`${gitea.url}user/login`);
  await studio.button('Other ways to record').click();
  await studio.menuItem('Start signed in…').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Record' }).click();
  await expect(page.getByText('Starts signed in: components/sign-in.yaml')).toBeVisible();
  await studio.isRecording();
  await me.click('css: ".repo-owner-name-list a[href$=shop]"');
  await studio.assert('css: "#readme h1"', 'Text is "shop"');
  expect(await studio.stopRecording()).toBe('Passed');
  const second = await studio.save('The shop has a readme');
  console.log(await readFile(join(project, second), 'utf8'));
  await studio.close();
  console.log(await readFile(join(project, file), 'utf8'));

  const env = { PASSWORD, PASSWORD_2: SECOND_PASSWORD };
  const run = () => runCli(['run', '--workers', '2'], { cwd: project, env });
  // What a killed run would leave, and only the program removes.
  await gitea.api('user/repos', { name: 'assam' });
  for (let replay = 1; replay <= REPLAYS; replay++) {
    const { code, output } = await run();
    expect(code, `run ${replay}: ${output}`).toBe(0);
    expect(await repositories()).toEqual(['shop']);
  }
  // Before the issue exists, and in the second person's turn.
  for (const refuses of [/^POST .*issues\/new/, /^POST .*comments/]) {
    gitea.planted.refuses = refuses;
    const { code, output } = await run();
    console.log(output);
    expect(code).toBe(1);
    expect(await repositories()).toEqual(['shop']);
  }
});
