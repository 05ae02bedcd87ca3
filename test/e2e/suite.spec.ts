import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress, serveApp, writeProject } from './fixtures/projects.ts';

const SERVER = `require('node:http').createServer((request, response) => {
  if (request.url === '/login') require('node:fs').appendFileSync('logins.txt', 'x');
  const isIn = request.url === '/login' || request.headers.cookie === 'in=1';
  response.writeHead(200, { 'content-type': 'text/html', ...(isIn && { 'set-cookie': 'in=1' }) });
  response.end('<h1>' + process.env.TITLE + '</h1>' + (isIn ? '<p>Tea</p><p>Mug</p>' : ''));
}).listen(process.env.PORT, '127.0.0.1');`;

const target = (name, url, more = '') => `  ${name}:
    platform: web
    app: { url: '${url}' }
    services:
      server: { cmd: node server.cjs, env: { PORT: '${new URL(url).port}', TITLE: ${name} } }
${more}`;

const sees = (label) => `    - assert: [exists: { label: '${label}' }]\n`;
const STOCK = `- name: Stock
  tags: [smoke]
  data: [{ item: Tea }, { item: Pot }, { item: Mug }]
  steps:
${sees('${row.item}')}      timeout: 0.5
`;
const OTHERS = `- name: Two apps
  targets: { office: {} }
  steps:
${sees('office')}      target: office
- name: Shaky
  quarantine: { reason: Known }
  steps:
${sees('Nothing')}      timeout: 0.5
- name: Later
  skip: Not built
  steps:
${sees('Nothing')}`;

function suiteOf({ page }) {
  const rows = page.getByRole('list', { name: 'Results' }).getByRole('listitem');
  return { rows, summary: page.getByRole('status', { name: 'Suite' }) };
}

