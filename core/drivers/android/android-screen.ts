import type { Readable } from 'node:stream';
import type { DeviceInfo } from '../../engine/driver.ts';
import type { Frame, Point, Size, UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import { withCommas } from '../../base/limits.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import type { Orientation } from '../../language/steps/device-control.ts';
import { seemingCover } from '../device/cover.ts';
import type { Commands, Reading } from '../device/device.ts';
import type { Gesture } from '../device/gestures.ts';
import { sizeOfPng } from '../device/pictures.ts';
import { type Automator, focusedXPath, keyboardAt } from './automator.ts';
import { androidScreen } from './elements.ts';
import { BACK, BUTTON_CODES, isTypeable, strokeOf } from './keys.ts';
import { needsServer } from './shell-automator.ts';

/** How much of the screen's height a keyboard may take, where its frame is not known. */
const KEYBOARD_SHARE = { portrait: 0.5, landscape: 0.75 };
/** The server takes requests of up to 64 KB, in which a key is some 70 bytes. */
const MOST_BYTES = 65_000;
const KEYS_AT_ONCE = 500;

function requireRoomFor(encoded: string): void {
  const bytes = Buffer.byteLength(encoded);
  if (bytes > MOST_BYTES)
    throw new UserError(
      `Android takes at most ${withCommas(MOST_BYTES)} bytes of text at once, and this one needs ${withCommas(bytes)}.`,
    );
}

/** The part of an Android device that sees and touches, however the device is reached. */
export class AndroidScreen {
  readonly info: DeviceInfo;
  readonly lost: AbortSignal;
  readonly treeLag = 4;
  readonly keepsFingerDown: boolean | undefined;
  protected appId = '';
  protected readonly automator: Automator;
  protected readonly screenCommands: Commands;
  #display: { key: string; size: Size } | undefined;

  constructor(info: DeviceInfo, lost: AbortSignal, automator: Automator) {
    this.info = info;
    this.lost = lost;
    this.automator = automator;
    this.keepsFingerDown = automator.keepsFingerDown;
    this.screenCommands = {
      setOrientation: (orientation) => automator.setOrientation(orientation),
      pressButton: (button) => automator.press({ keycode: BUTTON_CODES[button] }),
      setClipboard: async ({ text }) => {
        requireRoomFor(Buffer.from(text).toString('base64'));
        await automator.setClipboard(text);
      },
    };
  }

  async read(patience: number): Promise<Reading> {
    const text = await this.automator.source(patience, this.appId);
    const { rotation, ...screen } = androidScreen(text);
    // A window may leave out a cutout or the bars, and only a picture shows the whole display.
    const { width, height } = screen.viewport;
    const known = this.#display;
    if (known?.key !== rotation || width > known.size.width || height > known.size.height) {
      const size = await this.screenshot().then(sizeOfPng, () => undefined);
      const fits = size && size.width >= width && size.height >= height;
      this.#display = { key: rotation, size: fits ? size : screen.viewport };
    }
    return {
      screen: { ...screen, viewport: this.#display?.size ?? screen.viewport },
      raw: { text, format: 'xml' },
      owner: screen.elements[0]?.attributes.package ?? '',
    };
  }

  async overlay({ elements, snapshot }: ElementTree): Promise<UiElement | undefined> {
    if (!elements.some(({ focused, accepts }) => focused && accepts === 'text')) return undefined;
    const keyboard = await this.automator.keyboard();
    const { width, height } = snapshot.viewport;
    const share = KEYBOARD_SHARE[width > height ? 'landscape' : 'portrait'];
    const guessed: Frame = [0, height * (1 - share), width, height * share];
    return keyboard && keyboardAt(keyboard === 'shown' ? guessed : keyboard);
  }

  /** While the keyboard shows, Back closes it and nothing else. */
  dismissOverlay(): Promise<void> {
    return this.back();
  }

  async coverOf(
    element: UiElement,
    point: Point,
    tree: ElementTree,
  ): Promise<UiElement | undefined> {
    return seemingCover(element, point, tree);
  }

  screenshot(): Promise<Buffer> {
    return this.automator.screenshot();
  }

  async mjpeg(signal: AbortSignal): Promise<Readable | undefined> {
    return this.automator.mjpeg?.(signal);
  }

  perform(gesture: Gesture): Promise<void> {
    return this.automator.perform(gesture);
  }

  async type(text: string, focused: () => Promise<UiElement | undefined>): Promise<void> {
    if (isTypeable(text)) return this.#typeKeys(text);
    if (!this.automator.setText) throw needsServer('Text beyond ASCII');
    const field = await focused();
    if (!field)
      throw new UserError(
        'Android takes text beyond ASCII only in a field, and none has the focus.',
      );
    if (field.traits.includes('secureTextField') && field.entered)
      throw new UserError(
        'Text beyond ASCII cannot be added to a password that is begun.',
        '`fill` with the whole password',
      );
    await this.#setText(field, (field.entered ?? '') + text);
  }

  async replaceText(field: UiElement, text: string): Promise<void> {
    if (this.automator.setText || !isTypeable(text)) return this.#setText(field, text);
    await this.caretToEnd();
    for (let left = [...(field.entered ?? '')].length; left > 0; left--)
      await this.press('Backspace');
    await this.#typeKeys(text);
  }

  async press(keys: string): Promise<void> {
    await this.automator.press(strokeOf(keys));
  }

  /** End alone stops at the end of the line. */
  caretToEnd(): Promise<void> {
    return this.press(this.automator.setText ? 'Control+End' : 'End');
  }

  back(): Promise<void> {
    return this.automator.press({ keycode: BACK });
  }

  orientation(): Promise<Orientation> {
    return this.automator.orientation();
  }

  clipboard(): Promise<string> {
    return this.automator.clipboard();
  }

  async #typeKeys(text: string): Promise<void> {
    for (let at = 0; at < text.length; at += KEYS_AT_ONCE)
      await this.automator.typeKeys(text.slice(at, at + KEYS_AT_ONCE));
  }

  async #setText(field: UiElement, text: string): Promise<void> {
    const { automator } = this;
    if (!automator.setText) throw needsServer('Text beyond ASCII');
    requireRoomFor(JSON.stringify(text));
    // The server presses Enter after a text that ends in a backslash and an n.
    const isTrap = text.endsWith('\\n');
    await automator.setText(focusedXPath(field), isTrap ? text.slice(0, -1) : text);
    if (isTrap) await automator.typeKeys('n');
  }
}
