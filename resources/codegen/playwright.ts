// The fixtures of tests that Reins has exported. `reins codegen` writes this file.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { type Page, test as base } from '@playwright/test';
import engineSource from './reins-engine.js';

export { expect } from '@playwright/test';

type StepName = 'tap';
type StepOptions = {
  timeout?: number | string;
  force?: boolean | string;
  dialog?: object;
  extract?: object;
};

/** Each step of a Reins scenario, with the same arguments. Timeouts are in seconds. */
export type App = Record<StepName, (args?: unknown, options?: StepOptions) => Promise<void>> & {
  /** The current tab. */
  readonly page: Page;
  /** Whether an assertion holds once the app is quiet. */
  holds(condition: object, options?: StepOptions): Promise<boolean>;
  forEach(args: object, body: () => Promise<void>, options?: StepOptions): Promise<void>;
  /** One of the test's `targets`, who has a browser context of their own. */
  as(name: string): App;
};

interface Person {
  /** It runs once in each worker, and later tests start from its cookies and storage. */
  signIn?: {
    steps(app: App, params: never): Promise<void>;
    with?: object;
    stay?: boolean;
    validWhen?: object;
  };
  url?: string;
  settings?: object;
}

interface Start extends Person {
  clock?: string;
  mocks?: object[];
  targets?: Record<string, Person>;
  interrupts?: { condition: object; steps(app: App): Promise<void> }[];
  cleanup?: { on: 'always' | 'success' | 'failure'; steps(app: App): Promise<void> }[];
  notes?: ('mail' | 'bodies' | 'firstScreen')[];
}

interface Running {
  open(start?: Start): Promise<App>;
  secret(name: string): string;
  variable(name: string): string;
  end(hasPassed: boolean): Promise<void>;
}

interface Engine {
  ExportedTest: new (host: object) => Running;
  later(token: string): string;
  escaped(text: string, syntax: string): string;
}

let engine: Engine;
let running: Running;

function loadEngine(testFile: string): Engine {
  const playwright = createRequire(testFile).resolve('@playwright/test');
  const module = { exports: {} };
  const load = compileFunction(engineSource, ['module', 'require', 'importUrl']);
  load(module, createRequire(playwright), pathToFileURL(playwright).href);
  return module.exports as Engine;
}

export const test = base.extend<{ settings: object; open: Running['open'] }>({
  settings: [{}, { option: true }],
  launchOptions: [
    ({ launchOptions, browserName }, use) => {
      // The next step would aim at a page that still glides.
      const own = browserName === 'chromium' ? ['--disable-smooth-scrolling'] : [];
      return use({ ...launchOptions, args: [...own, ...(launchOptions.args ?? [])] });
    },
    { scope: 'worker' },
  ],
  async open({ browser, browserName, baseURL, settings }, use, info) {
    engine ??= loadEngine(info.file);
    running = new engine.ExportedTest({
      browser,
      browserName,
      baseURL,
      settings,
      updates: info.config.updateSnapshots,
      step: base.step,
      warn: (description: string) => info.annotations.push({ type: 'warning', description }),
    });
    await use((start) => running.open(start));
    await running.end(info.status === 'passed');
  },
});

/** From the environment. */
export const secret = (name: string): string => running.secret(name);

/** What a step has stored, or else the value in the settings or the environment. */
export const variable = (name: string): string => running.variable(name);

/** A value that the step reads by itself: after it has stored it, or with its JSON type. */
export const later = (token: string): string => engine.later(token);

/** Keeps a value plain text inside a regex, a CSS selector or the like. */
export const escaped = (text: string, syntax: string): string => engine.escaped(text, syntax);
