import type { Readable } from 'node:stream';
import { blankElement, type Frame, type UiElement } from '../../language/element/element.ts';
import type { Orientation } from '../../language/steps/device-control.ts';
import type { Gesture } from '../device/gestures.ts';
import type { KeyStroke } from './keys.ts';

/** One way to see and touch an Android screen. */
export interface Automator {
  /** The hierarchy. `patience` is the seconds for which a failed read is tried again. */
  source(patience: number): Promise<string>;
  screenshot(): Promise<Buffer>;
  mjpeg?(signal: AbortSignal): Promise<Readable>;
  perform(gesture: Gesture): Promise<void>;
  /** As keys, so only ASCII. */
  typeKeys(text: string): Promise<void>;
  /** Rewrites the field with the focus, with any text. */
  setText?(text: string): Promise<void>;
  press(stroke: KeyStroke): Promise<void>;
  /** Where the keyboard is, if it shows. `shown` where only that is known. */
  keyboard(): Promise<Frame | 'shown' | undefined>;
  orientation(): Promise<Orientation>;
  setOrientation(orientation: Orientation): Promise<void>;
  setClipboard(text: string): Promise<void>;
  clipboard(): Promise<string>;
  close(): Promise<void>;
}

export function keyboardAt(frame: Frame): UiElement {
  return { ...blankElement('keyboard', null), traits: ['keyboard'], frame };
}
