// What the server answers over HTTP, and to whom.
import path from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { BodyLimitPlugin, RPCHandler } from '@orpc/server/fetch';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { etag } from 'hono/etag';
import { html } from 'hono/html';
import { explainError, messageOf, UserError } from '../../base/errors.ts';
import { PAGES } from './addresses.ts';
import { ORG_HEADER, PROJECT_HEADER } from './page-calls.ts';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { SESSION_SECONDS } from './access/orgs.ts';
import { authorizeUrl, identify, type GitHubApp } from './access/github.ts';
import { isSameSecret, newToken } from '../../base/tokens.ts';
import type { Services } from './calling.ts';
import { createTeamRouter } from './router.ts';
import { FolderStorage, STORE_ROUTE } from './storage/folder.ts';

const CALLBACK = '/auth/callback';
const [SESSION_COOKIE, STATE_COOKIE] = ['reins_session', 'reins_state'];
const STATE_SECONDS = 600;
const LARGEST_CALL = 64 * 1024 ** 2;

/** Besides the calls under /rpc. */
export const ROUTES = ['/', PAGES, '/healthz', '/metrics', '/auth/github', CALLBACK, STORE_ROUTE];

/** `origin` is the server's own, by which the request came. */
type Env = { Variables: { origin: string } };

/** With no value, it removes the cookie. */
function keep(c: Context<Env>, name: string, value?: string, seconds = SESSION_SECONDS): void {
  const [secure, maxAge] = [c.var.origin.startsWith('https:'), value ? seconds : 0];
  setCookie(c, name, value ?? '', { httpOnly: true, sameSite: 'Lax', secure, maxAge });
}

/** The org and the page that an address names. It cannot lead away from the pages. */
function placeIn(address = ''): string {
  const url = URL.parse(address, 'http://team');
  return url ? url.search + url.hash : '';
}

function tokenOf(c: Context): string | undefined {
  const bearer = /^Bearer (.+)/i.exec(c.req.header('authorization') ?? '')?.[1];
  return bearer ?? (getCookie(c, SESSION_COOKIE) || undefined);
}

function refusedSignIn(error: UserError, place: string): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta name="color-scheme" content="light dark" />
      <title>Not signed in – Reins</title>
      <main style="max-width: 32em; margin: 20vh auto; padding: 16px; font: 15px system-ui">
        <h1>You are not signed in</h1>
        <p style="white-space: pre-line">${explainError(error)}</p>
        <a href="/auth/github?then=${encodeURIComponent(PAGES + place)}">Sign in again</a>
      </main>
    </html>`;
}

export function teamApp(services: Services, github: GitHubApp | undefined): Hono<Env> {
  const { stores, accounts, board, origins } = services;
  const rpc = new RPCHandler(createTeamRouter(services), {
    plugins: [new BodyLimitPlugin({ maxBodySize: LARGEST_CALL })],
  });
  const pages = serveStatic({
    root: path.join(PACKAGE_ROOT, 'out', 'renderer'),
    rewriteRequestPath: (wanted) => wanted.slice(PAGES.length - 1),
  });
  const app = new Hono<Env>();

  app.use(async (c, next) => {
    // Any other name that resolves here belongs to someone else's page.
    const own = origins.find((one) => new URL(one).host === c.req.header('host')?.toLowerCase());
    if (!own)
      return c.text('This server does not go by that name. Start it with --public-url.', 403);
    if (!/^(GET|HEAD)$/.test(c.req.method) && (c.req.header('origin') ?? own) !== own)
      return c.text('Another origin may not write here.', 403);
    c.set('origin', own);
    await next();
    c.header('content-security-policy', "frame-ancestors 'none'");
    c.header('x-content-type-options', 'nosniff');
  });
  app.get('/', (c) => c.redirect(PAGES));
  // The pages find their files relative to the slash.
  app.get(PAGES.slice(0, -1), (c) => c.redirect(PAGES));
  app.get(`${PAGES}*`, etag(), pages);
  app.get('/healthz', (c) => stores.sql('SELECT').then(() => c.text('ok')));
  app.get('/metrics', async (c) => {
    const caller = await accounts.callerOf(tokenOf(c));
    return caller && (caller.isAdmin || caller.isWorker)
      ? c.text(await board.metrics())
      : c.text("That needs an admin, or the server's shared token.", caller ? 403 : 401);
  });
  app.get('/auth/github', (c) => {
    if (!github) return c.text('This server does not sign in through GitHub.', 404);
    const state = newToken();
    keep(c, STATE_COOKIE, state + placeIn(c.req.query('then')), STATE_SECONDS);
    return c.redirect(authorizeUrl(github, c.var.origin + CALLBACK, state));
  });
  app.get(CALLBACK, async (c) => {
    const { state = '', code, error_description } = c.req.query();
    const kept = getCookie(c, STATE_COOKIE);
    const [expected] = kept?.split(/[?#]/) ?? [];
    keep(c, STATE_COOKIE);
    if (!github || !expected || !isSameSecret(state, expected))
      throw new UserError('This sign-in did not start in this browser, or took too long.');
    if (!code) throw new UserError(`GitHub did not sign you in: ${error_description}`);
    const identity = await identify(github, code, c.var.origin + CALLBACK);
    keep(c, SESSION_COOKIE, await accounts.signInAs(identity));
    return c.redirect(PAGES + placeIn(kept));
  });
  app.all(STORE_ROUTE, (c) =>
    stores.storage instanceof FolderStorage ? stores.storage.answer(c) : c.notFound(),
  );
  app.all('/rpc/*', async (c) => {
    const context = {
      token: tokenOf(c),
      wantedOrg: c.req.header(ORG_HEADER) || undefined,
      wantedProject: c.req.header(PROJECT_HEADER) || undefined,
      keepSession: (token: string | undefined) => keep(c, SESSION_COOKIE, token),
    };
    // The body's limit copies the request, which works only on Node's own kind.
    const request = new Request(c.req.url, c.req.raw);
    const { response } = await rpc.handle(request, { prefix: '/rpc', context });
    return response ? c.newResponse(response.body, response) : c.notFound();
  });
  app.notFound((c) => c.text('Not found.', 404));
  app.onError((error, c) => {
    if (error instanceof UserError && c.req.path === CALLBACK)
      return c.html(refusedSignIn(error, placeIn(getCookie(c, STATE_COOKIE))), 403);
    if (error instanceof UserError) return c.text(explainError(error), 403);
    stores.warn(`${c.req.path} failed: ${messageOf(error)}`);
    return c.text('The server could not answer. Its log says why.', 503);
  });
  return app;
}
