import { z } from 'zod';
import { postJson } from '../../base/post-json.ts';
import { type Message, ModelStop, type Provider, refusedWith, unreachable } from './provider.ts';
import type { ModelSettings } from './settings.ts';

const STOPS: Record<string, string> = { stop: 'complete', length: 'cut' };
const RETRIED = [408, 409, 429, 500, 502, 503, 504, 529];
const POSTING = { retried: RETRIED, limitMs: 300_000, maxRedirections: 20 };

const completion = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: z.string(),
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
      }),
    ],
    z.unknown(),
  ),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
});
const failure = z.object({ error: z.object({ message: z.string() }) });

/** Any server that speaks Chat Completions with structured outputs. One on this machine may need no key. */
export function openai(
  { model, effort, baseUrl = 'https://api.openai.com/v1' }: ModelSettings,
  key: string | undefined,
): Provider {
  return async ({ system, messages, schema, maxTokens, signal }) => {
    const request = {
      model,
      reasoning_effort: effort,
      max_completion_tokens: maxTokens,
      messages: [{ role: 'system', content: system }, ...messages.map(chatMessage)],
      response_format: {
        type: 'json_schema',
        json_schema: { name: 'reply', strict: true, schema: z.toJSONSchema(schema) },
      },
    };
    const lost = (error: unknown): undefined => {
      signal.throwIfAborted();
      if (!(error instanceof SyntaxError)) throw unreachable(baseUrl);
    };
    const url = `${baseUrl.replace(/\/$/, '')}/chat/completions`;
    const headers = { authorization: key && `Bearer ${key}` };
    const answer = await postJson(url, request, { ...POSTING, headers, signal }).catch(lost);
    const body = await answer?.body.json().catch(lost);
    if (answer && answer.statusCode >= 300)
      throw refusedWith(
        answer.statusCode,
        failure.safeParse(body).data?.error.message ?? answer.statusText,
      );
    const { data } = completion.safeParse(body);
    if (!data)
      throw new ModelStop(
        `What answers at ${baseUrl} is not a Chat Completions API.`,
        'check ai.baseUrl',
      );
    const [{ finish_reason: stop, message }] = data.choices;
    return {
      stop: message.refusal ? 'refusal' : (STOPS[stop] ?? stop),
      text: message.content ?? '',
      usage: {
        input_tokens: data.usage?.prompt_tokens,
        output_tokens: data.usage?.completion_tokens,
      },
    };
  };
}

function chatMessage({ role, text, picture }: Message): object {
  if (!picture) return { role, content: text };
  const url = `data:image/${picture.format};base64,${Buffer.from(picture.data).toString('base64')}`;
  return {
    role,
    content: [
      { type: 'image_url', image_url: { url } },
      { type: 'text', text },
    ],
  };
}
