import { installFromDebian } from './debian.js';
import { runTool, SetupError, TO_STDERR } from './run.js';

/** Needs the build, as it looks for a browser with the product's own code. */
export async function ensureBrowser() {
  /** @type {{ findBrowser: () => string | undefined }} */
  const { findBrowser } = await import(
    new URL('../../out/main/find-browser.js', import.meta.url).href
  );
  if (findBrowser()) return;

  console.error("Found no Chrome, Edge or Chromium. Downloading Playwright's Chromium…");
  await runTool('playwright', ['install', 'chromium'], TO_STDERR);
  if (findBrowser()) return;

  await installFromDebian('chromium');
  if (findBrowser()) return;

  throw new SetupError(
    'Reins needs Chrome, Edge or Chromium, and could not install one.\n' +
      'Install one (on Debian: sudo apt-get install chromium), or set REINS_BROWSER_PATH to its executable.',
  );
}
