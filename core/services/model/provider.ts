import type { z } from 'zod';
import { UserError } from '../../base/errors.ts';
import type { Usage } from '../../engine/evidence/manifest.ts';
import type { Masked } from '../../engine/evidence/masking/masked.ts';

export interface Message {
  role: 'user' | 'assistant';
  text: Masked;
  picture?: { data: Masked<Uint8Array>; format: 'jpeg' | 'png' };
}

export interface Question {
  /** Reins's own words. Nothing from an app ever goes here. */
  system: string;
  messages: Message[];
  schema: z.ZodType;
  maxTokens: number;
  signal: AbortSignal;
}

export interface Reply {
  /** `complete` and `cut` or `invalid`, which deserve another try; else the provider's own word for why it stopped. */
  stop: string;
  /** JSON, not yet checked. */
  text: string;
  usage: Partial<Usage>;
}

/** One way of reaching a model. It retries what is passing, and throws `ModelStop` at the rest. */
export type Provider = (question: Question) => Promise<Reply>;

/** The model gave no usable answer. That says nothing about the app. */
export class ModelStop extends UserError {}

export function refusedWith(status: number, said: string): ModelStop {
  const remedy =
    status === 401 || status === 403
      ? 'check the key'
      : status === 429 || status >= 500
        ? 'again later'
        : 'check `ai` in the config';
  return new ModelStop(`The model's provider answered ${status}: ${said.slice(0, 300)}`, remedy);
}

export function unreachable(address: string): ModelStop {
  return new ModelStop(
    `The model's provider does not answer at ${address}.`,
    'check the network, and ai.baseUrl',
  );
}
