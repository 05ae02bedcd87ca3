import type { Place } from '../element/place.ts';
import type { OpenList } from '../element/open-list.ts';
import type { Axis, Frame, Point, Size, Snapshot, UiElement } from '../element/element.ts';
import { UserError } from '../../base/errors.ts';
import type { Selector } from '../element/selector.ts';
import type { Capability } from './capabilities.ts';
import type { DeviceControl } from './device-control.ts';
import type { Exchange, Mock } from './requests.ts';
import type { SnapshotQuery } from '../element/snapshot-query.ts';

export const MODIFIERS = ['Alt', 'Control', 'ControlOrMeta', 'Meta', 'Shift'] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface PointerAction {
  phase: 'move' | 'down' | 'up';
  point: Point;
  button?: 'left' | 'middle' | 'right';
  /** 2 on the second press of a double tap. */
  clicks?: number;
  modifiers?: Modifier[];
  /** Milliseconds on any one clock. A device takes a gesture whole, and times it by these. */
  time?: number;
}

export type KeyAction =
  /** A key or a chord. */
  | { kind: 'press'; keys: string }
  /** One key for each character. */
  | { kind: 'type'; text: string }
  /** Text that arrives whole, as from a paste or an input method. */
  | { kind: 'insert'; text: string }
  /** An input method's unfinished text. */
  | { kind: 'compose'; text: string };

export interface ReachOptions {
  /** `act` scrolls and waits for stillness; `look` changes nothing and minds transparency. */
  purpose: 'act' | 'look';
  /** Without it, any visible point will do. */
  at?: Place;
  /** What found the element. One that has come to stand for another row is not scrolled to. */
  selector?: Selector;
}

export type Reach =
  | { state: 'ready'; point: Point }
  | { state: 'unplaced'; count: number }
  | { state: 'covered'; point: Point; cover: UiElement }
  | { state: 'gone' | 'moving' | 'offscreen' | 'transparent' };

export interface ListOption {
  value: string;
  label: string;
  selected: boolean;
  disabled: boolean;
}

export interface Tab {
  /** Names the tab while it is open. */
  id: number;
  url: string;
  title: string;
  isCurrent: boolean;
}

export interface Download {
  name: string;
  /** Undefined until it has finished. */
  content?: Uint8Array;
}

/**
 * Why one waits for quiet: to `judge` what is not there, to let the app `finish` what the steps set
 * off, or only to let it `draw` its answers before the next look. A look after a `scroll` also waits
 * for rows that a timer brings. Input that names no element lets a page that has had none `start`.
 */
export type QuietPurpose = 'judge' | 'finish' | 'draw' | 'scroll' | 'start';

/** What the app is busy with, each as the subject of a sentence. */
export interface Activity {
  open: string[];
  /** Open for too long, such as a long poll. Each is named once, and no longer waited for. */
  overdue: string[];
  /** An address that keeps giving a server error, and that the app is going to ask for again. */
  retried?: string;
  /** A write that the last action asked for, and that has no answer yet. It is no long poll. */
  unanswered?: string;
  /** Such a write whose connection broke before the answer. */
  cutOff?: string;
  /** The refs of what is in the alerts and toasts that the last input raised. Unknown while an answer is awaited. */
  raised?: string[];
}

/** The input that is about to be sent, and the element that the selector last found for it. */
export interface InputAim {
  element: UiElement;
  selector: Selector;
  point: Point;
  /** A `stroke` may start beside the element. `direct` input goes to it, and not to a point. */
  input: 'hover' | 'tap' | 'hold' | 'stroke' | 'direct';
  coveredWillDo: boolean;
}

/**
 * What is `held` made no click, and can be sent again. What is `lost` went elsewhere. Of a double click
 * that is `halved`, only the first arrived.
 */
export type Receipt = 'arrived' | 'held' | 'lost' | 'halved';

export interface PageScript {
  script: string;
  args: Record<string, unknown>;
  wantsResult: boolean;
  /** In seconds. */
  timeout: number;
  signal: AbortSignal;
}

