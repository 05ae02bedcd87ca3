import { join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright';
import { findBrowser } from '../../../core/drivers/web/find-browser.ts';
import { WebBackend } from '../../../core/drivers/web/browser-backend.ts';
import { BrowserDriver } from '../../../core/drivers/web/browser-driver.ts';
import { testTarget } from '../../fixtures/run-steps.ts';

/** One Chromium page that Reins's driver and Playwright's locators both read. */
export async function openStage(url) {
  const target = testTarget(url);
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'in-page', 'index.ts')],
    bundle: true,
    write: false,
    globalName: 'bench',
  });
  const browser = await chromium.launch({
    executablePath: await findBrowser(),
    args: ['--disable-background-networking', '--hide-scrollbars'],
  });
  const context = await browser.newContext({
    viewport: target.browser.viewport,
    reducedMotion: 'reduce',
  });
  const capabilities = new WebBackend(target).capabilitiesFor(target);
  const driver = new BrowserDriver({ context, target, capabilities, isChromium: true }, () => {});
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => route.abort(),
  );
  const page = await context.newPage();

  /** Calls an export of in-page/index.ts. */
  const call = (name, ...args) =>
    page.evaluate(([name, args]) => globalThis.bench[name](...args), [name, args]);

  return {
    driver,
    page,
    call,
    async load(path, ready = 'body') {
      const response = await page.goto(url + path, { waitUntil: 'networkidle' });
      if (!response.ok()) throw new Error(`${path} answered with status ${response.status()}.`);
      await page.locator(ready).first().waitFor({ state: 'attached' });
      await page.addScriptTag({ content: outputFiles[0].text });
      await call('freeze');
    },
    [Symbol.asyncDispose]: () => browser.close(),
  };
}
