import { createRequire } from 'node:module';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import pageWatch from 'virtual:page-watch';
import { readClientCertificate } from '../../project/client-certificate.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { type Engine, isChromiumBased } from '../../language/scenario/settings.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';
import { shiftedTime } from '../../language/steps/schema/strftime.ts';
import type { Backend, DriverEvent, Opening } from '../../engine/driver.ts';
import { carryDrags } from './firefox/drag-and-drop.ts';
import { reportSockets } from './firefox/sockets.ts';
import type { Launched } from './launched.ts';
import { attachTo, executableFor, flagsFor, launchBrowser } from './launch-browser.ts';
import type { OriginHeaders } from './traffic/origin-headers.ts';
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
  'scripts',
  'cookies',
];

/** Playwright takes long to load, so it does that while the browser starts. */
const devices = (): typeof import('playwright').devices =>
  (createRequire(import.meta.url)('playwright') as typeof import('playwright')).devices;

/** A browser that Playwright Test has started, and will end. */
export interface LentBrowser {
  browser: Browser;
  /** Playwright's config gives the viewport, the locale and the like. */
  followsConfig: boolean;
}

/** One kind of browser. Each driver gets a context of its own in it. */
export class WebBackend implements Backend {
  readonly name = 'playwright';
  readonly engine: Engine;
  version: string | undefined;
  readonly #target: Target;
  readonly #lent: LentBrowser | undefined;
  readonly #isChromium: boolean;
  readonly #withHeaders = new WeakMap<Browser, Promise<OriginHeaders>>();
  /** By executable and flags. */
  readonly #browsers = new Map<string, Promise<Launched>>();

  constructor(target: Target, engine: Engine = 'chromium', lent?: LentBrowser) {
    this.#lent = lent;
    this.#target = target;
    this.engine = engine;
    this.#isChromium = isChromiumBased(engine);
  }

  capabilitiesFor({ network, browser }: Target): ReadonlySet<Capability> {
    const capabilities = new Set(ALWAYS);
    if (network) capabilities.add('network');
    if (this.#isChromium) capabilities.add('touch').add('fileDrops');
    if (this.#isChromium && devices()[browser.emulate]?.hasTouch) capabilities.add('touchScreen');
    return capabilities;
  }

  async start({ comparesPixels }: Pick<Opening, 'comparesPixels'> = {}): Promise<void> {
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
    await this.#connectedBrowser(this.#target, comparesPixels);
  }

  async open(opening: Opening, onEvent: (event: DriverEvent) => void): Promise<BrowserDriver> {
    const { headless, attach } = this.#target.browser;
    // The contexts of one browser share a clipboard. One with a window uses the system's.
    const isApart = opening.pastes && headless && !attach;
    if (!isApart)
      return this.#openIn(
        await this.#connectedBrowser(opening.target, opening.comparesPixels),
        opening,
        onEvent,
      );
    const own = await this.#launch(
      await this.#executable(opening.comparesPixels),
      flagsFor(this.engine, opening.target),
    );
    return this.#openIn(own, opening, onEvent, own.close).catch(async (error: unknown) => {
      await own.close();
      throw error;
    });
  }

  async close(): Promise<void> {
    const browsers = [...this.#browsers.values()];
    this.#browsers.clear();
    await Promise.all(browsers.map(async (one) => (await one.catch(() => undefined))?.close()));
  }

  async #openIn(
    launched: Launched,
    { target, mocks = [], clock, signedIn: stored, delay, refuses, judgesBody }: Opening,
    onEvent: (event: DriverEvent) => void,
    onClosed?: () => Promise<void>,
  ): Promise<BrowserDriver> {
    const { browser, pipe, relay } = launched;
    await this.#addHeaders(launched, target);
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
        pipe,
        relay,
        signedIn,
        delay,
        refuses,
        judgesBody,
        clockOffsetMs,
        onClosed,
      },
      onEvent,
    );
    if (start !== undefined) await own?.clock.setSystemTime(start);
    // After the clock, whose timers take the place of the browser's.
    await context.addInitScript(pageWatch);
    if (relay && own)
      await Promise.all([
        own.addInitScript(carryDrags),
        // Firefox tells nothing of its requests, and has no preference that turns it off.
        own.addInitScript('delete window.SharedWorker'),
        reportSockets(own),
      ]);
    await driver.setMocks(target.network ? mocks : []);
    await context.newPage();
    return driver;
  }

  async #addHeaders(launched: Launched, target: Target): Promise<void> {
    const [{ browser }, { headers }] = [launched, target.access];
    if (Object.keys(headers).length === 0) return;
    const wrong = Object.entries(headers).find(
      ([name, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[\0\r\n]/.test(value),
    );
    if (wrong)
      throw new UserError(
        `${JSON.stringify(wrong[0])} in app.headers is not a header's name, or its value has a line break.`,
      );
    const adding =
      this.#withHeaders.get(browser) ??
      import('./traffic/origin-headers.ts').then(({ OriginHeaders }) =>
        OriginHeaders.start(launched, target),
      );
    this.#withHeaders.set(browser, adding);
    (await adding).target = target;
  }

  async #executable(comparesPixels = false): Promise<string> {
    const { browser } = this.#target;
    return browser.attach || executableFor(this.engine, browser, comparesPixels);
  }

  async #connectedBrowser(target: Target, comparesPixels?: boolean): Promise<Launched> {
    if (this.#lent) return { browser: this.#lent.browser, close: async () => {} };
    const executable = await this.#executable(comparesPixels);
    const flags = flagsFor(this.engine, target);
    const key = [executable, ...flags].join(' ');
    const earlier = this.#browsers.get(key);
    const launched = await earlier?.catch(() => undefined);
    if (launched?.browser.isConnected()) return launched;
    const current = this.#browsers.get(key);
    const next = current && current !== earlier ? current : this.#launch(executable, flags);
    this.#browsers.set(key, next);
    return next;
  }

  async #launch(executable: string, flags: string[]): Promise<Launched> {
    const { headless, attach } = this.#target.browser;
    const launched = await (attach
      ? attachTo(attach)
      : launchBrowser(this.engine, executable, headless, flags));
    this.version = launched.browser.version();
    return launched;
  }

  #contextOptions({ url, access, browser }: Target): BrowserContextOptions {
    const { viewport, locale, timezone, colorScheme, emulate } = browser;
    const device = emulate === 'desktop' ? { viewport } : devices()[emulate];
    if (!device) throw new UserError(unknownName('device', emulate, Object.keys(devices())));
    if (this.engine === 'firefox' && 'isMobile' in device && device.isMobile)
      throw new UserError(
        `Firefox cannot emulate a phone or a tablet, such as ${emulate}.`,
        'a `viewport` of that size, or a Chromium-based browser',
      );
    return {
      ...(!this.#lent?.followsConfig && { ...device, locale, timezoneId: timezone, colorScheme }),
      reducedMotion: 'reduce',
      proxy: access.proxy,
      ignoreHTTPSErrors: access.ignoreHttpsErrors,
      httpCredentials: access.basicAuth && { ...access.basicAuth, origin: new URL(url).origin },
    };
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
