import type { Readable } from 'node:stream';
import type { DeviceInfo } from '../../engine/driver.ts';
import {
  blankElement,
  type Frame,
  type Point,
  type Size,
  type UiElement,
} from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import {
  type Orientation,
  SYSTEM_ALERT,
  type SystemAlert,
} from '../../language/steps/device-control.ts';
import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import { seemingCover } from '../device/cover.ts';
import { type Commands, lockedOut, type Reading } from '../device/device.ts';
import type { Gesture } from '../device/gestures.ts';
import { request, unless, type WebDriverClient } from '../device/w3c-client.ts';
import { iosScreenOfJson } from './elements.ts';

const NOT_RUNNING = 1;
const KEY_TEXTS = new Map(Object.entries({ Enter: '\n', Tab: '\t', Space: ' ', Backspace: '\b' }));
/** XCUIKeyModifierFlags. */
const MODIFIERS = new Map(
  Object.entries({ Shift: 2, Control: 4, Alt: 8, Meta: 16, ControlOrMeta: 16 }),
);

/** For each of these, the agent asks the app about every node in turn. */
export const SKIPPED_ATTRIBUTES = 'visible,accessible,nativeAccessibilityElement,minValue,maxValue';

export const SETTINGS = { waitForIdleTimeout: 0, animationCoolOffTimeout: 0, snapshotMaxDepth: 62 };

/** The commands that WebDriverAgent and Appium spell differently. */
export interface Dialect {
  source(): Promise<unknown>;
  size(): Promise<Size>;
  type(text: string): Promise<unknown>;
  chord(keys: { key: string; modifierFlags: number }[]): Promise<unknown>;
  alertButtons(): Promise<string[]>;
  answerAlert(button: string): Promise<unknown>;
  pressButton(name: string): Promise<unknown>;
  appState(bundleId: string): Promise<number>;
  isLocked(): Promise<boolean>;
  launchApp(app: { bundleId: string; arguments: string[]; environment: object }): Promise<void>;
  activateApp(bundleId: string): Promise<void>;
  terminateApp(bundleId: string): Promise<void>;
}

/** WebDriverAgent itself, or Appium in front of it. */
interface Server {
  readonly client: WebDriverClient;
  readonly lost: AbortSignal;
  readonly mjpegUrl?: string;
  close(): Promise<void>;
}

/** The part of an iOS device that goes through WebDriver, however the device is reached. */
export class IosScreen {
  readonly info: DeviceInfo;
  readonly lost: AbortSignal;
  readonly treeLag = 0.5;
  protected readonly client: WebDriverClient;
  protected readonly screenCommands: Commands;
  protected appId = '';
  protected localeArguments: string[] = [];
  readonly #server: Server;
  readonly #dialect: Dialect;
  #display: { key: string; size: Size } | undefined;
  /** The name of the application whose tree showed when the app was last found running. */
  #ownerWhileRunning: string | undefined;

  constructor(info: DeviceInfo, server: Server, dialect: Dialect) {
    const client = (this.client = server.client);
    this.info = info;
    this.lost = server.lost;
    this.#server = server;
    this.#dialect = dialect;
    this.screenCommands = {
      setOrientation: (orientation) => client.setOrientation(orientation),
      pressButton: (button) => dialect.pressButton(button),
      background: () => dialect.pressButton('home'),
      foreground: () => dialect.activateApp(this.appId),
      handleSystemAlert: (button) => dialect.answerAlert(button),
      setPickerValue: async ({ wheel, value }) => {
        const found = await this.#find(wheel);
        if (!found) throw new UserError('The wheel left the screen before it was turned.');
        await client.send(`${found}/value`, { text: value });
      },
    };
  }

  async prepare({ appId, locale }: DeviceSettings): Promise<void> {
    const [region, language] = [locale.replace('-', '_'), locale.replace('_', '-')];
    this.appId = appId;
    this.localeArguments = ['-AppleLocale', region, '-AppleLanguages', `(${language})`];
    await this.client.configure({ defaultActiveApplication: appId });
  }

