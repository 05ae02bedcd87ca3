import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import type { Environment } from '../../project/project.ts';
import { messageOf } from '../../base/errors.ts';
import { type Message, ModelStop, type Provider, refusedWith, unreachable } from './provider.ts';
import type { ModelSettings } from './settings.ts';

const STOPS: Record<string, string> = {
  end_turn: 'complete',
  max_tokens: 'cut',
  schema_enforcement_failed: 'invalid',
};

type Client = { baseURL: string; messages: Pick<Anthropic['messages'], 'create'> };
type Settings = ModelSettings & { model: string };

export function anthropic(settings: Settings, apiKey: string, environment: Environment): Provider {
  const baseURL = settings.baseUrl ?? environment.ANTHROPIC_BASE_URL;
  return through(new Anthropic({ apiKey, baseURL }), settings);
}

/** Without a key, it signs with the AWS credentials that the AWS tools would find. */
export async function bedrock(
  settings: Settings,
  apiKey: string | undefined,
  environment: Environment,
): Promise<Provider> {
  const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
  const { AWS_ACCESS_KEY_ID: awsAccessKey, AWS_SECRET_ACCESS_KEY: awsSecretKey } = environment;
  const options = {
    apiKey,
    baseURL: settings.baseUrl,
    awsRegion: environment.AWS_REGION || environment.AWS_DEFAULT_REGION || undefined,
  };
  // The client looks only at the process's variables, and not at the project's .env.
  const awsSessionToken = environment.AWS_SESSION_TOKEN || undefined;
  const client =
    awsAccessKey && awsSecretKey
      ? new AnthropicBedrock({ ...options, awsAccessKey, awsSecretKey, awsSessionToken })
      : new AnthropicBedrock(options);
  return through(client, settings);
}

function through(client: Client, { model, effort }: Settings): Provider {
  return async ({ system, messages, schema, maxTokens, signal }) => {
    // `parse` would throw at a reply that was cut or refused, before its reason could be read.
    const format = { type: 'json_schema', schema: zodOutputFormat(schema).schema } as const;
    const request = {
      model,
      max_tokens: maxTokens,
      system,
      messages: messages.map((message, at) => messageParam(message, at === messages.length - 1)),
      output_config: { format, ...(effort && { effort }) },
    };
    const {
      content,
      stop_reason: stop,
      usage,
    } = await client.messages.create(request, { signal }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw stopFor(error, client);
    });
    if (!Array.isArray(content))
      throw new ModelStop(
        `What answers at ${client.baseURL} is not the Messages API.`,
        'check ai.baseUrl',
      );
    return {
      stop: STOPS[String(stop)] ?? String(stop),
      text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      usage: {
        input_tokens: usage.input_tokens,
        output_tokens: usage.output_tokens,
        cache_read_input_tokens: usage.cache_read_input_tokens ?? 0,
        cache_creation_input_tokens: usage.cache_creation_input_tokens ?? 0,
      },
    };
  };
}

function stopFor(error: unknown, { baseURL }: Client): ModelStop {
  if (!(error instanceof Anthropic.APIError)) return new ModelStop(messageOf(error));
  if (error instanceof Anthropic.APIConnectionError)
    return error.message.includes('AWS credentials')
      ? new ModelStop(
          `No AWS credentials were found: ${messageOf(error.cause)}`,
          'sign in with the AWS tools, or set AWS_BEARER_TOKEN_BEDROCK',
        )
      : unreachable(baseURL);
  // Bedrock's own errors have their message at the top.
  const body = error.error as { message?: string } | undefined;
  return refusedWith(
    Number(error.status),
    String(error.apiMessage ?? body?.message ?? error.message),
  );
}

function messageParam({ role, text, picture }: Message, isLast: boolean): Anthropic.MessageParam {
  const image =
    picture &&
    ({
      type: 'image',
      source: {
        type: 'base64',
        media_type: `image/${picture.format}`,
        data: Buffer.from(picture.data).toString('base64'),
      },
    } as const);
  // The history only grows, so each request finds all of the one before it in the cache.
  const cache = isLast && ({ cache_control: { type: 'ephemeral' } } as const);
  return { role, content: [...(image ? [image] : []), { type: 'text', text, ...cache }] };
}
