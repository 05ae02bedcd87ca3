import type { Target } from '../project/target.ts';
import type { Point, Snapshot, UiElement } from '../language/element/element.ts';
import type { TextPlace } from '../language/element/place.ts';
import type { UserError } from '../base/errors.ts';
import type { Engine } from '../language/scenario/settings.ts';
import type { App, ReachOptions, Tab } from '../language/steps/app.ts';
import type { Capability } from '../language/steps/capabilities.ts';
import type { DeviceControl } from '../language/steps/device-control.ts';
import type { Exchange, Mock } from '../language/steps/requests.ts';
import type { UserInput } from './user-input.ts';

export interface Picture {
  data: Uint8Array<ArrayBuffer>;
  format: 'jpeg' | 'png';
  /** The epoch second at which a frame of a stream was drawn, where that is known. */
  takenAt?: number;
}

/** A cookie, or an entry of a page's storage. */
export interface StoredValue {
  name: string;
  value: string;
  cookie?: { isHttpOnly: boolean };
}

/** A JavaScript dialog. The page stands still until it is answered. */
export interface Dialog {
  kind: 'alert' | 'confirm' | 'prompt';
  message: string;
  defaultText: string;
  answer(accept: boolean, text?: string): void;
}

export interface LogLine {
  level: 'error' | 'warning' | 'info';
  text: string;
}

export type DriverEvent =
  | ({ type: 'console'; isUncaught?: boolean } & LogLine)
  /** `status` is null when the request failed in transport. */
  | { type: 'request'; method: string; url: string; status: number | null; durationMs: number }
  /** Follows `request`, once the bodies are known. */
  | { type: 'exchanged'; exchange: Exchange }
  /** The address of a WebSocket, or one of its first messages, where a sign-in takes place. */
  | { type: 'socketText'; text: string }
  | { type: 'requestSent'; method: string; url: string }
  /** Something that the user should know of, and that fails no step. */
  | { type: 'warning'; text: string }
  | { type: 'dialog'; dialog: Dialog }
  /** Only while a window is observed, where a person can answer the browser's own dialog. */
  | { type: 'dialogClosed'; kind: Dialog['kind']; accept: boolean; text: string }
  | { type: 'fileChooser'; ref: string; multiple: boolean }
  | { type: 'downloaded'; name: string }
  | { type: 'navigated' }
  /** The current tab has the answer for a new page. `status` is null when none came. */
  | { type: 'pageAnswered'; url: string; status: number | null }
  /** A tab was kept from loading that address. */
  | { type: 'fencedIn'; url: string }
  | { type: 'tabOpened'; id: number }
  | { type: 'tabClosed' }
  /** The app is gone, and the driver can only be closed. */
  | { type: 'lost'; error: UserError };

/** What is directly under the pointer. Cheap enough to ask on every move. */
export interface Pointed {
  ref: string;
  cursor: string;
  /** The element that a wheel would scroll there, unless that is the whole screen. */
  scroller: string | undefined;
  /** The page took the last turn of the wheel for itself, and nothing scrolled. */
  tookWheel?: boolean;
  /** Its document has changed since the last `grab`. */
  hasReacted?: boolean;
  /** The nodes around it, innermost first. */
  around?: string[];
  /** Over a letter of editable text: its place, and the text around it. */
  inText?: { place: TextPlace; context: string };
}

/** `act` and `look` find what a person means by pointing; `grab` and `drop`, by dragging. */
export type PickPurpose = ReachOptions['purpose'] | 'grab' | 'drop';

/** Input that a person gave in the app's own window, with the screen as it was just before. */
export interface Observation {
  input: UserInput;
  /** The current one took the input. */
  tabs: Tab[];
  outline?: Snapshot;
  whole?: Snapshot;
  /** What `pick` would have given at the input's point. */
  picks: string[];
  pointed?: Pointed;
}

export interface DeviceInfo {
  id: string;
  platform: 'android' | 'ios';
  name: string;
  /** The API level or the version of iOS. Empty while it cannot be asked. */
  version: string;
  state: 'ready' | 'off' | 'booting' | 'unauthorized' | 'offline';
  /** Why it cannot be used. */
  fault?: { message: string; remedy: string };
}

/** A stretch of time that the app marked in its log. */
export interface TraceInterval {
  name: string;
  begin: string;
  end: string;
  durationMs: number;
}

