import type { z } from 'zod';
import { UserError } from '../../base/errors.ts';
import {
  fields,
  filledText,
  oneOf,
  positive,
  positiveCount,
} from '../../language/steps/schema/fields.ts';

const schema = fields({
  provider: oneOf(['anthropic', 'bedrock', 'claude-cli', 'openai']).optional(),
  model: filledText.optional(),
  baseUrl: filledText.regex(/^https?:\/\/\S+$/i, 'must start with https:// or http://').optional(),
  keyEnv: filledText
    .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, and not the key')
    .optional(),
  effort: oneOf(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
  budget: fields({
    turns: positiveCount.optional(),
    tokens: positiveCount.optional(),
    seconds: positive.optional(),
  }).optional(),
});

export type ModelSettings = z.output<typeof schema>;

export function modelSettingsOf(written: unknown): ModelSettings {
  const { data, error } = schema.safeParse(written);
  if (data) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw new UserError(
    `In the config, ${['ai', ...path].join('.')}: ${message.replace(/\.?$/, '.')}`,
  );
}
