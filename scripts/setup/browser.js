import { spawnSync } from 'node:child_process';
import { run, runTool, SetupError, TO_STDERR } from './run.js';

async function installFromDebian() {
  if (process.getuid?.() !== 0 || spawnSync('apt-get', ['--version']).error) return;
  console.error('Installing the chromium package with apt-get…');
  const options = { ...TO_STDERR, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  // One unreachable source fails the update, though the others may well have the package.
  await run('apt-get', ['update', '-qq'], options);
  await run('apt-get', ['install', '-y', '-qq', 'chromium'], options);
}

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

  await installFromDebian();
  if (findBrowser()) return;

  throw new SetupError(
    'Reins needs Chrome, Edge or Chromium, and could not install one.\n' +
      'Install one (on Debian: sudo apt-get install chromium), or set REINS_BROWSER_PATH to its executable.',
  );
}
