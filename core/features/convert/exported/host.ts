// What an exported test and Playwright Test hand to the engine. resources/codegen/playwright.ts is the other side.
import type { LentBrowser } from '../../../drivers/web/browser-backend.ts';
import type { Engine } from '../../../language/scenario/settings.ts';
import type { Assertion } from '../../../language/steps/assertion.ts';
import type { Mock } from '../../../language/steps/requests.ts';
import type { Settings } from './settings.ts';

export type App = Record<string, unknown>;
export type Steps = (app: App, params?: Record<string, string>) => Promise<void>;

export interface Host {
  browser: LentBrowser['browser'];
  browserName: Engine;
  baseURL: string | undefined;
  settings: Settings & { source?: string };
  /** Playwright's `--update-snapshots`. */
  updates: 'all' | 'changed' | 'missing' | 'none';
  step<Result>(title: string, work: () => Promise<Result>): Promise<Result>;
  warn(text: string): void;
}

export interface Person {
  signIn?: { steps: Steps; with?: Record<string, string>; stay?: boolean; validWhen?: Assertion };
  /** Of another app than the test's own. */
  url?: string;
  settings?: Settings;
}

export interface Start extends Person {
  clock?: string;
  mocks?: Mock[];
  targets?: Record<string, Person>;
  interrupts?: { condition: Assertion; steps: Steps }[];
  cleanup?: { on: 'always' | 'success' | 'failure'; steps: Steps }[];
  /** What later steps need to have been noted. */
  notes?: ('mail' | 'bodies' | 'firstScreen')[];
}
