import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findBrowser } from '../../../core/drivers/web/find-browser.ts';

/** One Chromium for a test file, in which to read reports. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: await findBrowser(),
      args: ['--disable-background-networking'],
    });
  });
  afterAll(() => browser.close());

  return {
    /** Opens a run's report from disk. The test fails if it errs, or asks for anything outside the run. */
    async open(
      directory?: string,
      options = {},
      folder = directory && `${pathToFileURL(directory).href}/`,
    ) {
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        ...options,
      });
      const page = await context.newPage();
      const faults = [];
      context.on('request', (request) => {
        if (!request.url().startsWith(folder) && !request.url().startsWith('data:'))
          faults.push(request.url());
      });
      page.on('pageerror', (error) => faults.push(error.message));
      // Whatever the page's policy blocks is logged as an error.
      page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      if (directory) await page.goto(pathToFileURL(join(directory, 'report.html')).href);
      return { page };
    },
  };
}
