// The requests of a step, as lines that two runs can be compared by.
import { credentialWord } from '../../language/element/credential.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import { skeletonOf, steady } from './likeness.ts';

const FILE = /\.(m?js|css|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|otf|wasm|pbf|mp[34])$/i;
const LONGEST_BODY = 300_000;

export interface Sent {
  /** Equal for requests that differ only in figures, the query and the body. */
  endpoint: string;
  /** The method and the path. */
  name: string;
  /** Of the query and the body, such as `title=Tea`. */
  fields: string[];
  isWrite: boolean;
  /** The page stays usable meanwhile, as it does not while a form is sent. */
  isByScript: boolean;
  status: number | null;
  answer: string;
  /** Epoch milliseconds. */
  at: number;
}

export function isWrite(method: string): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/** Those that carry the app's data. Another site's count only if they answer with data, as a tracker does not. */
export function sentIn(log: Exchange[], appUrl: string, variables: string[]): Sent[] {
  const siteOf = (url: string): string | undefined =>
    URL.parse(url)?.hostname.split('.').slice(-2).join('.');
  return log
    .filter(({ path, method }) => isWrite(method) || !FILE.test(path))
    .filter(
      ({ url, responseBody }) =>
        !appUrl || siteOf(url) === siteOf(appUrl) || /^[[{]/.test(responseBody ?? ''),
    )
    .map(({ method, path, url, status, requestBody, responseBody, startedAt, resource }) => {
      const name = steady(`${method} ${path}`, variables);
      const fields = [...(URL.parse(url)?.searchParams ?? []), ...fieldsOf(requestBody ?? '')];
      return {
        endpoint: skeletonOf(name),
        name,
        fields: fields
          .filter(([key]) => !credentialWord(key))
          .map(([key, value]) => steady(`${key}=${value}`, variables)),
        isWrite: isWrite(method),
        isByScript: resource === 'fetch' || resource === 'xhr',
        status,
        answer: (responseBody ?? '').slice(0, LONGEST_BODY),
        at: startedAt * 1000,
      };
    })
    .sort((a, b) => a.at - b.at);
}

/** What a body says, without the names of its fields. */
export function valuesIn(body: string): string[] {
  return fieldsOf(body).map(([, value]) => value);
}

function fieldsOf(body: string): [key: string, value: string][] {
  if (body === '' || body.length > LONGEST_BODY) return [];
  if (body.startsWith('--'))
    return [...body.matchAll(/; name="([^"]*)".*?\r\n\r\n(.*?)\r\n--/gs)].map(
      ([, key = '', value = '']) => [key, value],
    );
  try {
    return leavesOf(JSON.parse(body), 'body');
  } catch {
    return /^[^\s=]+=\S*$/.test(body) ? [...new URLSearchParams(body)] : [['body', body]];
  }
}

function leavesOf(value: unknown, key: string): [string, string][] {
  if (typeof value !== 'object' || value === null) return [[key, String(value)]];
  return Object.entries(value).flatMap(([name, item]) =>
    leavesOf(item, Array.isArray(value) ? `${key}[${name}]` : name),
  );
}
