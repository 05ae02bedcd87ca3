// The calls that turn a flow into code, and other tools' tests into flows.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';

export const FRAMEWORKS = {
  playwright: 'Playwright',
  robot: 'Robot Framework',
  xcuitest: 'XCUITest',
  uiautomator: 'UI Automator',
};

export interface Code {
  file: string;
  text: string;
  /** The steps that became statements which fail. */
  gaps: string[];
  /** The names of the files that it imports. */
  helpers: string[];
  canRun: boolean;
  /** Once it has been run. */
  run?: { passed: boolean; outcomes: { title: string; status: string; failure?: string }[] };
}

export interface Imported {
  file: string;
  /** How much was converted, what was lost, and where the passwords went. */
  report: string[];
  unconverted: number;
  losses: number;
}

const emitter = z.enum(['playwright', 'robot', 'xcuitest', 'uiautomator']);

export const conversions = {
  code: oc.input(z.object({ emitter })).output(type<Code>()),
  /** Runs the code under its framework. Null if that was stopped. */
  verify: oc.input(z.object({ emitter })).output(type<Code | null>()),
  /** Writes that code and its helpers into the project, and gives its path. */
  write: oc.input(z.object({ emitter, text: z.string() })).output(type<string>()),
  /** Saves each as a flow, and opens the first. Null if the one file is JSON that holds no test. */
  import: oc
    .input(
      z.object({
        files: z
          .array(z.object({ content: z.instanceof(File), path: z.string().optional() }))
          .min(1),
      }),
    )
    .output(type<Imported[] | null>()),
};
