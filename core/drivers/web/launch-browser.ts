// Which browser a target gets, and its start.
import { existsSync } from 'node:fs';
import { UserError } from '../../base/errors.ts';
import { type Engine, isChromiumBased } from '../../language/scenario/settings.ts';
import type { Target } from '../../project/target.ts';
import { launchChromium } from './chromium/launch.ts';
import { launchFailure, missingBrowser } from './failures.ts';
import { findBrowser, findHeadlessShell } from './find-browser.ts';
import type { Launched } from './launched.ts';
import { relayCertificate } from './traffic/relay-certificate.ts';

const DARK = 'dark';

/** Baselines are pictures of the full browser, which may draw otherwise than the headless shell. */
export async function executableFor(
  engine: Engine,
  { path, headless, engines }: Target['browser'],
  comparesPixels: boolean,
): Promise<string> {
  // In a matrix, one executable cannot be every browser.
  const isNamed = engines.length === 1 || engine === 'chromium';
  const isChromium = isChromiumBased(engine);
  const named = isNamed ? (isChromium && process.env.REINS_BROWSER_PATH) || path : undefined;
  const shell = async (): Promise<string | undefined> =>
    engine === 'chromium' && headless ? findHeadlessShell() : undefined;
  const executable =
    named ??
    (comparesPixels
      ? ((await findBrowser(engine)) ?? (await shell()))
      : ((await shell()) ?? (await findBrowser(engine))));
  if (!executable || !existsSync(executable)) throw missingBrowser(engine, executable);
  return executable;
}

/** What a scenario needs of its browser as a whole, as a context cannot be given it. */
export function flagsFor(engine: Engine, { access, browser }: Target): string[] {
  if (engine === 'firefox') return browser.colorScheme === 'dark' ? [DARK] : [];
  // A context's own setting reaches its pages, but not the scripts of its service workers.
  if (access.ignoreHttpsErrors) return ['--ignore-certificate-errors'];
  if (Object.keys(access.headers).length === 0) return [];
  return [`--ignore-certificate-errors-spki-list=${relayCertificate().digest}`];
}

export async function launchBrowser(
  engine: Engine,
  executablePath: string,
  headless: boolean,
  flags: string[],
): Promise<Launched> {
  const refuse = (error: unknown): never => {
    throw launchFailure(engine, executablePath, error);
  };
  if (engine !== 'firefox' && engine !== 'webkit')
    return launchChromium(executablePath, headless, flags).catch(refuse);

  const type = (await import('playwright'))[engine];
  // Only Playwright's own build of Firefox has its protocol. Any other is driven over BiDi.
  if (engine === 'firefox' && executablePath !== type.executablePath()) {
    const { launchFirefox } = await import('./firefox/launch.ts');
    return launchFirefox(executablePath, headless, flags.includes(DARK)).catch(refuse);
  }
  const browser = await type
    .launch({
      executablePath,
      headless,
      // Signals are the caller's to handle. The browser ends anyway once its pipe to us closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch(refuse);
  return { browser, close: () => browser.close() };
}

/** Closing it only disconnects. */
export async function attachTo(address: string): Promise<Launched> {
  const { chromium } = await import('playwright');
  const browser = await chromium.connectOverCDP(address, { noDefaults: true }).catch(() => {
    throw new UserError(
      `No browser answers at ${address}.`,
      `start Chrome with --remote-debugging-port=${new URL(address).port} and a --user-data-dir of its own`,
    );
  });
  return { browser, close: () => browser.close() };
}
