import { z } from 'zod';
import type { ScenarioRecord } from '../../engine/evidence/manifest.ts';
import { readRunFile } from '../../engine/evidence/run-folder.ts';

export const BLAMES = ['test', 'app', 'environment', 'unknown'] as const;

const advice = z.object({
  blame: z.enum(BLAMES),
  explanation: z.string(),
  /** Names in the run's folder. */
  evidence: z.array(z.string()),
  fix: z
    .object({
      kind: z.enum(['retarget', 'raiseTimeout']),
      file: z.string(),
      before: z.string(),
      after: z.string(),
      diff: z.string(),
      /** It changes what a check accepts. */
      weakens: z.boolean(),
    })
    .nullable(),
});

/** What a model made of a failure. It is no part of the verdict. */
export type Advice = z.output<typeof advice>;

export const adviceName = ({ sid }: ScenarioRecord): string => `${sid}/triage.json`;

export function readAdvice(directory: string, record: ScenarioRecord): Promise<Advice | undefined> {
  return readRunFile(directory, adviceName(record))
    .then((bytes) => advice.parse(JSON.parse(bytes.toString())))
    .catch(() => undefined);
}

export function adviceLines({ blame, explanation, evidence, fix }: Advice): string[] {
  return [
    `A model's advice, which is no verdict. It blames: ${blame}`,
    explanation,
    ...(evidence.length > 0 ? [`It cites: ${evidence.join(', ')}`] : []),
    ...(fix ? ['', fix.diff.trimEnd()] : []),
    ...(fix?.weakens
      ? ['This changes what a check accepts. Make sure that the app is right.']
      : []),
  ];
}
