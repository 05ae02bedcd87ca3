import type { Size } from '../element/element.ts';
import type { Selector } from '../element/selector.ts';

export interface BrowserSettings {
  viewport: Size;
  locale: string;
  timezone: string;
  colorScheme: 'light' | 'dark';
  /** `desktop`, or a device by Playwright's name for it. */
  emulate: string;
  path?: string;
  headless: boolean;
}

export interface ServerSettings {
  cmd: string;
  readyUrl: string;
  readyTimeout: number;
  cwd: string;
  env: Record<string, string>;
}

/** One app under test, with every layer of its settings applied. */
export interface Target {
  name: string;
  platform: 'web' | 'fake';
  url: string;
  idAttribute: string;
  startWhen?: Selector;
  browser: BrowserSettings;
  server?: ServerSettings;
  /** Seconds that an action, a wait or an assertion may wait. */
  timeout: number;
  scenarioTimeout: number;
  /** The environment variables that `${secrets.*}` may name. With no config, any may be named. */
  secrets: string[] | 'any';
  vars: Record<string, string>;
  keep: 'all' | 'failures';
  scenariosDirectory: string;
}

export const DEFAULT_ID_ATTRIBUTE = 'data-testid';
export const DEFAULT_VIEWPORT: Size = { width: 1280, height: 720 };
