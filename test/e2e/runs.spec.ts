import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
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
