import { statSync } from 'node:fs';
import { bundle, dereference, parse, type FileInfo } from '@apidevtools/json-schema-ref-parser';
import { displayPath, fileError, isInside } from '../../../base/files.ts';
import type { Bindings } from '../../../engine/session/bindings.ts';
import type { Target } from '../../../project/target.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { send } from '../../../engine/session/send-request.ts';
import { mapsIn } from './maps-in.ts';
import { noteName } from './variants.ts';

const ADDRESS = /^https?:\/\//i;

export function placeName(place: string): string {
  return ADDRESS.test(place) ? place : displayPath(place);
}

/**
 * A contract with each `$ref` replaced by what it names, so it may hold cycles, and Swagger 2 as
 * OpenAPI 3. A `bundle` keeps the references inside it, and its version.
 */
export async function readDocument(
  place: string,
  target: Target,
  form: 'whole' | 'bundle' = 'whole',
  bindings?: Bindings,
): Promise<Record<string, unknown>> {
  let refusal: unknown;
  const http = {
    canRead: ADDRESS,
    async read({ url }: FileInfo): Promise<string> {
      const request = { method: 'GET', url: new URL(url), headers: {} };
      const { status, responseBody } = await send(
        request,
        { target, author: 'program', bindings },
        new AbortController().signal,
      ).catch((error: unknown) => Promise.reject((refusal = error as Error)));
      if (status === 200) return responseBody;
      throw (refusal = new UserError(`${url} answered with status ${status}.`));
    },
  };
  const file = {
    canRead: ({ url }: FileInfo): boolean =>
      !ADDRESS.test(url) &&
      (!target.guest || isInside(target.root, decodeURIComponent(url).replace(/^file:\/*/i, '/'))),
  };
  const options = { resolve: { http, file }, dereference: { onDereference: noteName } };
  const read = async (): Promise<unknown> => {
    const main = await parse(place, options);
    if (form === 'bundle') return bundle(place, main, options);
    // The `type` of what is named counts, and one beside the reference would replace it.
    for (const map of mapsIn(main)) if (typeof map.$ref === 'string') delete map.type;
    if (!/^2(\.0)?$/.test(String((main as { swagger?: unknown }).swagger)))
      return dereference(place, main, options);
    const { upgraded } = await import('./swagger.ts');
    return dereference(place, upgraded({ ...(await bundle(place, main, options)) }), options);
  };
  const document = await read().catch((error: unknown) => {
    if (refusal instanceof UserError) throw refusal;
    const [fault = ''] = messageOf(error).split(/\n\n/);
    throw new UserError(
      `${placeName(place)} does not load: ${fault.replace(/\s+/g, ' ').replace(/\.$/, '')}.`,
    );
  });
  return isMap(document) ? document : {};
}

/** Reads each document once, and again when its main file has changed. */
export function cached<Value>(
  load: (place: string, target: Target, bindings?: Bindings) => Promise<Value>,
): typeof load {
  const known = new Map<string, { stamp: number; value: Promise<Value> }>();
  return async (place, target, bindings) => {
    const stamp = ADDRESS.test(place) ? 0 : stampOf(place);
    const entry = known.get(place);
    if (entry?.stamp === stamp) return entry.value;
    const value = load(place, target, bindings);
    known.set(place, { stamp, value });
    value.catch(() => known.delete(place));
    return value;
  };
}

function stampOf(file: string): number {
  try {
    return statSync(file).mtimeMs;
  } catch (error) {
    throw fileError('read', file, error);
  }
}
