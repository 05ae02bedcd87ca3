import { spawn } from 'node:child_process';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { CLI, end, startServer } from './fixtures/processes.ts';

const env = { REINS_TOKEN: 'shared-token-5531' };
const FLOWS = `- name: Looks the same
  steps:
    - tap: { label: Brew }
  expect:
    - visual: { baseline: pot.png }
`;

test.skip(Boolean(process.env.REINS_TEST_NO_TEAM), process.env.REINS_TEST_NO_TEAM);

test("a trial server's pages, from the desktop app: sign in, run, approve, edit, quarantine and trash", async ({
  studio,
  servePage,
  folder,
}, info) => {
  test.setTimeout(240_000);
  const cwd = join(folder, 'teapot');
  await chmod(folder, 0o755);
  await mkdir(join(cwd, 'scenarios'), { recursive: true });
  await writeFile(join(cwd, 'scenarios/pot.yaml'), FLOWS);
  await writeFile(
    join(cwd, 'reins.config.yaml'),
    `targets: { web: { platform: web, app: { url: "${await servePage('<button>Brew</button>')}" }, run: { timeout: 1 } } }`,
  );
  const server = await startServer(
    [CLI, 'serve', '--trial', '--port=0', `--data=${join(folder, 'data')}`],
    env,
  );
  let worker;
  try {
    await studio.launch();
    await studio.page.getByRole('banner').getByRole('button').first().click();
    await studio.menuItem('Connect to a team server…').click();
    await studio.page.getByRole('dialog').getByLabel('Address').fill(server.url);
    const [page] = await Promise.all([
      studio.window.app.waitForEvent('window'),
      studio.button('Connect').click(),
    ]);
    page.on('pageerror', (error) => studio.pageErrors.push(error.message));
    const button = (name) => page.getByRole('button', { name, exact: true });
    const look = async (name) => {
      await page.screenshot({ path: info.outputPath(`${name}.png`) });
      await expectAccessible(page, name);
    };
    const show = (name) => page.getByRole('radio', { name, exact: true }).click();
    const signIn = (token) =>
      page
        .getByLabel('Token')
        .fill(token)
        .then(() => button('Sign in').click());

    await signIn('wrong');
    await expect(page.getByRole('alert')).toContainText('That is not the token.');
    await look('sign-in');
    await signIn(env.REINS_TOKEN);
    await expect(page.getByText('No runs yet')).toBeVisible();
    expect(await runCli(['bind', '--server', server.url], { cwd, env })).toMatchObject({ code: 0 });
    await show('Scenarios');
    await button('Run all').click();
    await expect(page.getByText('No worker offers platform:web')).toBeVisible();
    await look('jobs');
    worker = spawn(
      process.execPath,
      [CLI, 'worker', `--server-url=${server.url}`, '--worker-id=kitchen', '--poll-interval=0.2'],
      { env: { ...process.env, ...env }, stdio: 'ignore' },
    );
    await button('Open the run').click({ timeout: 60_000 });
    await expect(page.getByRole('img', { name: 'This run' })).toBeVisible();
    await look('run');
    const address = page.url();
    await page.goBack();
    await expect(button('Open the run')).toBeVisible();
    await page.goto(address.replace(/run=[^&]*/, 'run=gone'));
    await expect(page.getByRole('alert')).toContainText('This org has no such run');
    await page.goto(address);
    await expect(button('Approve')).toBeVisible();
    await page.reload();
    // Someone else's baseline has arrived since the run.
    await mkdir(join(cwd, 'scenarios/baselines'));
    const theirs = PNG.sync.write(new PNG({ width: 7, height: 7 }));
    await writeFile(join(cwd, 'scenarios/baselines/pot.png'), theirs);
    expect(await runCli(['bind', '--server', server.url], { cwd, env })).toMatchObject({ code: 0 });
    await button('Approve').click();
    const today = page.getByRole('img', { name: "Today's baseline" });
    await expect(today).toHaveJSProperty('naturalWidth', 7);
    await button('Replace it').click();
    await expect(page.getByText('Saved as scenarios/baselines/pot.png')).toBeVisible();

    await show('Scenarios');
    await button('scenarios/pot.yaml').click();
    await page.reload();
    await page.getByRole('textbox', { name: 'YAML of the flow' }).press('Control+End');
    await page.keyboard.insertText('# 緑茶 <b>');
    await look('editor');
    await button('Save').click();
    await button('Run this').click();
    await expect(button('Open the run')).toHaveCount(2, { timeout: 60_000 });
    await expect(
      page.getByRole('table', { name: 'Jobs' }).getByRole('img', { name: 'passed' }),
    ).toBeVisible();

    await show('Flaky');
    await page
      .getByRole('button', { name: /Looks the same/ })
      .first()
      .click();
    await button('Quarantine').click();
    await expect(page.getByText('In quarantine').last()).toBeVisible();
    await look('flaky');
    await show('Scenarios');
    await button('scenarios/pot.yaml').click();
    await expect(page.getByRole('textbox', { name: 'YAML of the flow' })).toContainText(
      /quarantine:.*# 緑茶 <b>/,
    );

    await show('Workers');
    await expect(page.getByRole('row', { name: /kitchen alive/ })).toBeVisible();
    await look('workers');
    await show('Runs');
    const trashed = page.url();
    await button('Move the run to the trash').click();
    // The address names the run that shows in its place, though nobody chose it.
    await expect(page).toHaveURL(({ href, hash }) => href !== trashed && hash.includes('&run='));
    await show('Trash');
    await expect(button('Restore')).toBeVisible();
    await look('trash');
    await button('Restore').click();
    await expect(page.getByText('The trash is empty.')).toBeVisible();
    await show('Members');
    await page.getByLabel('Name of the secret').fill('KEY');
    await page.getByLabel('Value').fill('oolong-7781');
    await button('Set the secret').click();
    await expect(page.getByRole('table', { name: 'Audit log' })).toContainText(
      /set the secret KEY of teapot.*restored.*trashed.*quarantined.*edited.*approved/,
    );
    await look('members');
    await button('Sign out').click();
    await expect(button('Sign in')).toBeVisible();
  } finally {
    if (worker) await end(worker);
    await end(server.child);
  }
});
