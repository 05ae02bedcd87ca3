import { existsSync } from 'node:fs';
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  devices,
  firefox,
  webkit,
} from 'playwright';
import pageWatch from 'virtual:page-watch';
import { readClientCertificate } from '../../project/client-certificate.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import type { Engine } from '../../language/scenario/settings.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';
import { shiftedTime } from '../../language/steps/schema/strftime.ts';
import type { Backend, Driver, DriverEvent, Opening } from '../../engine/driver.ts';
import { CHROMIUM_FLAGS } from './chromium-flags.ts';
import { launchFailure, missingBrowser, unfitFirefox } from './failures.ts';
import { findBrowser } from './find-browser.ts';
import { sendHeadersTo } from './traffic/origin-headers.ts';
import { ownTabsIn } from './page-group.ts';
import type { SignedIn } from './signed-in.ts';
import { BrowserDriver } from './browser-driver.ts';

const ALWAYS: Capability[] = [
  'hover',
  'navigation',
  'options',
  'css',
  'attributes',
  'selection',
  'tabs',
  'files',
  'dialogs',
];

/** One browser. Each driver gets a context of its own in it. */
export class WebBackend implements Backend {
  readonly name = 'playwright';
  readonly engine: Engine;
  version: string | undefined;
  readonly #target: Target;
  readonly #isChromium: boolean;
  readonly #withHeaders = new WeakMap<Browser, Promise<void>>();
  #browser: Promise<Browser> | undefined;

  constructor(target: Target, engine: Engine = 'chromium') {
    this.#target = target;
    this.engine = engine;
    this.#isChromium = engine !== 'firefox' && engine !== 'webkit';
  }

