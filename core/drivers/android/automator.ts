import type { Readable } from 'node:stream';
import { blankElement, type Frame, type UiElement } from '../../language/element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { Orientation } from '../../language/steps/device-control.ts';
import type { Gesture } from '../device/gestures.ts';
import type { KeyStroke } from './keys.ts';

/** For the UiAutomator2 server, however it is reached. */
export const SETTINGS = { waitForIdleTimeout: 0, mapTestTagToResourceId: true };

/** One way to see and touch an Android screen. */
export interface Automator {
  /** The hierarchy. `patience` is the seconds for which a failed read is tried again. */
  source(patience: number, appId: string): Promise<string>;
  screenshot(): Promise<Buffer>;
  mjpeg?(signal: AbortSignal): Promise<Readable>;
  readonly keepsFingerDown?: boolean;
  perform(gesture: Gesture): Promise<void>;
  /** As keys, so only ASCII. */
  typeKeys(text: string): Promise<void>;
  /** Rewrites the field that the XPath finds, with any text. */
  setText?(xpath: string, text: string): Promise<void>;
  press(stroke: KeyStroke): Promise<void>;
  /** Where the keyboard is, if it shows. `shown` where only that is known. */
  keyboard(): Promise<Frame | 'shown' | undefined>;
  orientation(): Promise<Orientation>;
  setOrientation(orientation: Orientation): Promise<void>;
  setClipboard(text: string): Promise<void>;
  clipboard(): Promise<string>;
  close(): Promise<void>;
}

/** A WebView has the focus too while a field of its page does, and comes first. */
export function focusedXPath({ attributes }: UiElement): string {
  const [kind, owner] = [attributes.class, attributes.package].map((name = '') =>
    name.replaceAll('"', ''),
  );
  return `//*[@focused="true"][@class="${kind}"][@package="${owner}"]`;
}

export function noFocus(): UserError {
  return new UserError('No field has the focus, so no text was sent.');
}

export function keyboardAt(frame: Frame): UiElement {
  return { ...blankElement('keyboard', null), traits: ['keyboard'], frame };
}
