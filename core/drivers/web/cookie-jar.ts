// The browser's cookies, for requests that Reins sends itself.
import type { PageGroup } from './page-group.ts';

const bare = (domain: string): string => domain.replace(/^\./, '').toLowerCase();

/** The value of a `Cookie` header. */
export async function cookiesFor(context: PageGroup, url: URL): Promise<string> {
  const { hostname, pathname } = url;
  // Playwright also gives those of a parent host that named no domain, and of `/a` for `/ab`.
  return (await context.cookies(url.href))
    .filter(({ domain }) => domain.startsWith('.') || domain === hostname)
    .filter(({ path }) => `${pathname}/`.startsWith(path.replace(/\/?$/, '/')))
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => `${name}=${value}`)
    .join('; ');
}

/** Takes the `Set-Cookie` lines of an answer. As in a browser, one that is not sound is ignored. */
export async function keepCookies(context: PageGroup, url: URL, lines: string[]): Promise<void> {
  const { parseCookie } = await import('undici');
  for (const line of lines) {
    const cookie = parseCookie(line);
    const domain = cookie?.domain && bare(cookie.domain);
    if (!cookie || (domain && !`.${url.hostname}`.endsWith(`.${domain}`))) continue;
    const { name, path, expires, httpOnly, secure, sameSite } = cookie;
    // The parser ignores a negative age, with which some servers remove a cookie.
    const maxAge = /;\s*max-age\s*=\s*-\d/i.test(line) ? 0 : cookie.maxAge;
    const end = maxAge === undefined ? Number(expires) / 1000 : Date.now() / 1000 + maxAge;
    const kept = {
      name,
      // The parser decodes it, and a browser does not.
      value: /^[^=;]*=([^;]*)/.exec(line)?.[1]?.trim() ?? '',
      domain: domain && /[a-z].*\./.test(domain) ? `.${domain}` : url.hostname,
      path: path ?? (url.pathname.replace(/\/[^/]*$/, '') || '/'),
      expires: Number.isNaN(end) ? undefined : maxAge === 0 ? 1 : Math.max(end, 1),
      httpOnly,
      secure,
      sameSite,
    };
    await context.addCookies([kept]).catch(() => undefined);
  }
}
