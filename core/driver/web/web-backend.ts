import { existsSync } from 'node:fs';
import { type Browser, type BrowserContextOptions, chromium, devices } from 'playwright';
import type { Target } from '../../config/target.ts';
import { UserError } from '../../element/errors.ts';
import type { Capability } from '../../steps/app.ts';
import { unknownName } from '../../steps/fields.ts';
import type { Backend, Driver, DriverEvent } from '../driver.ts';
import { launchFailure, missingBrowser } from './failures.ts';
import { findBrowser } from './find-browser.ts';
import { WEB_CAPABILITIES, WebDriver } from './web-driver.ts';

const FLAGS = [
  '--disable-background-networking',
  // A window and a headless page must lay out and scroll alike, or a recording would not replay.
  '--hide-scrollbars',
  '--disable-smooth-scrolling',
];

/** One browser. Each driver gets a context of its own in it. */
export class WebBackend implements Backend {
  readonly name = 'playwright';
  readonly capabilities: ReadonlySet<Capability> = WEB_CAPABILITIES;
  readonly #target: Target;
  #browser: Promise<Browser> | undefined;

  constructor(target: Target) {
    this.#target = target;
  }

  async start(): Promise<void> {
    this.#contextOptions();
    await this.#connectedBrowser();
  }

  async open(onEvent: (event: DriverEvent) => void): Promise<Driver> {
    const browser = await this.#connectedBrowser();
    const context = await browser.newContext(this.#contextOptions());
    const page = await context.newPage();
    return new WebDriver(page, await context.newCDPSession(page), this.#target, onEvent);
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
  }

  async #connectedBrowser(): Promise<Browser> {
    const earlier = this.#browser;
    const browser = await earlier?.catch(() => undefined);
    if (browser?.isConnected()) return browser;
    if (this.#browser === earlier) this.#browser = undefined;
    return (this.#browser ??= this.#launch());
  }

  async #launch(): Promise<Browser> {
    const { path, headless } = this.#target.browser;
    const executablePath = process.env.REINS_BROWSER_PATH || path || findBrowser();
    if (!executablePath || !existsSync(executablePath)) throw missingBrowser(executablePath);
    // Signals are the caller's to handle. The browser ends anyway once its pipe to us closes.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    return chromium.launch({ executablePath, headless, args: FLAGS, ...signals }).catch((error) => {
      throw launchFailure(executablePath, error);
    });
  }

  #contextOptions(): BrowserContextOptions {
    const { viewport, locale, timezone, colorScheme, emulate } = this.#target.browser;
    const device = emulate === 'desktop' ? { viewport } : devices[emulate];
    if (!device) throw new UserError(unknownName('device', emulate, Object.keys(devices)));
    return { ...device, locale, timezoneId: timezone, colorScheme, reducedMotion: 'reduce' };
  }
}
