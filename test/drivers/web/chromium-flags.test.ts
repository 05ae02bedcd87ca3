import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumFlags } from '../../../core/drivers/web/chromium/flags.ts';
import { findBrowser } from '../../../core/drivers/web/find-browser.ts';

test('Chromium gets every flag that Playwright would give it', async () => {
  const executablePath = await findBrowser();
  const server = await chromium.launchServer({ executablePath, host: '127.0.0.1' });
  onTestFinished(() => server.close());
  const oneByOne = (flags) =>
    flags.flatMap((flag) => {
      const [, name, features] = /^(--\w+-features)=(.*)/.exec(flag) ?? [];
      return name ? features.split(',').map((feature) => `${name}=${feature}`) : flag;
    });
  const own = oneByOne(chromiumFlags(true));
  const lacking = oneByOne(server.process().spawnargs.slice(1)).filter(
    (flag) => !own.includes(flag) && !flag.startsWith('--user-data-dir='),
  );
  expect(lacking).toEqual([]);
});
