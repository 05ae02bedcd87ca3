// What every Android has: `uiautomator dump` and `input`. Each call starts a process on the device.
import pLimit from 'p-limit';
import type { Point } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { Orientation } from '../../language/steps/device-control.ts';
import type { Gesture } from '../device/gestures.ts';
import { comesTrue } from '../device/polling.ts';
import { sizeOfPng } from '../device/pictures.ts';
import type { AdbLink } from './adb-link.ts';
import type { Automator } from './automator.ts';
import { type KeyStroke, modifierCodes, strokeOf } from './keys.ts';

const LONG_PRESS_MS = 400;

export function needsServer(what: string): UserError {
  return new UserError(
    `${what} needs the UiAutomator2 server, which is not in use on this device.`,
    'driver.uiautomator2: true, on Android 8 or later',
  );
}

export class ShellAutomator implements Automator {
  readonly #link: AdbLink;
  readonly #apiLevel: number;
  /** A second dump at the same time would be killed. */
  readonly #inTurn = pLimit(1);

  constructor(link: AdbLink, apiLevel: number) {
    this.#link = link;
    this.#apiLevel = apiLevel;
  }

  source(patience: number): Promise<string> {
    return this.#inTurn(() => this.#dump(patience));
  }

  async screenshot(): Promise<Buffer> {
    const { stdout } = await this.#link.run('screencap', '-p');
    // A device with several displays prints a warning first.
    const start = stdout.indexOf('\x89PNG', 0, 'latin1');
    if (start < 0) throw new UserError('The device gave no screenshot. The app may forbid them.');
    return stdout.subarray(start);
  }

  async perform({ paths: [path = [], second], hold, move, rest, times }: Gesture): Promise<void> {
    if (second) throw needsServer('A second finger');
    const [from, to] = [path[0], path.at(-1)].map((point) =>
      [(point as Point).x, (point as Point).y].map(Math.round),
    ) as [number[], number[]];
    const isTap = path.length === 1 && hold < LONG_PRESS_MS;
    const verb = path.length > 1 && hold >= LONG_PRESS_MS ? 'draganddrop' : 'swipe';
    // `input` cannot rest before it lifts, so it moves slowly enough not to fling.
    const words = isTap
      ? ['tap', ...from]
      : [verb, ...from, ...to, Math.round(path.length === 1 ? hold : move + 2 * rest)];
    for (let count = 0; count < times; count++) await this.#input(words);
  }

  async typeKeys(text: string): Promise<void> {
    // `input text` reads %s as a space, so a literal one is sent in two parts.
    for (const part of text.split(/(?<=%)(?=s)|([\t\n])/).filter(Boolean)) {
      if (part === '\n' || part === '\t')
        await this.press(strokeOf(part === '\n' ? 'Enter' : 'Tab'));
      else await this.#input(['text', part.replaceAll(' ', '%s')]);
    }
  }

  async press(stroke: KeyStroke): Promise<void> {
    const held = modifierCodes(stroke);
    if (held.length > 0 && this.#apiLevel < 33) throw needsServer('Before Android 13, a chord');
    await this.#input([held.length > 0 ? 'keycombination' : 'keyevent', ...held, stroke.keycode]);
  }

  async keyboard(): Promise<'shown' | undefined> {
    return /mInputShown=true/.test(await this.#link.output('dumpsys', 'input_method'))
      ? 'shown'
      : undefined;
  }

  async orientation(): Promise<Orientation> {
    const { width, height } = sizeOfPng(await this.screenshot());
    return width > height ? 'landscape' : 'portrait';
  }

  async setOrientation(orientation: Orientation): Promise<void> {
    const [, width, height] = /(\d+)x(\d+)/.exec(await this.#link.output('wm', 'size')) ?? [];
    const isNatural = Number(width) > Number(height) === (orientation === 'landscape');
    for (const setting of [
      ['accelerometer_rotation', '0'],
      ['user_rotation', isNatural ? '0' : '1'],
    ])
      await this.#link.quietly('turn the device', 'settings', 'put', 'system', ...setting);
  }

  async setClipboard(): Promise<never> {
    throw needsServer('The clipboard');
  }

  clipboard(): Promise<never> {
    return this.setClipboard();
  }

  async close(): Promise<void> {}

  #input(words: (string | number)[]): Promise<void> {
    return this.#link.quietly('send input', 'input', ...words.map(String));
  }

  async #dump(patience: number): Promise<string> {
    let output = '';
    await comesTrue(patience, async () => {
      output = await this.#link.inTerminal('uiautomator', 'dump', '/dev/tty');
      // Neither of these is an empty screen, though the exit code is 0.
      return !/^ERROR: (null root node|could not get idle state)/m.test(output);
    });
    if (output.includes('<hierarchy')) return output;
    const loss = await this.#link.loss();
    if (loss) throw loss;
    if (output.includes('idle state'))
      throw new UserError(
        'The screen never goes idle, so `uiautomator dump` cannot read it.',
        'stop the animation, or use the UiAutomator2 server, which does not wait',
      );
    if (output.includes('null root'))
      throw new UserError('Android shows no window to read.', 'wake and unlock the device');
    throw new UserError(
      `\`uiautomator dump\` failed: ${output.trim() || 'it was killed'}.`,
      'end any other tool that automates this device; Android allows only one',
    );
  }
}
