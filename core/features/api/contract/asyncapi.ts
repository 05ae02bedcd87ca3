import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { cached, placeName, readDocument } from './document.ts';
import { routeFor } from './openapi.ts';
import { breachesOf } from './schemas.ts';
import { typeOf, type Schema } from './shape.ts';

interface Message {
  payload?: Schema;
  oneOf?: Message[];
}

interface Written {
  address?: string | null;
  messages?: Record<string, Message>;
  publish?: { message?: Message };
  subscribe?: { message?: Message };
}

export interface Channel {
  /** The template of its topics. */
  path: string;
  payloads: Schema[];
}

const load = cached(async (place, target): Promise<Channel[]> => {
  const { asyncapi, channels } = await readDocument(place, target);
  if (!/^[23](\.|$)/.test(String(asyncapi)))
    throw new UserError(`${placeName(place)} is no AsyncAPI 2 or 3 document.`);
  return Object.entries(isMap(channels) ? channels : {}).map(([name, written]) => {
    const { address, messages = {}, publish, subscribe } = (written ?? {}) as Written;
    const payloads = [...Object.values(messages), publish?.message, subscribe?.message]
      .flatMap((message) => message?.oneOf ?? message ?? [])
      .map(({ payload = {} }) =>
        'schemaFormat' in payload ? (payload.schema as Schema) : payload,
      );
    return { path: address ?? name, payloads };
  });
});

export async function channelsOf(target: Target): Promise<Channel[] | undefined> {
  return target.api.asyncapi === undefined ? undefined : load(target.api.asyncapi, target);
}

/** How the message breaks the target's AsyncAPI document, if it has one. */
export async function messageBreaches(
  topic: string,
  text: string,
  target: Target,
): Promise<string[]> {
  const channels = await channelsOf(target);
  if (!channels) return [];
  const channel = routeFor(channels, topic);
  if (!channel) return ['the topic is in no channel'];
  const [first = [], ...others] = channel.payloads.map((schema) =>
    breachesOf(
      typeOf(schema) === 'string' ? text : (parseJson(text) ?? text),
      schema,
      'response',
      'the payload',
    ),
  );
  return others.some((breaches) => breaches.length === 0) ? [] : first;
}
