// The UiAutomator2 server: two APKs that answer WebDriver on the device.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { SERVER_APK_PATH, TEST_APK_PATH, version } from 'appium-uiautomator2-server';
import type { Frame } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { STREAM_SETTINGS } from '../device/pictures.ts';
import { comesTrue } from '../device/polling.ts';
import { Refusal, request, WebDriverClient } from '../device/w3c-client.ts';
import type { AdbLink, DeviceProcess } from './adb-link.ts';
import { installApk } from './adb-server.ts';
import { type Automator, noFocus, SETTINGS } from './automator.ts';
import { keyActions, type KeyStroke } from './keys.ts';
import { rawScreenshot } from './raw-screenshot.ts';
import { windowReader } from './windows.ts';

const PACKAGE = 'io.appium.uiautomator2.server';
const HELPER = 'io.appium.settings';
const START_SECONDS = 30;
const INPUT_METHOD_WINDOW = 2;

/** The server has no authentication, so it must end when the connection does, however that ends. */
function instrumentLine(apiLevel: number): string {
  // To list a toast, the server sets a private field of Android's. Android 8 has no such checks.
  const unchecked = apiLevel >= 28 ? ' --no-hidden-api-checks' : '';
  return `trap 'am force-stop ${PACKAGE}' HUP; am instrument -w --no-window-animation${unchecked} -e disableAnalytics true ${PACKAGE}.test/androidx.test.runner.AndroidJUnitRunner & wait`;
}

export async function installServer(link: AdbLink): Promise<void> {
  const [described, hasTests] = await Promise.all([
    link.output('dumpsys', 'package', PACKAGE),
    link.output('pm', 'path', `${PACKAGE}.test`),
  ]);
  if (/versionName=(\S+)/.exec(described)?.[1] === version && hasTests.startsWith('package:'))
    return;
  // Appium signs its copies with a key of its own, over which these would not install.
  for (const name of [PACKAGE, `${PACKAGE}.test`]) await link.run('pm', 'uninstall', name);
  for (const apk of [SERVER_APK_PATH, TEST_APK_PATH]) await installApk(link.serial, apk);
}

export class ServerAutomator extends WebDriverClient implements Automator {
  readonly keepsFingerDown = true;
  readonly #readWindows = windowReader(this);
  readonly #link: AdbLink;
  readonly #apiLevel: number;
  #instrumentation: DeviceProcess | undefined;
  #givesRawPixels: boolean;

  constructor(link: AdbLink, name: string, apiLevel: number) {
    const crash = new UserError(
      `The UiAutomator2 server on ${name} has stopped.`,
      'run again, which restarts it. If it keeps stopping, exempt it from battery saving, or set driver.uiautomator2: false',
    );
    super({
      ...link.endpoint('tcp:6790'),
      name: 'The UiAutomator2 server',
      signal: link.lost,
      diagnose: async () => (await link.loss()) ?? link.giveUp(crash),
    });
    this.#link = link;
    this.#apiLevel = apiLevel;
    this.#givesRawPixels = apiLevel >= 28;
  }

  async start(): Promise<void> {
    const link = this.#link;
    const printed: string[] = [];
    let hasEnded = false;
    await link.run('am', 'force-stop', PACKAGE);
    this.#instrumentation = await link.start(
      instrumentLine(this.#apiLevel),
      (line) => printed.length < 50 && printed.push(line),
    );
    void this.#instrumentation.ended.then(() => (hasEnded = true));
    await comesTrue(START_SECONDS, async () => hasEnded || this.isUp());
    if (hasEnded || !(await this.isUp())) {
      const cause = printed.find((line) =>
        /already registered|Exception|shortMsg|Error/.test(line),
      );
      if (/already registered/.test(printed.join()))
        throw new UserError(
          'Another tool is automating this device, and Android allows only one.',
          'end its session (Appium, Maestro, a running instrumentation test)',
        );
      throw (
        (await link.loss()) ??
        new UserError(
          `The UiAutomator2 server did not start${cause ? `: ${cause.trim()}` : ` within ${START_SECONDS} s.`}`,
          'restart the device, or set driver.uiautomator2: false',
        )
      );
    }
    await this.configure({ ...SETTINGS, ...STREAM_SETTINGS, mjpegBilinearFiltering: true });
    await this.open();
  }

