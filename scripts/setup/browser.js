import { installFromDebian } from './debian.js';
import { runTool, SetupError, TO_STDERR } from './run.js';

/** @typedef {() => Promise<string | undefined>} Finder */

/**
 * Needs the build, as it looks for a browser with the product's own code.
 * @returns {Promise<{ findBrowser: Finder, findHeadlessShell: Finder }>}
 */
const finders = () => import(new URL('../../out/main/find-browser.js', import.meta.url).href);

export async function ensureBrowser() {
  const { findBrowser } = await finders();
  if (await findBrowser()) return;

  console.error("Found no Chrome, Edge or Chromium. Downloading Playwright's Chromium…");
  await runTool('playwright', ['install', 'chromium'], TO_STDERR);
  if (await findBrowser()) return;

  await installFromDebian('chromium');
  if (await findBrowser()) return;

  throw new SetupError(
    'Reins needs Chrome, Edge or Chromium, and could not install one.\n' +
      'Install one (on Debian: sudo apt-get install chromium), or set REINS_BROWSER_PATH to its executable.',
  );
}

/** Without it, runs are only slower. */
export async function offerHeadlessShell() {
  const { findHeadlessShell } = await finders();
  if (await findHeadlessShell()) return;
  if ((await installFromDebian('chromium-headless-shell')) !== undefined)
    console.error(
      "Runs are faster with Chromium's headless shell. `reins doctor` says how to get it.",
    );
}
