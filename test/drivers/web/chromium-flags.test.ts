import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { CHROMIUM_FLAGS } from '../../../core/drivers/web/chromium-flags.ts';
import { findBrowser } from '../../../core/drivers/web/find-browser.ts';

test('every feature that Playwright turns off stays off', async () => {
  const server = await chromium.launchServer({ executablePath: findBrowser(), host: '127.0.0.1' });
  onTestFinished(() => server.close());
  const offIn = (args) =>
    args
      .find((arg) => arg.startsWith('--disable-features='))
      .split(/[=,]/)
      .slice(1);
  expect(offIn(CHROMIUM_FLAGS)).toEqual(expect.arrayContaining(offIn(server.process().spawnargs)));
});
