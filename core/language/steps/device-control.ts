import type { UiElement } from '../element/element.ts';

export const ORIENTATIONS = ['portrait', 'landscape'] as const;
export type Orientation = (typeof ORIENTATIONS)[number];

export const BUTTONS = ['home', 'appSwitch', 'volumeUp', 'volumeDown'] as const;
export type Button = (typeof BUTTONS)[number];

export interface StatusBar {
  time?: string;
  batteryLevel?: number;
  batteryState?: string;
  cellularBars?: number;
  wifiBars?: number;
}

/** What can be done to a device besides touching its screen, with the arguments of each. */
export interface DeviceCommands {
  openUrl: string;
  setLocation: { lat: number; lon: number };
  setClipboard: { text: string };
  setOrientation: Orientation;
  pressButton: Button;
  push: { payload: object };
  overrideStatusBar: StatusBar;
  clearStatusBar: object;
  background: object;
  foreground: object;
  clearKeychain: object;
  setPickerValue: { wheel: UiElement; value: string };
  /** The label of one of the alert's buttons. */
  handleSystemAlert: string;
}

/** A prompt of the system. It lies over the app, and is no part of the app's tree. */
export interface SystemAlert {
  text: string;
  buttons: string[];
}

/** The ref under which a system alert stands in for an element. */
export const SYSTEM_ALERT = 'system-alert';

export interface DeviceControl {
  send<Name extends keyof DeviceCommands>(name: Name, args: DeviceCommands[Name]): Promise<void>;
  clipboard(): Promise<string>;
  systemAlert(): Promise<SystemAlert | undefined>;
  /** From now on the screen is that WebView's page. With undefined, it is the native one again. */
  enterWebView(host: UiElement | undefined): Promise<void>;
}