  async launch({ env, args }: Launch): Promise<void> {
    await this.stop();
    await this.#dialect.launchApp({
      bundleId: this.appId,
      arguments: [...args, ...this.localeArguments],
      environment: env,
    });
  }

  stop(): Promise<void> {
    return this.#dialect.terminateApp(this.appId);
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  async read(): Promise<Reading> {
    const source = await this.#dialect.source();
    const { application, ...screen } = iosScreenOfJson(source);
    // In landscape, the application's own frame may be that of portrait.
    const key = [screen.viewport, screen.elements[0]?.frame]
      .map((part) => JSON.stringify(part))
      .join();
    if (this.#display?.key !== key) this.#display = { key, size: await this.#dialect.size() };
    const { width, height } = this.#display.size;
    return {
      screen: { ...screen, viewport: { width, height } },
      raw: {
        format: 'json',
        get text() {
          return JSON.stringify(source, null, 1);
        },
      },
      owner: application,
    };
  }

  async endOfApp({ owner }: Reading): Promise<string | undefined> {
    // The home screen's name is blank, and there the app may end at any time.
    if (owner === this.#ownerWhileRunning && owner.trim() !== '') return undefined;
    if (owner.trim() === '' && (await this.#dialect.isLocked())) return lockedOut(this.info);
    if ((await this.#dialect.appState(this.appId)) === NOT_RUNNING)
      return 'The app has crashed, or was ended.';
    this.#ownerWhileRunning = owner;
    return undefined;
  }

  async focusedFrame(): Promise<Frame | undefined> {
    const active = await this.client.element('/element/active');
    type Rect = Record<'x' | 'y' | 'width' | 'height', number>;
    const rect =
      active &&
      (await this.client.read<Rect>(`${active}/rect`).catch(unless('stale element reference')));
    return rect ? [rect.x, rect.y, rect.width, rect.height] : undefined;
  }

  async systemAlert(): Promise<SystemAlert | undefined> {
    const buttons = await this.#dialect.alertButtons().catch(unless('no such alert'));
    const text =
      buttons &&
      (await this.client.read<string | null>('/alert/text').catch(unless('no such alert')));
    return buttons && { buttons, text: text ?? '' };
  }

  async overlay({ elements, snapshot: { viewport } }: ElementTree): Promise<UiElement | undefined> {
    const alert = elements.some(({ role }) => role === 'dialog')
      ? undefined
      : await this.systemAlert();
    const frame: Frame = [0, 0, viewport.width, viewport.height];
    return (
      alert && {
        ...blankElement(SYSTEM_ALERT, null),
        traits: ['systemAlert'],
        label: alert.text,
        frame,
      }
    );
  }

  /** The tree holds invisible nodes too, so a seeming cover is put to the device. */
  async coverOf(
    element: UiElement,
    point: Point,
    tree: ElementTree,
  ): Promise<UiElement | undefined> {
    const dialog = tree.elements.findLast(({ role }) => role === 'dialog');
    const isBehind =
      dialog &&
      tree.elements.indexOf(element) < tree.elements.indexOf(dialog) &&
      !tree.ancestorsOf(dialog).includes(element);
    const cover = seemingCover(element, point, tree) ?? (isBehind ? dialog : undefined);
    const found = cover && (await this.#find(element));
    const hittable =
      found &&
      (await this.client
        .read<unknown>(`${found}/attribute/hittable`)
        .catch(unless('stale element reference')));
    return String(hittable) === 'true' ? undefined : cover;
  }

  screenshot(): Promise<Buffer> {
    return this.client.screenshot();
  }

  async mjpeg(signal: AbortSignal): Promise<Readable | undefined> {
    const url = this.#server.mjpegUrl;
    return url === undefined ? undefined : request({ url }, '/', { signal });
  }

  perform(gesture: Gesture): Promise<void> {
    return this.client.perform(gesture);
  }

  async type(text: string): Promise<void> {
    await this.#dialect.type(text);
  }

  async replaceText(field: UiElement, text: string): Promise<void> {
    const active = field.entered ? await this.client.element('/element/active') : undefined;
    if (active) await this.client.send(`${active}/clear`);
    if (text !== '') await this.type(text);
  }

  async press(keys: string): Promise<void> {
    const names = keys.split('+');
    const last = names.pop() ?? '';
    const key = KEY_TEXTS.get(last) ?? /^(?:Key|Digit)?(.)$/.exec(last)?.[1];
    if (key === undefined || !names.every((name) => MODIFIERS.has(name)))
      throw new UserError(
        `Reins cannot press ${JSON.stringify(keys)} on iOS.`,
        'Enter, Tab, Space, Backspace, a character, or a chord such as ControlOrMeta+A',
      );
    if (names.length === 0) return this.type(key);
    const modifierFlags = names.reduce((flags, name) => flags | (MODIFIERS.get(name) ?? 0), 0);
    await this.#dialect.chord([{ key: key.toLowerCase(), modifierFlags }]);
  }

  orientation(): Promise<Orientation> {
    return this.client.orientation();
  }

  /** By its type and frame, so that no text of the app's becomes part of a query. */
  #find({ attributes, frame }: UiElement): Promise<string | undefined> {
    const edges = ['x', 'y', 'width', 'height'].map(
      (edge, at) => `rect.${edge} == ${Number(frame[at])}`,
    );
    const value = [`type == '${attributes.type?.replace(/\W/g, '')}'`, ...edges].join(' AND ');
    return this.client.element('/element', { using: 'predicate string', value });
  }
}
