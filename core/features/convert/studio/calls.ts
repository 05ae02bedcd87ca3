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
}

export interface Imported {
  file: string;
  /** How much was converted, what was lost, and where the passwords went. */
  report: string[];
  unconverted: number;
  losses: number;
}

export const conversions = {
  code: oc
    .input(z.object({ emitter: z.enum(['playwright', 'robot', 'xcuitest', 'uiautomator']) }))
    .output(type<Code>()),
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
