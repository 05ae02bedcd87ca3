import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { displayPath, fileError } from '../../../base/files.ts';
import { isWrite } from '../../../engine/effect/requests.ts';
import { UserError } from '../../../base/errors.ts';
import type { ReplayArgs } from '../steps/fields.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import { fitsExchange, type Exchange } from '../../../language/steps/requests.ts';

const headers = z.array(z.looseObject({ name: z.string(), value: z.string() })).default([]);
const har = z.looseObject({
  log: z.looseObject({
    entries: z.array(
      z.looseObject({
        startedDateTime: z.string().default(''),
        request: z.looseObject({
          method: z.string(),
          url: z.string(),
          headers,
          postData: z.looseObject({ text: z.string().nullish() }).nullish(),
        }),
        response: z.looseObject({
          status: z.number(),
          headers,
          content: z
            .looseObject({
              text: z.string().nullish(),
              encoding: z.string().nullish(),
              mimeType: z.string().nullish(),
            })
            .default({}),
        }),
      }),
    ),
  }),
});

/** The answered HTTP requests of a HAR file, in the order in which they were sent. */
export async function readHar(file: string): Promise<Exchange[]> {
  const bytes = await readFile(file).catch((error: unknown) =>
    Promise.reject(fileError('read', file, error)),
  );
  const json = parseJson(new TextDecoder().decode(bytes));
  const { data, error } = har.safeParse(json);
  if (!data) {
    const fault =
      json === undefined
        ? 'it is not JSON, or is cut short'
        : `its ${z.core.toDotPath(error.issues[0]?.path ?? []) || 'log'} is missing or wrong`;
    throw new UserError(`${displayPath(file)} is no HAR file: ${fault}.`);
  }
  const byName = (list: z.output<typeof headers>): Record<string, string> =>
    Object.fromEntries(list.map(({ name, value }) => [name.toLowerCase(), value]));
  return data.log.entries
    .filter(
      ({ request, response }) =>
        /^https?:/i.test(request.url) && URL.canParse(request.url) && response.status >= 200,
    )
    .map(({ startedDateTime, request, response: { status, headers, content } }) => ({
      method: request.method.toUpperCase(),
      url: request.url,
      path: new URL(request.url).pathname,
      status,
      requestHeaders: byName(request.headers),
      // An export without headers still names the type.
      responseHeaders: {
        ...(content.mimeType && { 'content-type': content.mimeType }),
        ...byName(headers),
      },
      requestBody: request.postData?.text ?? null,
      responseBody:
        content.encoding === 'base64'
          ? Buffer.from(content.text ?? '', 'base64').toString()
          : (content.text ?? null),
      startedAt: Date.parse(startedDateTime) / 1000 || 0,
      durationMs: 0,
      mocked: false,
    }))
    .sort((a, b) => a.startedAt - b.startedAt);
}

/** What a `replay` step sends: the matches that went to the origin of the first. */
export async function entriesToReplay(
  file: string,
  { match = {}, writes, har: name }: Partial<ReplayArgs>,
): Promise<Exchange[]> {
  const matches = (await readHar(file)).filter((one) => fitsExchange(match, one));
  const entries = matches.filter(
    ({ url }) => new URL(url).origin === URL.parse(matches[0]?.url ?? '')?.origin,
  );
  const unsafe = !writes && entries.find(({ method }) => isWrite(method));
  if (entries.length === 0) throw new UserError(`No request of ${name} matches.`);
  if (unsafe)
    throw new UserError(
      `${name} has ${unsafe.method} ${unsafe.path}, which may change data.`,
      'writes: true, or match: { method: GET }',
    );
  return entries;
}
