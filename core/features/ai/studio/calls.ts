import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { ScreenMap } from '../../../results/screen-map.ts';
import type { Advice } from '../../../results/reports/advice.ts';
import { attempt } from '../../../services/studio/calls/runs.ts';

export type { Advice, ScreenMap };

export const PROVIDERS = {
  anthropic: 'Anthropic',
  bedrock: 'Bedrock',
  'claude-cli': 'Claude Code',
  openai: 'OpenAI API',
};

export const modelForm = z.object({
  provider: z.enum(['anthropic', 'bedrock', 'claude-cli', 'openai']).default('anthropic'),
  model: z.string().trim().default(''),
  baseUrl: z.string().trim().default(''),
});
export type ModelForm = z.output<typeof modelForm>;

export interface ModelView extends ModelForm {
  /** Where the key for these settings is held, if the Studio holds one. */
  key: 'keychain' | 'memory' | null;
  /** The settings that the project's config overrides. */
  overridden: string[];
  /** Why no model can be asked. */
  fault: string | null;
  /** Those that the target declares. */
  secrets: string[];
}

export const ai = {
  settings: oc.output(type<ModelView>()),
  /** An empty key keeps the one that is held. No call gives a key back. */
  saveSettings: oc.input(modelForm.extend({ key: z.string().trim() })),

  /** Opens a new flow, and has a model write it in the mirror. Returns once that has started. */
  pursue: oc.input(
    z.object({
      goal: z.string().trim().min(1),
      secrets: z.array(z.string()),
      sendsPictures: z.boolean(),
    }),
  ),
  /** The model stops after its step, and the recorder goes on from there. */
  takeOver: oc,

  /** What a model said of this failure earlier. */
  advice: oc.input(attempt).output(type<Advice | null>()),
  explain: oc.input(attempt).output(type<Advice>()),
  /** Saves the fix that `explain` last gave. */
  applyFix: oc.input(attempt),

  /** The target's newest. */
  map: oc.output(type<ScreenMap | null>()),
  mapPicture: oc.input(z.object({ screen: z.string() })).output(type<Blob>()),
  crawl: oc.input(z.object({ continues: z.boolean() })),
  /** Opens a new flow along those screens, or to a crash. */
  flowFromMap: oc.input(
    z.union([z.object({ screen: z.string() }), z.object({ crash: z.int().min(0) })]),
  ),
};