/** The primitives from which every step is composed. */
export interface App {
  readonly capabilities: ReadonlySet<Capability>;
  /** There with the `device` capability. */
  readonly device?: DeviceControl;
  snapshot(query?: SnapshotQuery): Promise<Snapshot>;
  /** Resolves when the screen may have changed, and after a short while in any case. */
  changed(): Promise<void>;
  /** One look at what keeps the app from being quiet. `patience` is in seconds. */
  activity(purpose: QuietPurpose, patience: number): Promise<Activity>;
  /** Watches for the next input. False if the element no longer fits its selector. */
  expectInput(aim: InputAim): Promise<boolean>;
  /** Ends that watch. */
  receipt(): Promise<Receipt>;
  /** Watches for keys that are about to be sent to the field with this ref, or else to what has the focus. */
  expectText(field?: string): Promise<void>;
  /** Whether they have changed anything so far. */
  isTextTaken(): Promise<boolean>;
  /** Where input for this element would land. */
  reach(ref: string, options: ReachOptions): Promise<Reach>;
  pointer(actions: PointerAction[]): Promise<void>;
  /** Reveals content further right and down for positive distances. */
  scroll(from: Point, by: Point, modifiers?: Modifier[]): Promise<void>;
  keys(action: KeyAction): Promise<void>;
  /** With `end`, the caret goes after whatever the field holds. */
  focus(ref: string, caret?: 'end'): Promise<void>;
  replaceText(field: UiElement, text: string): Promise<void>;
  back(): Promise<void>;
  /** Needs `navigation`. A relative address starts from the app's. */
  navigate(address: string): Promise<void>;
  /** Needs `navigation`. */
  reload(): Promise<void>;
  /** Needs `navigation`. */
  forward(): Promise<void>;
  /** Starts the app again, and keeps its data. */
  relaunch(more?: { env?: Record<string, string>; args?: string[] }): Promise<void>;
  /** Needs `touch`. Each entry holds the place of every finger at one moment. */
  touch(moments: Point[][]): Promise<void>;
  /** Needs `tabs`. In the order in which they opened. */
  tabs(): Promise<Tab[]>;
  /** Needs `tabs`. */
  switchTab(id: number): Promise<void>;
  /** Needs `tabs`. Its opener becomes current. */
  closeTab(): Promise<void>;
  /** Needs `tabs`. */
  resize(viewport: Size): Promise<void>;
  /** Needs `scripts`. Gives text as it is, other data as JSON, and undefined for no value. */
  evaluate(script: PageScript): Promise<string | undefined>;
  /** Needs `cookies`. The value of the `Cookie` header for that address. */
  cookiesFor(url: URL): Promise<string>;
  /** Needs `cookies`. Takes the `Set-Cookie` lines of an answer from that address. */
  keepCookies(url: URL, lines: string[]): Promise<void>;
  /** Needs `attributes`. */
  attributeOf(ref: string, name: string): Promise<string | null>;
  /** Needs `files`. The file input that has asked for files since the last call, if any. */
  takeFileChooser(): Promise<string | undefined>;
  /** Needs `files`. */
  setFiles(ref: string, paths: string[]): Promise<void>;
  /** Needs `files`. Lets them go at that point, as from the desktop. */
  dropFiles(point: Point, paths: string[]): Promise<void>;
  /** Needs `selection`. The text that `selectRange` counts in. */
  selectableText(ref: string): Promise<string>;
  /** Needs `selection`. */
  selectRange(ref: string, from: number, to: number): Promise<void>;
  /** Needs `files`. Those that have finished. */
  downloads(): Promise<Download[]>;
  /** Needs `network`. Every request so far, in the order of their answers, then if wanted the unanswered. */
  exchanges(unansweredToo?: boolean): Promise<Exchange[]>;
  /** Needs `network`. False for a device's app that has given no sign of the kit which reports them. */
  seesRequests(): Promise<boolean>;
  /** Needs `network`. */
  setMocks(mocks: Mock[]): Promise<void>;
  /** Needs `options`. */
  optionsOf(ref: string): Promise<{ multiple: boolean; options: ListOption[] }>;
  /** Needs `options`. Undefined while the select is closed. */
  openList(ref: string): Promise<OpenList | undefined>;
  /** Needs `options`. The part in sight of what scrolls in that element or its open list, or else on the screen. */
  scrollArea(axis: Axis, ref?: string): Promise<Frame | undefined>;
  /** Needs `options`. Takes positions in the list. */
  chooseOptions(ref: string, positions: number[]): Promise<void>;
}

export function deviceOf({ device }: App): DeviceControl {
  if (!device) throw new UserError('That needs an Android or iOS device.');
  return device;
}

/** The element as it is now. */
export async function readElement(
  app: App,
  ref: string | undefined,
  more?: Pick<SnapshotQuery, 'detail'>,
): Promise<UiElement | undefined> {
  if (ref === undefined) return undefined;
  const { elements } = await app.snapshot({ only: [], refs: [ref], ...more });
  return elements.find((element) => element.ref === ref);
}

export async function focusedElement(
  app: App,
  more?: Pick<SnapshotQuery, 'detail'>,
): Promise<UiElement | undefined> {
  const { elements } = await app.snapshot({ only: [], focused: true, ...more });
  // An iframe has the focus too while an element inside it does.
  return elements.findLast(({ focused }) => focused);
}
