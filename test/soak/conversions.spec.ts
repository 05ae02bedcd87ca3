import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FORM, RECORDING } from '../features/convert/recording.ts';
import { underPlaywright } from '../features/convert/under-playwright.ts';
import { APPS } from '../bench/speed/apps.ts';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { browserPath, REPOSITORY } from '../e2e/fixtures/processes.ts';
import {
  installApps,
  serveAdminLte,
  serveMuiForm,
  serveSwaggerUi,
  startNodeRed,
} from './third-party-apps.ts';

const installed = createRequire(join(import.meta.dirname, 'apps', 'package.json'));
const env = { PASSWORD: 'kettle-Whistle-58', SHOP_PASSWORD: 'oolong-2049' };

test.beforeAll(installApps);

async function expectVerdict(file, app, cwd, passes) {
  const reins = (command) => runCli([command, join(cwd, 'a.yaml'), '--url', app.url], { cwd, env });
  const text = readFileSync(join(REPOSITORY, file), 'utf8');
  await writeFile(join(cwd, 'a.yaml'), text);
  expect((await reins('run')).code, file).toBe(passes ? 0 : 1);
  await app.reset?.();
  const results = await underPlaywright((await reins('codegen')).stdout, { env });
  expect
    .soft(
      results.map(({ error }) => error),
      file,
    )
    .toEqual([passes ? null : expect.any(String)]);
}

test("the demo's scenarios reach their verdicts under Playwright, with a bug in the shop too", async ({
  startShop,
  folder,
}) => {
  const url = await startShop();
  const demo = 'resources/demo/scenarios';
  for (const name of readdirSync(join(REPOSITORY, demo)))
    await expectVerdict(`${demo}/${name}`, { url }, folder, true);
  await expectVerdict('test/bench/speed/flows/shop.yaml', { url }, folder, true);
  await expectVerdict(
    `${demo}/purchase.yaml`,
    { url: await startShop({ SHOP_DEFECTS: 'wrong-total' }) },
    folder,
    false,
  );
  await expectVerdict(
    `${demo}/sign-in.yaml`,
    { url: await startShop({ SHOP_DEFECTS: 'redesign' }) },
    folder,
    false,
  );
});

for (const [file, serve, path = ''] of [
  ['bench/speed/flows/table', APPS.table],
  ['bench/speed/flows/todos', APPS.todos],
  ['soak/recorded/manage-todos', APPS.todos],
  ['soak/recorded/try-an-operation', () => serveSwaggerUi(env.PASSWORD)],
  ['soak/recorded/order-tea', serveMuiForm],
  ['soak/recorded/fill-the-forms', serveAdminLte, 'pages/forms/validation.html'],
  ['soak/recorded/wire-two-nodes', startNodeRed],
])
  test(`${file} passes under Playwright`, async ({ folder }) => {
    await using app = await serve(folder);
    await expectVerdict(`test/${file}.yaml`, { ...app, url: app.url + path }, folder, true);
  });

for (const [extension, grammar] of [
  ['swift', 'tree-sitter-swift'],
  ['kt', '@tree-sitter-grammars/tree-sitter-kotlin'],
])
  test(`the generated .${extension} files parse`, () => {
    const parser = new (installed('tree-sitter'))();
    parser.setLanguage(installed(grammar));
    const faultsIn = (text) => {
      const faults = (node) =>
        node.isError || node.isMissing
          ? [`${node.startPosition.row + 1}: ${node.text}`]
          : node.hasError
            ? node.children.flatMap(faults)
            : [];
      return faults(parser.parse(text).rootNode);
    };
    const generated = (name) =>
      readFileSync(
        join(REPOSITORY, `test/features/convert/generated/${name}.${extension}`),
        'utf8',
      );
    expect(faultsIn(generated('Everything'))).toEqual([]);
    // Kotlin's grammar knows only Latin names. The language knows all.
    expect(faultsIn(generated('Awkward').replaceAll('緑茶Чайشاي', 'tea'))).toEqual([]);
    expect(faultsIn('({ "')).not.toEqual([]);
  });

test('a Chrome recording leaves the page as it does under @puppeteer/replay', async ({
  servePage,
  folder,
}) => {
  const { createRunner, parse, PuppeteerRunnerExtension } = await import(
    pathToFileURL(join(import.meta.dirname, 'apps/node_modules/@puppeteer/replay/lib/main.js')).href
  );
  const url = await servePage(FORM);
  const browser = await installed('puppeteer-core').launch({
    executablePath: await browserPath(),
    args: ['--no-sandbox'],
  });
  try {
    for (const [total, passes] of [
      ['Total 9', true],
      ['Total 1', false],
    ]) {
      const recording = RECORDING(url, total);
      const page = await browser.newPage();
      const runner = await createRunner(
        parse(recording),
        new PuppeteerRunnerExtension(browser, page),
      );
      expect(await runner.run().catch(() => false)).toBe(passes);
      await writeFile(join(folder, `${passes}.json`), JSON.stringify(recording));
      expect((await runCli(['import', `${passes}.json`], { cwd: folder })).code).toBe(0);
      const title = `  expect: [{ title: { equals: ${JSON.stringify(await page.title())} } }]\n`;
      await writeFile(join(folder, `${passes}.yaml`), title, { flag: 'a' });
      expect(await runCli(['run', `${passes}.yaml`, '--url', url], { cwd: folder })).toMatchObject({
        code: passes ? 0 : 1,
      });
    }
  } finally {
    await browser.close();
  }
});
