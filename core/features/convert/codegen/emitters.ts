import path from 'node:path';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { camelCase, capitalised, type Language, type Proofs } from './language.ts';
import { playwright } from './playwright/playwright.ts';
import { robot } from './robot/robot.ts';
import { uiautomator } from './uiautomator.ts';
import { generate, type Generated } from './walk.ts';
import { xcuitest } from './xcuitest.ts';

export const EMITTERS = { playwright, robot, xcuitest, uiautomator } satisfies Record<
  string,
  Language
>;
export type Emitter = keyof typeof EMITTERS;

export interface Source {
  text: string;
  file: string;
}

export interface Exported extends Generated {
  fileName: string;
  /** By name. They belong in the same folder. */
  helpers: Record<string, string>;
}

export function emitterFor({ platform, name }: Target): Emitter {
  const [found] =
    Object.entries(EMITTERS).find(([, language]) => language.platform === platform) ?? [];
  if (!found) throw new UserError(`No framework drives the target ${name}.`, '--emit playwright');
  return found as Emitter;
}

/** The class takes its name from `out`, or else from the scenario file. */
export async function codeOf(
  source: Source,
  emitter: Emitter,
  target: Target,
  out?: string,
  proofs?: Proofs,
): Promise<Exported> {
  const language = EMITTERS[emitter];
  const stem = path.parse(source.file).name;
  const fileName = out
    ? path.basename(out)
    : (language.platform === 'web' ? stem : capitalised(camelCase(stem, 'flow'))) + language.suffix;
  const name = camelCase(path.parse(fileName).name, 'flow');
  const generated = await generate(source.text, source.file, name, language, target, proofs);
  return { ...generated, fileName, helpers: (await language.helpers?.()) ?? {} };
}
