import { UserError } from '../../base/errors.ts';

const LOCAL_HOST =
  /^(localhost|[^/]*\.(localhost|local|test)|[\d.]+|\[[\da-f:]+\]|[^./]+)(:\d+)?([/?#]|$)/i;

/** A web address as a person types it: `localhost:3000` and `example.com` need no scheme. */
export function parseAddress(typed: string): string | undefined {
  const text = typed.trim();
  const scheme = LOCAL_HOST.test(text) ? 'http://' : 'https://';
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d)/i.test(text);
  const url = /^[/.]/.test(text) ? null : URL.parse(hasScheme ? text : scheme + text);
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

export function requireAddress(typed: string): string {
  const address = parseAddress(typed);
  if (address) return address;
  throw new UserError(
    `${JSON.stringify(typed)} is not a web address.`,
    'one such as http://localhost:3000',
  );
}
