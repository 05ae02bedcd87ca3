import type { z } from 'zod';
import type { Environment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import type { Usage } from '../../engine/evidence/manifest.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import { parseJson } from '../../language/steps/schema/json.ts';
import { withinLimits } from './pictures.ts';
import { type Message, ModelStop, type Provider } from './provider.ts';
import { type ModelSettings, modelSettingsOf } from './settings.ts';

/** Doubled, it stays under the size from which the Messages API wants a stream. */
const MAX_TOKENS = 8000;
const KEY_NAMES = {
  anthropic: 'ANTHROPIC_API_KEY',
  bedrock: 'AWS_BEARER_TOKEN_BEDROCK',
  openai: 'OPENAI_API_KEY',
  'claude-cli': '',
};

export interface ModelOptions<Settings = ModelSettings> {
  settings: Settings;
  environment: Environment;
  masker: Masker;
  /** In place of the environment's. */
  key?: string;
  sendsPictures?: boolean;
  /** One of its plugins may stand in for the provider. */
  target?: Target;
}

/** Asks a provider, holds every reply to its schema, and keeps count. */
export class Model {
  readonly usage: Usage = {
    calls: 0,
    input_tokens: 0,
    output_tokens: 0,
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: 0,
  };
  readonly budget: { turns?: number; tokens: number; seconds: number };
  readonly name: string;
  readonly seesPictures: boolean;
  readonly #provider: Provider;
  readonly #masker: Masker;

  private constructor(
    provider: Provider,
    { settings, masker, sendsPictures = true }: ModelOptions,
    pluginName?: string,
  ) {
    this.#provider = provider;
    this.#masker = masker;
    this.name =
      pluginName ?? [settings.provider ?? 'anthropic', settings.model].filter(Boolean).join(', ');
    this.budget = { tokens: 500_000, seconds: 300, ...settings.budget };
    this.seesPictures = sendsPictures && settings.provider !== 'claude-cli';
  }

  /** Throws at once if the settings cannot work. Only now is the provider's client loaded. */
  static async open(given: ModelOptions<unknown>): Promise<Model> {
    const options = { ...given, settings: modelSettingsOf(given.settings) };
    const plugin = given.target?.plugins.length
      ? await (await import('./plugin.ts')).pluginProvider(given.target)
      : undefined;
    if (plugin)
      return new Model(plugin.provider, { ...options, sendsPictures: false }, plugin.name);
    return new Model(await providerFor(options), options);
  }

  get tokens(): number {
    const { calls, ...counts } = this.usage;
    return calls && Object.values(counts).reduce((sum, count) => sum + count, 0);
  }

  get spent(): string {
    const { calls, input_tokens, output_tokens, cache_read_input_tokens } = this.usage;
    const written = this.usage.cache_creation_input_tokens;
    return `Model: ${calls} call${calls === 1 ? '' : 's'}, ${this.tokens} tokens (${input_tokens + written} in, ${cache_read_input_tokens} from the cache, ${output_tokens} out).`;
  }

  /** Also aborts, with a `ModelStop`, once the budget's seconds have passed from now. */
  timed(signal: AbortSignal): AbortSignal {
    const { seconds } = this.budget;
    const overtime = new AbortController();
    const reason = new ModelStop(
      `The budget of ${seconds} s is used up.`,
      'raise ai.budget.seconds',
    );
    setTimeout(() => overtime.abort(reason), seconds * 1000).unref();
    return AbortSignal.any([signal, overtime.signal]);
  }

  /** A reply that is cut or invalid is discarded, and asked for once more. */
  async ask<Value>(
    question: { system: string; messages: Message[]; schema: z.ZodType<Value> },
    signal: AbortSignal,
  ): Promise<Value> {
    // A secret may have become known only after an earlier message was written.
    const messages = withinLimits(
      question.messages.map(({ role, text, picture }) => ({
        role,
        text: this.#masker.text(text),
        picture: this.seesPictures ? picture : undefined,
      })),
    );
    let [maxTokens, fault] = [MAX_TOKENS, ''];
    for (let attempt = 0; attempt < 2; attempt++) {
      const { tokens } = this.budget;
      if (this.tokens >= tokens)
        throw new ModelStop(`The budget of ${tokens} tokens is used up.`, 'raise ai.budget.tokens');
      const { stop, text, usage } = await this.#provider({
        ...question,
        messages,
        maxTokens,
        signal,
      });
      for (const [name, count] of Object.entries({ ...usage, calls: 1 }))
        this.usage[name as keyof Usage] += count || 0;
      if (!['complete', 'cut', 'invalid'].includes(stop))
        throw new ModelStop(
          stop === 'refusal' ? 'The model refused.' : `The model stopped early: ${stop}.`,
        );
      const { data, error } = question.schema.safeParse(parseJson(text));
      if (stop === 'complete' && !error) return data;
      if (stop === 'cut') maxTokens *= 2;
      fault = stop === 'cut' ? 'was cut short' : 'did not fit its schema';
    }
    throw new ModelStop(`The model's reply ${fault}, on a second try too.`);
  }
}

async function providerFor({
  settings,
  environment,
  masker,
  ...given
}: ModelOptions): Promise<Provider> {
  const { provider = 'anthropic', model, keyEnv = KEY_NAMES[provider], baseUrl } = settings;
  if (provider === 'claude-cli') return (await import('./claude-cli.ts')).claudeCli(settings);
  const key = given.key ?? (environment[keyEnv]?.trim() || undefined);
  masker.learn(key ?? '');
  if (provider === 'bedrock')
    for (const name of ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'])
      masker.learn(environment[name] ?? '');
  if (!key && (provider === 'anthropic' || settings.keyEnv || (provider === 'openai' && !baseUrl)))
    throw new UserError(
      `${keyEnv} is not set, so no model can be asked.`,
      'put the key in the environment or .env, or choose another provider under `ai` in the config',
    );
  if (!model && provider !== 'anthropic')
    throw new UserError(`The provider ${provider} needs ai.model in the config.`);
  if (provider === 'openai') return (await import('./openai.ts')).openai(settings, key);
  const clients = await import('./anthropic.ts');
  const named = { ...settings, model: model ?? 'claude-sonnet-5-6' };
  return provider === 'bedrock'
    ? clients.bedrock(named, key, environment)
    : clients.anthropic(named, key ?? '', environment);
}