  async source(patience: number, appId: string): Promise<string> {
    const deadline = performance.now() + patience * 1000;
    for (;;) {
      try {
        return await this.#readWindows(appId);
      } catch (error) {
        // Between two windows there is no root, and the server has waited for one already.
        const isBetween =
          error instanceof Refusal && /root AccessibilityNodeInfo/.test(error.message);
        if (!isBetween || performance.now() > deadline) throw error;
      }
    }
  }

  override async screenshot(): Promise<Buffer> {
    const png = this.#givesRawPixels ? await rawScreenshot(this.#link) : undefined;
    this.#givesRawPixels = png !== undefined;
    return png ?? super.screenshot();
  }

  mjpeg(signal: AbortSignal): Promise<Readable> {
    return request(this.#link.endpoint('tcp:7810'), '/', { signal });
  }

  typeKeys(text: string): Promise<void> {
    return this.send('/actions', keyActions(text));
  }

  async setText(xpath: string, text: string): Promise<void> {
    const field = await this.element('/element', { strategy: 'xpath', selector: xpath });
    if (!field) throw noFocus();
    await this.send(`${field}/value`, { text, replace: true });
  }

  press(stroke: KeyStroke): Promise<void> {
    return this.send('/appium/device/press_keycode', stroke);
  }

  async keyboard(): Promise<Frame | undefined> {
    type Window = { type: number; rect: Record<'x' | 'y' | 'width' | 'height', number> };
    const windows = await this.read<Window[]>('/appium/list_windows', {
      skipScreenshots: true,
    });
    const rect = windows.find(({ type }) => type === INPUT_METHOD_WINDOW)?.rect;
    return rect && [rect.x, rect.y, rect.width, rect.height];
  }

  setClipboard(text: string): Promise<void> {
    return this.send('/appium/device/set_clipboard', {
      content: Buffer.from(text).toString('base64'),
    });
  }

  async clipboard(): Promise<string> {
    const encoded = await (this.#apiLevel < 29
      ? this.read<string>('/appium/device/get_clipboard', {})
      : this.#clipboardAsKeyboard());
    return Buffer.from(encoded, 'base64').toString();
  }

  override async close(): Promise<void> {
    // A device that is gone has stopped the server through the shell's trap.
    if (!(await this.#link.loss()))
      await this.#link.run('am', 'force-stop', PACKAGE).catch(() => undefined);
    await this.#instrumentation?.kill();
  }

  /** From Android 10 only the keyboard may read the clipboard, so a helper becomes it for a moment. */
  async #clipboardAsKeyboard(): Promise<string> {
    const link = this.#link;
    if (!(await link.output('pm', 'path', HELPER)).startsWith('package:')) {
      const home = path.dirname(createRequire(import.meta.url).resolve(`${HELPER}/package.json`));
      await installApk(link.serial, path.join(home, 'apks', 'settings_apk-debug.apk'));
    }
    const [usual, helper] = [
      await link.output('settings', 'get', 'secure', 'default_input_method'),
      `${HELPER}/.AppiumIME`,
    ];
    try {
      for (const verb of ['enable', 'set']) await link.run('ime', verb, helper);
      const answer = await link.output(
        'am',
        'broadcast',
        '-n',
        `${HELPER}/.receivers.ClipboardReceiver`,
        '-a',
        `${HELPER}.clipboard.get`,
      );
      const encoded = /data="([^"]*)"/.exec(answer)?.[1];
      if (encoded === undefined)
        throw new UserError(`Cannot read the clipboard: ${answer.split('\n').at(-1)}`);
      return encoded;
    } finally {
      if (usual !== helper) {
        await link.run('ime', 'set', usual);
        await link.run('ime', 'disable', helper);
      }
    }
  }
}
