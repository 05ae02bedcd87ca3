// What Android, iOS and Appium each supply. The rest of this folder makes a driver of it.
import type { Readable } from 'node:stream';
import type { DeviceSettings, Launch } from '../../project/config/device-settings.ts';
import type { Target } from '../../project/target.ts';
import type { Frame, Point, Snapshot, UiElement } from '../../language/element/element.ts';
import type { ElementTree } from '../../language/element/tree.ts';
import type { Capability } from '../../language/steps/capabilities.ts';
import type {
  DeviceCommands,
  Orientation,
  SystemAlert,
} from '../../language/steps/device-control.ts';
import type { DeviceInfo, LogLine, TraceInterval } from '../../engine/driver.ts';
import type { Gesture } from './gestures.ts';
import type { WebView } from './web-view.ts';

export type DevicePlatform = DeviceInfo['platform'];

export interface Reading {
  screen: Snapshot;
  raw: { text: string; format: 'xml' | 'json' };
  /** The package or the name of the app whose tree it is. */
  owner: string;
}

/** Ends something that is being captured, and gives it. */
export type Finish<Captured> = () => Promise<Captured>;

export type Commands = {
  [Name in keyof DeviceCommands]?: (args: DeviceCommands[Name]) => Promise<unknown>;
};

export function lockedOut({ name }: DeviceInfo): string {
  return `${name} is locked. Unlock it, and have its screen stay on.`;
}

/** One connected device. */
export interface Device {
  readonly info: DeviceInfo;
  /** Aborts with the cause once the device or its server is gone. */
  readonly lost: AbortSignal;
  /** Something that it had to do without. */
  readonly shortcoming?: string;
  /** The seconds by which its tree may trail a scroll. */
  readonly treeLag: number;
  readonly commands: Commands;
  /** Installs, wipes and grants, for the app that later calls are about. */
  prepare(settings: DeviceSettings): Promise<void>;
  /** Ends the app if it runs, and starts it. */
  launch(launch: Launch): Promise<void>;
  stop(): Promise<void>;
  /** `patience` is the seconds for which a screen that cannot be read is tried again. */
  read(patience: number): Promise<Reading>;
  /** How the app has ended or been shut out, if it has. Asked of every reading, so it is cheap while the app shows. */
  endOfApp(reading: Reading): Promise<string | undefined>;
  /** For trees that do not say which field has the focus. */
  focusedFrame?(): Promise<Frame | undefined>;
  /** What lies over the app without being in its tree, such as a keyboard. */
  overlay(tree: ElementTree): Promise<UiElement | undefined>;
  /** Closes the overlay, if that is harmless. */
  dismissOverlay?(): Promise<void>;
  /** The element of the tree that would take a touch meant for this one. */
  coverOf(element: UiElement, point: Point, tree: ElementTree): Promise<UiElement | undefined>;
  /** A PNG. */
  screenshot(): Promise<Buffer>;
  mjpeg(signal: AbortSignal): Promise<Readable | undefined>;
  /** It takes a gesture in parts. */
  readonly keepsFingerDown?: boolean;
  perform(gesture: Gesture): Promise<void>;
  /** `field` gives the one with the focus. */
  type(text: string, field: () => Promise<UiElement | undefined>): Promise<void>;
  /** The field has the focus. */
  replaceText(field: UiElement, text: string): Promise<void>;
  press(keys: string): Promise<void>;
  caretToEnd?(): Promise<void>;
  /** Without it, going back is a tap on the back button. */
  back?(): Promise<void>;
  orientation(): Promise<Orientation>;
  clipboard(): Promise<string>;
  systemAlert?(): Promise<SystemAlert | undefined>;
  /** Lets the app reach that port of this machine. Gives the way to undo it. */
  expose?(port: number): Promise<Finish<void>>;
  webView?(host: UiElement, patience: number): Promise<WebView>;
  followLog?(
    whose: 'all' | 'app',
    onLine: (line: LogLine) => void,
    settings: DeviceSettings,
  ): Promise<Finish<void>>;
  /** An MP4, if it can record one of any length. */
  film?(): Promise<Finish<Uint8Array> | undefined>;
  trace?(settings: DeviceSettings): Promise<Finish<TraceInterval[]>>;
  close(): Promise<void>;
}

/** A platform's tools on this machine. */
export interface Toolchain {
  readonly name: string;
  capabilitiesFor(target: Target): Capability[];
  /** Each gives what is right, or throws what is wrong. */
  checks(target: Target): (() => Promise<string>)[];
  list(): Promise<DeviceInfo[]>;
  connect(info: DeviceInfo, target: Target): Promise<Device>;
  /** The ids of the apps that users have installed. */
  apps?(id: string): Promise<string[]>;
  install?(id: string, file: string): Promise<void>;
}
