import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ZipFile } from 'yazl';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { writeProject } from './fixtures/projects.ts';

const LOOK = `- name: Look
  steps:
    - assert: [exists: { id: price }]
  expect:
    - visual: { baseline: home.png }
    - golden: { path: home.json }
`;

test('approving an old run shows the newer baseline or golden, and asks', async ({
  studio,
  servePage,
  folder,
}) => {
  let price;
  const url = await servePage(() => `<h1 data-testid=price>${price}</h1>`);
  const cwd = await writeProject(folder, url, { 'look.yaml': LOOK });
  const files = ['baselines/home.png', 'goldens/home.json'];
  const read = (at) => readFile(join(cwd, 'scenarios', files[at]));
  const runAt = async (shown) => {
    price = shown;
    return (await runCli(['run', '--timeout', '0.3'], { cwd })).code;
  };
  expect(await runAt('$1')).toBe(1);
  for (const flags of [[], ['--goldens']])
    expect((await runCli(['approve', ...flags], { cwd })).code).toBe(0);
  expect([await runAt('$2'), await runAt('$3')]).toEqual([1, 1]);
  await studio.launch([cwd]);
  const { page } = studio;
  const runs = await studio.showRuns();
  const dialog = page.getByRole('dialog');
  const approve = async (run, kind) => {
    await runs.nth(run).click();
    await page.locator('.moments [data-row]', { hasText: kind }).click();
    await studio.button('Approve').click();
  };

  for (const [at, kind] of ['visual', 'golden'].entries()) {
    const saved = page.getByText(`Saved as scenarios/${files[at]}`);
    await approve(0, kind);
    await expect(saved).toBeVisible();
    const newest = await read(at);

    await approve(1, kind);
    if (kind === 'golden') {
      await expect(dialog.getByRole('deletion').filter({ hasText: '$' })).toContainText('$3');
      await expect(dialog.getByRole('insertion').filter({ hasText: '$' })).toContainText('$2');
    } else {
      const today = dialog.getByRole('img', { name: "Today's baseline" });
      await expect(today).toHaveJSProperty('naturalWidth', 1280);
      await expectAccessible(page, 'approve');
    }
    await studio.button("Keep today's").click();
    expect(await read(at)).toEqual(newest);
    await studio.button('Approve').click();
    await studio.button('Replace it').click();
    await expect(saved).toBeVisible();
  }
  expect(await runAt('$2')).toBe(0);
});

test('the run being read stays, the filter finds ids and scenarios, and a wrapped zip is imported', async ({
  studio,
  servePage,
  folder,
}) => {
  const flow = (name, label) =>
    `- name: ${name}\n  steps:\n    - assert: [exists: { label: ${label} }]\n`;
  const cwd = await writeProject(folder, await servePage('<h1>Shop</h1>'), {
    'a.yaml': flow('Pay', 'Paid'),
    'b.yaml': flow('Öffnen 100%', 'Shop'),
  });
  const ci = join(folder, 'ci');
  await cp(cwd, ci, { recursive: true });
  const run = async (place, ...args) => {
    const { stdout } = await runCli(['run', '--json', '--timeout=0.2', ...args], { cwd: place });
    return JSON.parse(stdout).runId;
  };
  const first = await run(cwd);
  await studio.launch([cwd]);
  const { page } = studio;
  const runs = await studio.showRuns();
  const shown = page.getByRole('region', { name: 'Run', exact: true });
  await expect(shown).toContainText(first);
  const second = await run(cwd, 'scenarios/a.yaml');
  await expect(runs).toHaveCount(2);
  await expect(runs.nth(1).getByRole('button')).toHaveAttribute('aria-current', 'true');
  await expect(shown).toContainText(first);

  const filter = page.getByLabel('Filter runs');
  await filter.fill(second);
  await expect(runs).toHaveCount(1);
  await runs.click();
  await expect(shown).toContainText(second);
  await filter.fill('p%y');
  await expect(page.getByText('No run fits the filter')).toBeVisible();
  await filter.fill('öffnen 100%');
  await runs.click();
  await expect(shown).toContainText(first);
  await expect(shown.getByRole('heading', { level: 2 })).toHaveText('Öffnen 100%');
  await filter.clear();

  const third = await run(ci, '--zip');
  const download = new ZipFile();
  download.addFile(join(ci, 'runs', `${third}.zip`), `runs/${third}.zip`);
  download.end();
  await writeFile(join(folder, 'artifact.zip'), download.outputStream);
  await studio.drop(join(folder, 'artifact.zip'));
  await expect(runs).toHaveCount(3);
  await expect(shown).toContainText(third);
});
