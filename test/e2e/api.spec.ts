import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expectAccessible } from './fixtures/accessibility.ts';
import { expect, runCli, test } from './fixtures/index.ts';
import { REPOSITORY } from './fixtures/processes.ts';
import { PASSWORD, signIn } from './fixtures/shop.ts';

test('requests become parts of a flow, a breach is flagged, and the API page shows what is tested', async ({
  studio,
  startShop,
  folder,
}, info) => {
  const url = await startShop({ SHOP_DEFECTS: 'price-as-text' });
  const cwd = join(folder, 'shop');
  await cp(join(REPOSITORY, 'resources/demo'), cwd, {
    recursive: true,
    filter: (file) => !/(runs|\.reins|scenarios)$/.test(file),
  });
  const config = join(cwd, 'reins.config.yaml');
  await writeFile(config, (await readFile(config, 'utf8')).replace('http://127.0.0.1:4310/', url));
  await writeFile(join(cwd, 'shop/debug.js'), "app.get('/api/debug', () => {});");
  await studio.launch([cwd]);
  await studio.record(url);
  await signIn(studio.mirror);
  const { page } = studio;
  const row = (text) =>
    page
      .getByRole('list', { name: 'Requests' })
      .getByRole('listitem')
      .filter({ hasText: text })
      .last();
  await expect(row('/api/teas')).toContainText(
    'Breaks the contract. listTeas: $[0].cents must be integer',
  );
  await row('POST').getByRole('button', { name: 'Assert this request' }).click();
  await expect(studio.steps.last()).toContainText('/api/session');
  await row('POST').getByRole('button', { name: 'Mock this answer' }).click();
  await row('/api/teas').getByRole('button', { name: 'Send this as set-up' }).click();
  await expect(page.getByRole('region', { name: 'Notices' })).toContainText('Added to setup');
  await page.screenshot({ path: info.outputPath('network.png') });
  await expectAccessible(page, 'network');
  await studio.stopRecording();
  const text = await readFile(join(cwd, await studio.save('Sign in')), 'utf8');
  expect(text).toMatch(
    /mocks:[^]*path: \/api\/session[^]*setup:[^]*url: \/teas[^]*request: \{ method: POST, path: \/api\/session, status: 200 \}/,
  );
  expect(text).not.toContain(PASSWORD);

  await page.getByRole('radio', { name: 'API' }).click();
  const operation = (text) => page.getByRole('row').filter({ hasText: text });
  // Its mock answers that request.
  await expect(operation('signIn')).toContainText('Untested');
  await expect(operation('listTeas')).toContainText('Sign in');
  await expect(operation('/debug')).toContainText('Not in the contract shop/debug.js:1');
  await expect(operation('shipCrate')).toContainText('Untested');
  await studio.button('Write tests').click();
  await expect(operation('shipCrate')).toContainText('shipCrate succeeds');
  await page.screenshot({ path: info.outputPath('operations.png') });
  await expectAccessible(page, 'operations');
  expect(await runCli(['run', '--grep', 'Crate'], { cwd })).toMatchObject({ code: 0 });

  await writeFile(join(cwd, 'scenarios/broken.yaml'), '- name: Broken\n  steps: [tapp: {}]\n');
  await studio.button('Read the files again').click();
  await expect(page.getByRole('alert')).toContainText('scenarios/broken.yaml:2');
  await operation('shipCrate').getByRole('button').click();
  await expect(studio.steps.filter({ hasText: 'shipCrate' })).not.toHaveCount(0);
});

test('Write tests writes what can be planned, and names the rest', async ({ studio, folder }) => {
  const get = (operationId) => ({ get: { operationId, responses: { 200: { description: '' } } } });
  const paths = { '/status': get('status'), '/crates/{id}': get('getCrate') };
  const contract = { openapi: '3.1.0', info: { title: 'Shop', version: '1' }, paths };
  const target = { platform: 'web', baseUrl: 'http://127.0.0.1:1', api: { openapi: 'api.json' } };
  const cwd = join(folder, 'shop');
  await mkdir(cwd);
  await writeFile(join(cwd, 'api.json'), JSON.stringify(contract));
  await writeFile(join(cwd, 'reins.config.yaml'), JSON.stringify({ targets: { shop: target } }));
  await studio.launch([cwd]);
  const { page } = studio;
  await page.getByRole('radio', { name: 'API' }).click();
  await studio.button('Write tests').click();
  await expect(page.getByRole('row', { name: /\/status/ })).toContainText('status succeeds');
  await expect(page.getByRole('alert')).toContainText(
    'getCrate succeeds: Nothing gives getCrate an existing crate for id.',
  );
});