  capabilitiesFor({ network, browser }: Target): ReadonlySet<Capability> {
    const capabilities = new Set(ALWAYS);
    if (network) capabilities.add('network');
    if (this.#isChromium) capabilities.add('touch');
    if (this.#isChromium && devices[browser.emulate]?.hasTouch) capabilities.add('touchScreen');
    return capabilities;
  }

  async start(): Promise<void> {
    const { access, browser } = this.#target;
    if (!this.#isChromium && (Object.keys(access.headers).length > 0 || browser.cpuSlowdown > 1)) {
      throw new UserError(
        `app.headers and cpuSlowdown need a Chromium-based browser, which ${this.engine} is not.`,
      );
    }
    const needsOwnBrowser =
      Object.keys(access.headers).length > 0 ||
      access.basicAuth ||
      access.proxy ||
      this.#target.clientCertificate;
    if (browser.attach && (needsOwnBrowser || !this.#isChromium))
      throw new UserError(
        '`attach` takes Chrome or Edge as it is: with no headers, basicAuth, proxy or clientCertificate.',
      );
    this.#contextOptions(this.#target);
    await this.#connectedBrowser();
  }

  async open(opening: Opening, onEvent: (event: DriverEvent) => void): Promise<Driver> {
    const { headless, attach } = this.#target.browser;
    // The contexts of one browser share a clipboard. One with a window uses the system's.
    const isApart = opening.pastes && headless && !attach;
    if (!isApart) return this.#openIn(await this.#connectedBrowser(), opening, onEvent);
    const browser = await this.#launch();
    return this.#openIn(browser, opening, onEvent, () => browser.close()).catch(
      async (error: unknown) => {
        await browser.close();
        throw error;
      },
    );
  }

  async close(): Promise<void> {
    const browser = await this.#browser?.catch(() => undefined);
    this.#browser = undefined;
    await browser?.close();
  }

  async #openIn(
    browser: Browser,
    { target, mocks = [], clock, signedIn: stored, delay, refuses }: Opening,
    onEvent: (event: DriverEvent) => void,
    onClosed?: () => Promise<void>,
  ): Promise<Driver> {
    await this.#addHeaders(browser, target);
    const signedIn = stored === undefined ? undefined : (JSON.parse(stored) as SignedIn);
    const [shared] = target.browser.attach ? browser.contexts() : [];
    if (shared && (signedIn ?? clock))
      throw new UserError(
        "With `attach`, a `session` or a `clock` would change the user's browser.",
      );
    const certificate = readClientCertificate(target);
    const own = shared
      ? undefined
      : await browser.newContext({
          ...this.#contextOptions(target),
          clientCertificates: certificate && [
            { ...certificate, origin: new URL(target.url).origin },
          ],
          storageState: signedIn?.storageState,
        });
    const context = own ?? ownTabsIn(shared as BrowserContext, target.browser.viewport);
    const capabilities = this.capabilitiesFor(target);
    const start = clock ? instantOf(clock, target.browser.timezone) : undefined;
    const clockOffsetMs = start === undefined ? undefined : start - Date.now();
    const driver = new BrowserDriver(
      {
        context,
        target,
        capabilities,
        isChromium: this.#isChromium,
        signedIn,
        delay,
        refuses,
        clockOffsetMs,
        onClosed,
      },
      onEvent,
    );
    if (start !== undefined) await own?.clock.setSystemTime(start);
    // After the clock, whose timers take the place of the browser's.
    await context.addInitScript(pageWatch);
    await driver.setMocks(target.network ? mocks : []);
    await context.newPage();
    return driver;
  }

  async #addHeaders(browser: Browser, { url, access: { headers } }: Target): Promise<void> {
    if (Object.keys(headers).length === 0) return;
    const wrong = Object.entries(headers).find(
      ([name, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[\0\r\n]/.test(value),
    );
    if (wrong)
      throw new UserError(
        `${JSON.stringify(wrong[0])} in app.headers is not a header's name, or its value has a line break.`,
      );
    if (!this.#withHeaders.has(browser))
      this.#withHeaders.set(browser, sendHeadersTo(browser, new URL(url).origin, headers));
    await this.#withHeaders.get(browser);
  }

  async #connectedBrowser(): Promise<Browser> {
    const earlier = this.#browser;
    const browser = await earlier?.catch(() => undefined);
    if (browser?.isConnected()) return browser;
    if (this.#browser === earlier) this.#browser = undefined;
    return (this.#browser ??= this.#launch());
  }

  async #launch(): Promise<Browser> {
    const { engine } = this;
    const { path, headless, engines, attach } = this.#target.browser;
    if (attach) return this.#attachTo(attach);
    // In a matrix, one executable cannot be every browser.
    const isNamed = engines.length === 1 || engine === 'chromium';
    const named = isNamed
      ? (this.#isChromium && process.env.REINS_BROWSER_PATH) || path
      : undefined;
    const executablePath = named ?? findBrowser(engine);
    if (!executablePath || !existsSync(executablePath))
      throw missingBrowser(engine, executablePath);

    const type = engine === 'firefox' ? firefox : engine === 'webkit' ? webkit : chromium;
    // Only Playwright's own build of Firefox has its protocol. Any other is driven over BiDi.
    const isStockFirefox = engine === 'firefox' && executablePath !== firefox.executablePath();
    const browser = await type
      .launch({
        executablePath,
        headless,
        args: this.#isChromium ? CHROMIUM_FLAGS : [],
        // With no locale, as in many containers, Chromium cannot read a file whose name is not ASCII.
        env:
          process.platform === 'linux' && !process.env.LANG
            ? { ...process.env, LANG: 'C.UTF-8' }
            : undefined,
        channel: isStockFirefox ? 'moz-firefox' : undefined,
        // Signals are the caller's to handle. The browser ends anyway once its pipe to us closes.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      })
      .catch((error: unknown) => {
        throw launchFailure(engine, executablePath, error);
      });
    this.version = browser.version();
    if (isStockFirefox) await requireContexts(browser, executablePath);
    return browser;
  }

  /** Closing it only disconnects. */
  async #attachTo(address: string): Promise<Browser> {
    const browser = await chromium.connectOverCDP(address, { noDefaults: true }).catch(() => {
      throw new UserError(
        `No browser answers at ${address}.`,
        `start Chrome with --remote-debugging-port=${new URL(address).port} and a --user-data-dir of its own`,
      );
    });
    this.version = browser.version();
    return browser;
  }

  #contextOptions({ url, access, browser }: Target): BrowserContextOptions {
    const { viewport, locale, timezone, colorScheme, emulate } = browser;
    const device = emulate === 'desktop' ? { viewport } : devices[emulate];
    if (!device) throw new UserError(unknownName('device', emulate, Object.keys(devices)));
    return {
      ...device,
      ...(this.engine === 'firefox' && { isMobile: undefined }),
      locale,
      timezoneId: timezone,
      colorScheme,
      reducedMotion: 'reduce',
      proxy: access.proxy,
      ignoreHTTPSErrors: access.ignoreHttpsErrors,
      httpCredentials: access.basicAuth && { ...access.basicAuth, origin: new URL(url).origin },
    };
  }
}

/** A Firefox that lacks a command which Playwright sends would fail every scenario alike. */
async function requireContexts(browser: Browser, executable: string): Promise<void> {
  try {
    await (await browser.newContext()).close();
  } catch (error) {
    await browser.close();
    throw unfitFirefox(executable, browser.version(), error);
  }
}

/** A time with no zone is one on the browser's wall clock. */
function instantOf(iso: string, timeZone: string): number {
  if (/T.*(Z|[+-]\d\d:\d\d)$/.test(iso)) return Date.parse(iso);
  const wall = Date.parse(iso.includes('T') ? `${iso}Z` : iso);
  const offsetAt = (instant: number): number =>
    shiftedTime(instant, timeZone, 0).offsetMinutes * 60_000;
  return wall - offsetAt(wall - offsetAt(wall));
}