test('the suite gets the verdict of `reins run` from the saved files; then the failed ones, and a tag', async ({
  studio,
  folder,
}) => {
  test.slow();
  const [shop, office] = await Promise.all([deadAddress(), deadAddress()]);
  const cwd = await writeProject(folder, shop, { 'stock.yaml': STOCK, 'others.yaml': OTHERS });
  const signsIn = '    run: { session: { component: sign-in.yaml } }\n';
  const files = {
    'reins.config.yaml': `targets:\n${target('shop', shop, signsIn)}${target('office', office)}`,
    'sign-in.yaml': 'steps:\n  - navigate: /login\n',
    'server.cjs': SERVER,
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text);
  await studio.launch([cwd]);
  const { page } = studio;
  const { rows, summary } = suiteOf(studio);
  const shown = page.getByRole('region', { name: 'Suite' });

  await studio.openFlow('stock.yaml');
  await studio.openApp();
  await page.getByRole('tab', { name: 'YAML' }).click();
  await page.locator('.cm-content').press('ControlOrMeta+A');
  await page.keyboard.insertText(STOCK.replace('Pot', 'shop'));
  await studio.button('Run suite…').click();
  await expect(shown.getByRole('note')).toContainText(/saved files.*scenarios\/stock\.yaml/);
  await studio.button('Run the suite').click();
  await expect(summary).toHaveText('Failed · 3 passed, 1 failed, 1 skipped, 1 quarantined', {
    timeout: 90_000,
  });
  await expect(shown).toContainText('It left out the unsaved edits of scenarios/stock.yaml.');
  await expect(rows.nth(1)).toContainText(/Stock \[row 2.*Pot/);
  await expectAccessible(page, 'suite');
  expect(await readFile(join(cwd, 'scenarios', 'stock.yaml'), 'utf8')).toBe(STOCK);
  expect(await readFile(join(cwd, 'logins.txt'), 'utf8')).toBe('x');
  for (const url of [shop, office]) await expect(fetch(url)).rejects.toThrow('fetch failed');

  await rows.nth(1).click();
  const run = page.getByRole('region', { name: 'Run', exact: true });
  await expect(run.getByRole('heading', { level: 2 })).toContainText('Stock [row 2');
  const runId = await run.locator('.run-title .mono').textContent();
  const own = JSON.parse(await readFile(join(cwd, 'runs', runId, 'manifest.json'), 'utf8'));
  const cli = await runCli(['run', '--json', '--target=shop'], { cwd });
  const verdicts = ({ ok, sourceName, scenarios }) => [
    [ok, sourceName],
    ...scenarios.map(({ key, scenarioHash, status }) => [key, scenarioHash, status]),
  ];
  expect(verdicts(own)).toEqual(verdicts(JSON.parse(cli.stdout)));

  await studio.button('Run the failed ones again').click();
  await expect(summary).toHaveText('Failed · 1 failed, 1 quarantined', { timeout: 60_000 });
  await expect(rows).toHaveText([/^Shaky/, /^Stock \[row 2/]);

  await studio.button('Save the open flow').click();
  await expect(shown.getByRole('note')).toBeHidden();
  await studio.button('Run the failed ones again').click();
  await expect(summary).toHaveText('Passed · 3 passed, 1 quarantined', { timeout: 60_000 });
  await expect(rows.nth(2)).toContainText('Stock [row 2: item=shop]');
  await shown.getByLabel('Scenarios', { exact: true }).selectOption('Tag: smoke (3)');
  await studio.button('Run the tag').click();
  await expect(summary).toHaveText('Passed · 3 passed', { timeout: 60_000 });
  await expect(studio.button('Run the failed ones again')).toBeDisabled();
  await expect(await studio.showRuns()).toHaveCount(5);
});

test('a suite on two workers shows its progress, stops with its cleanup, and asks for a secret', async ({
  studio,
  folder,
}) => {
  const requests = [];
  using app = await serveApp(({ url }) => (requests.push(url), '<h1>Shop</h1>'));
  const waits = (name) => `- name: ${name}
  steps:
    - wait: { for: { label: Never }, timeout: 100 }
  cleanup:
    - on: always
      steps: [navigate: '/tidy-${name}-\${secrets.SUITE_KEY}'${name === 'Two' ? ', { tap: { label: Sweep }, timeout: 0 }' : ''}]
`;
  const fails = `- name: Broken\n  steps:\n${sees('Nothing')}      timeout: 0.2\n`;
  const cwd = await writeProject(folder, app.url, {
    'all.yaml': fails + ['One', 'Two', 'Three'].map(waits).join(''),
    'typo.yaml': '- name: Typo\n  steps:\n    - tpa: { id: a }\n',
  });
  const config = join(cwd, 'reins.config.yaml');
  await writeFile(config, '    run: { secrets: [SUITE_KEY] }\n', { flag: 'a' });
  await studio.launch([cwd]);
  const { page } = studio;
  const { rows, summary } = suiteOf(studio);
  const command = async (title) => {
    await studio.button(/^Commands/).click();
    await page.getByRole('option', { name: title }).click();
  };

  await command('Run the suite or a tag…');
  await studio.button('Run the suite').click();
  await expect(summary).toHaveText('Did not run');
  await expect(page.getByRole('alert')).toContainText(/^scenarios\/typo\.yaml:3.*tpa/);
  await writeFile(join(cwd, 'scenarios', 'typo.yaml'), `- name: Last\n  steps:\n${sees('Shop')}`);

  await page.getByLabel('Workers').selectOption('2');
  await studio.button('Run the suite').click();
  await page.getByRole('dialog').getByLabel('SUITE_KEY').fill('opensesame');
  await page.keyboard.press('Enter');
  await expect(rows).toHaveText([/^One.*wait for/, /^Two.*wait for/, /^Broken.*Nothing/s], {
    timeout: 60_000,
  });
  await expect(summary).toHaveText('Running · 1 of 5 · 1 failed');
  await expect(page.getByText('set SUITE_KEY in the environment')).toBeVisible();
  await expect(page.getByRole('alert')).toBeHidden();
  await studio.button('Stop the suite').click();
  await expect(summary).toHaveText('Stopped · 1 failed · 4 not finished · 1 cleanup failed');
  await expect(page.getByRole('alert')).toContainText(
    /data may be left.*Two: .*all\.yaml:\d+.*Sweep/,
  );
  expect(requests.filter((url) => url.startsWith('/tidy')).sort()).toEqual([
    '/tidy-One-opensesame',
    '/tidy-Two-opensesame',
  ]);

  await command('Run the failed ones again');
  await expect(summary).toHaveText('Failed · 1 failed');
});
