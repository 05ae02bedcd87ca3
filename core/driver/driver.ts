import type { Point } from '../element/element.ts';
import type { UserError } from '../element/errors.ts';
import type { App, Capability, ReachOptions } from '../steps/app.ts';

export interface Picture {
  data: Uint8Array<ArrayBuffer>;
  format: 'jpeg' | 'png';
}

export type DriverEvent =
  | { type: 'console'; level: 'error' | 'warning' | 'info'; text: string }
  /** `status` is null when the request failed in transport. */
  | { type: 'request'; method: string; url: string; status: number | null; durationMs: number }
  | { type: 'requestSent'; method: string; url: string }
  /** Something that the app did and Reins could not follow, such as opening a dialog. */
  | { type: 'warning'; text: string }
  | { type: 'navigated' }
  /** The app is gone, and the driver can only be closed. */
  | { type: 'lost'; error: UserError };

/** What is directly under the pointer. Cheap enough to ask on every move. */
export interface Pointed {
  ref: string;
  cursor: string;
  /** The element that a wheel would scroll there, unless that is the whole screen. */
  scroller: string | undefined;
}

/** One running app, with no state from any other. */
export interface Driver extends App {
  /** Starts the app and waits until it is ready. */
  launch(): Promise<void>;
  /** The screen, with those elements painted black. */
  screenshot(blackOut: string[]): Promise<Picture>;
  /** Sends a picture whenever the screen changes, until the driver closes. */
  frames(onFrame: (picture: Picture) => void): Promise<void>;
  pointedAt(point: Point): Promise<Pointed | undefined>;
  /** Refs: of what a person means by pointing there, to act or to look, then of all else there. */
  pick(point: Point, purpose?: ReachOptions['purpose']): Promise<string[]>;
  /** Whether the field has a listener of its own for single keys. */
  listensToKeys(ref: string): Promise<boolean>;
  /** Rewords an error of one of its calls for the user, where it can. */
  explain(error: unknown): unknown;
  close(): Promise<void>;
}

/** What drivers are opened on: a browser, or a device. */
export interface Backend {
  readonly name: string;
  readonly capabilities: ReadonlySet<Capability>;
  /** Throws when the backend cannot be used at all. Calling it again does nothing. */
  start(): Promise<void>;
  open(onEvent: (event: DriverEvent) => void): Promise<Driver>;
  close(): Promise<void>;
}