/** Each capture is undefined or false where the device has none. Calling what it gives ends it. */
export interface DeviceAccess extends DeviceControl {
  readonly info: DeviceInfo;
  /** The package or the name of the app in front. */
  foreground(): Promise<string>;
  rawTree(): Promise<{ text: string; format: 'xml' | 'json'; elements: UiElement[] }>;
  /** Its lines come as `console` events. */
  followLog(whose: 'all' | 'app'): Promise<boolean>;
  film(): Promise<(() => Promise<Uint8Array>) | undefined>;
  trace(): Promise<(() => Promise<TraceInterval[]>) | undefined>;
}

/** One running app, with no state from any other. */
export interface Driver extends App {
  readonly device?: DeviceAccess;
  /** The seconds past a step's timeout that these calls may take. */
  readonly patience?: Record<string, number>;
  /** Where there is no screen, takes a step's request for one of the app's. */
  logExchange?(exchange: Exchange): void;
  /** Starts the app, and with `awaitsLoad`, waits a while for its page to load. */
  launch(awaitsLoad: boolean): Promise<void>;
  /** The screen, with those elements painted black. */
  screenshot(blackOut: string[], format?: Picture['format']): Promise<Picture>;
  /** Sends a picture whenever the screen changes, until the driver closes. */
  frames(onFrame: (picture: Picture) => void): Promise<void>;
  pointedAt(point: Point): Promise<Pointed | undefined>;
  /** Refs: of what a person means there, then of all else there. */
  pick(point: Point, purpose?: PickPurpose): Promise<string[]>;
  /** The types of the events that the element itself listens to. */
  listenersOf(ref: string): Promise<string[]>;
  /** All the text of the code editor that has the focus. Its caret is then at the end. */
  editorText?(ref: string): Promise<string | undefined>;
  /** Reports a person's input in the app's own window, in order, until the driver closes. */
  observe(onInput: (observation: Promise<Observation>) => void): Promise<void>;
  /** Until it is called with undefined, a browser's tabs load only the addresses that it allows. */
  fenceIn(allows: ((url: URL) => boolean) | undefined): Promise<void>;
  /** Cookies and storage. It is as secret as a password. */
  signedInState(): Promise<string>;
  /** What the app keeps, among which are its credentials. */
  storedValues(): Promise<StoredValue[]>;
  /** Rewords an error of one of its calls for the user, where it can. */
  explain(error: unknown): unknown;
  close(): Promise<void>;
}

/** How one app starts. No value holds a token. */
export interface Opening {
  target: Target;
  mocks?: Mock[];
  /** Where the page's clock starts, in ISO form. */
  clock?: string;
  /** What another driver's `signedInState` gave. */
  signedIn?: string;
  /** Its steps read the clipboard, which must then hold nothing from another scenario. */
  pastes?: boolean;
  /** Its steps compare the screen with a baseline. */
  comparesPixels?: boolean;
  /** Whether a step will judge the response's body, which must then be kept. It is asked once for each. */
  judgesBody?: (exchange: Exchange) => boolean;
  /** The milliseconds by which a request is held back. It is asked once for each. */
  delay?: (request: { method: string; url: string }) => number | Promise<number>;
  /** Whether a request gets a server error in place of being sent. It is asked once for each. */
  refuses?: (request: Exchange) => boolean;
}

/** What drivers are opened on: a browser, or a device. */
export interface Backend {
  readonly name: string;
  readonly engine?: Engine;
  /** Tells it from the other kinds of device in a run that has several. */
  readonly variant?: string;
  /** Known once it has started. */
  readonly version?: string;
  /** Why no device fits, known once it has started. Where that is excused, its scenarios are skipped. */
  readonly unmet?: { reason: string; isExcused: boolean };
  /** Whether a scenario that asks for this form of the target runs on it. */
  serves?(form: Target): boolean;
  capabilitiesFor(target: Target): ReadonlySet<Capability>;
  /** Throws when the backend cannot be used at all. Calling it again does nothing. */
  start(opening?: Pick<Opening, 'comparesPixels'>): Promise<void>;
  open(opening: Opening, onEvent: (event: DriverEvent) => void): Promise<Driver>;
  close(): Promise<void>;
}
