import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, runCli, test } from './fixtures/index.ts';
import { filesHolding } from './fixtures/projects.ts';
import { addToCart, PASSWORD, signIn } from './fixtures/shop.ts';

test('a recorded purchase passes in the CLI, and fails there on a wrong total', async ({
  studio,
  startShop,
  folder,
}) => {
  await studio.launch();
  const project = await studio.record(await startShop());

  await test.step('record', async () => {
    const { mirror } = studio;
    await signIn(mirror);
    await mirror.click(addToCart('assam'));
    await mirror.click(addToCart('sencha'));
    await mirror.shows('{ id: nav.cart.count, text: "2" }');
    await mirror.click('id: nav.cart');
    await studio.assert('id: cart.total', 'Text is "$14.50"');
    await mirror.click('id: cart.checkout');
    await mirror.type('id: checkout.address', '1 Example Street');
    await mirror.click('id: checkout.confirm');
    await studio.assert('id: order.thanks', 'Text is "Thank you"');
    expect(await studio.stopRecording()).toBe('Passed');
    await expect(studio.verified).toBeVisible();
  });

  const file = await studio.save('Buy two teas');
  const text = await readFile(join(project, file), 'utf8');
  expect(file).toBe('scenarios/buy-two-teas.yaml');
  expect(text).toBe(`- name: Buy two teas
  steps:
    - fill: { into: { id: signin.email }, text: qa@example.com }
    - fill: { into: { id: signin.password }, text: "\${secrets.PASSWORD}" }
    - tap: { id: signin.submit }
    - tap: { role: button, name: Add to cart, within: { id: product.assam } }
    - tap: { role: button, name: Add to cart, within: { id: product.sencha } }
    - tap: { id: nav.cart }
    - assert:
        - text: { sel: { id: cart.total }, equals: $14.50 }
    - tap: { id: cart.checkout }
    - fill: { into: { id: checkout.address }, text: 1 Example Street }
    - tap: { id: checkout.confirm }
    - assert:
        - text: { sel: { id: order.thanks }, equals: Thank you }
`);
  await studio.close();

  await test.step('replay', async () => {
    const options = { cwd: project, env: { ...studio.env, PASSWORD } };
    const passing = await runCli(['run', file], options);
    expect(passing.code, passing.output).toBe(0);

    const broken = await startShop({ SHOP_DEFECTS: 'wrong-total' });
    const failing = await runCli(['run', file, '--url', broken], options);
    expect(failing.code, failing.output).toBe(1);
    expect(failing.output).toContain(`${file}:9`);
    expect(failing.output).toMatch(/\$14\.50[^]*\$15\.50/);
    expect(passing.output + failing.output).not.toContain(PASSWORD);
  });

  await test.step('look at the history', async () => {
    await studio.launch([project]);
    const runs = (await studio.showRuns()).filter({ hasNotText: 'verify' });
    await expect(runs).toHaveCount(2);
    await expect(runs.first().getByRole('img', { name: 'failed' })).toBeVisible();
    await expect(runs.last().getByRole('img', { name: 'passed' })).toBeVisible();

    await runs.first().click();
    const run = studio.page.getByRole('region', { name: 'Run', exact: true });
    const steps = run.getByRole('list', { name: 'Steps of the run' });
    await expect(steps.locator('[aria-current=true]')).toContainText('cart.total');
    await expect(steps.getByRole('img', { name: 'not run' })).toHaveCount(4);
    await expect(run.getByRole('tabpanel')).toContainText(/\$14\.50[^]*\$15\.50/);
    await expect(run.getByRole('img', { name: 'The screen after this step' })).toHaveJSProperty(
      'naturalWidth',
      1280,
    );
    await run.getByText(`${file}:9`).click();
    await expect(studio.page.locator('.cm-activeLine')).toContainText('- assert:');
    await studio.close();
  });

  expect(await filesHolding(folder, 'Buy two teas')).toContainEqual(
    expect.stringMatching(/history\.db/),
  );
  expect(await filesHolding(folder, PASSWORD)).toEqual([]);
});

test("a second account's password gets a name of its own, after a restart too", async ({
  studio,
  startShop,
}) => {
  await studio.launch();
  const project = await studio.record(await startShop());
  await signIn(studio.mirror);
  await studio.stopRecording();
  await studio.save('First');

  await studio.launch([project]);
  await studio.button('Record').click();
  await studio.isRecording();
  await studio.mirror.type('id: signin.password', 'another-Account-9');
  await expect(studio.steps).toHaveText([/secrets\.PASSWORD_2/]);
});
