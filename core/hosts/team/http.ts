// What the server answers over HTTP, and to whom.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import path from 'node:path';
import { BodyLimitPlugin, RPCHandler } from '@orpc/server/node';
import sirv from 'sirv';
import { explainError, messageOf, UserError } from '../../base/errors.ts';
import { ORG_HEADER } from './page-calls.ts';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { SESSION_SECONDS } from './access/accounts.ts';
import { authorizeUrl, identify, type GitHubApp } from './access/github.ts';
import { isSameSecret, newToken } from './access/sealing.ts';
import { createTeamRouter, type Services } from './router.ts';
import { FolderStorage, STORE_ROUTE } from './storage/folder.ts';

const PAGES = '/team/';
const CALLBACK = '/auth/callback';
const [SESSION_COOKIE, STATE_COOKIE] = ['reins_session', 'reins_state'];
const STATE_SECONDS = 600;
const LARGEST_CALL = 64 * 1024 ** 2;

/** Besides the calls under /rpc. */
export const ROUTES = [
  '/',
  PAGES,
  '/healthz',
  '/metrics',
  '/auth/github',
  CALLBACK,
  STORE_ROUTE,
] as const;

type Handler = (request: IncomingMessage, response: ServerResponse, url: URL) => unknown;

function cookieOf({ headers }: IncomingMessage, name: string): string | undefined {
  return new RegExp(`(?:^|; )${name}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1];
}

function setCookie(
  response: ServerResponse,
  { protocol }: URL,
  name: string,
  value: string | undefined,
  seconds: number,
): void {
  const secure = protocol === 'https:' ? '; Secure' : '';
  response.appendHeader(
    'set-cookie',
    `${name}=${value ?? ''}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${value ? seconds : 0}${secure}`,
  );
}

function tokenOf(request: IncomingMessage): string | undefined {
  return (
    /^Bearer (.+)/i.exec(request.headers.authorization ?? '')?.[1] ??
    cookieOf(request, SESSION_COOKIE)
  );
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(302, { location }).end();
}

/** `origins` are the addresses at which users reach the server. */
export function listenerFor(
  services: Services,
  origins: string[],
  github: GitHubApp | undefined,
): RequestListener {
  const { stores, accounts, board } = services;
  const rpc = new RPCHandler(createTeamRouter(services), {
    plugins: [new BodyLimitPlugin({ maxBodySize: LARGEST_CALL })],
  });
  const serveFile = sirv(path.join(PACKAGE_ROOT, 'out', 'renderer'), { etag: true });
  const routes: Record<(typeof ROUTES)[number], Handler> = {
    '/': (_request, response) => redirect(response, PAGES),
    [PAGES](request, response, { pathname }) {
      request.url = pathname.slice(PAGES.length - 1);
      serveFile(request, response);
    },
    '/healthz': (_request, response) => stores.sql('SELECT').then(() => reply(response, 200, 'ok')),
    async '/metrics'(request, response) {
      const caller = await accounts.callerOf(tokenOf(request));
      if (caller && (caller.isAdmin || caller.isWorker))
        reply(response, 200, await board.metrics());
      else
        reply(response, caller ? 403 : 401, "That needs an admin, or the server's shared token.");
    },
    '/auth/github'(_request, response, url) {
      if (!github) return reply(response, 404, 'This server does not sign in through GitHub.');
      const state = newToken();
      setCookie(response, url, STATE_COOKIE, state, STATE_SECONDS);
      redirect(response, authorizeUrl(github, url.origin + CALLBACK, state));
    },
    async [CALLBACK](request, response, url) {
      const [state, code] = [cookieOf(request, STATE_COOKIE), url.searchParams.get('code')];
      setCookie(response, url, STATE_COOKIE, undefined, 0);
      if (!github || !state || !isSameSecret(url.searchParams.get('state') ?? '', state))
        throw new UserError(
          'This sign-in did not start in this browser, or took too long.',
          `begin again at ${url.origin}`,
        );
      if (!code)
        throw new UserError(
          `GitHub did not sign you in: ${url.searchParams.get('error_description')}`,
        );
      setCookie(
        response,
        url,
        SESSION_COOKIE,
        await accounts.signInAs(await identify(github, code, url.origin + CALLBACK)),
        SESSION_SECONDS,
      );
      redirect(response, PAGES);
    },
    [STORE_ROUTE]: (request, response, { searchParams }) =>
      stores.storage instanceof FolderStorage
        ? stores.storage.answer(request, response, searchParams)
        : reply(response, 404, 'Not found.'),
  };

  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const { host, origin, [ORG_HEADER]: org } = request.headers;
    // Any other name that resolves here belongs to someone else's page.
    const own = origins.find((one) => new URL(one).host === host?.toLowerCase());
    if (!own)
      return reply(
        response,
        403,
        'This server does not go by that name. Start it with --public-url.',
      );
    if (!/^(GET|HEAD)$/.test(request.method ?? '') && (origin ?? own) !== own)
      return reply(response, 403, 'Another origin may not write here.');
    const url = new URL(own + request.url);
    response
      .setHeader('content-security-policy', "frame-ancestors 'none'")
      .setHeader('x-content-type-options', 'nosniff');
    const route = (routes as Record<string, Handler>)[
      url.pathname.startsWith(PAGES) ? PAGES : url.pathname
    ];
    if (route) return route(request, response, url);
    const keepSession = (token: string | undefined): void =>
      setCookie(response, url, SESSION_COOKIE, token, SESSION_SECONDS);
    const context = {
      token: tokenOf(request),
      wantedOrg: org?.toString() || undefined,
      keepSession,
    };
    return (
      (await rpc.handle(request, response, { prefix: '/rpc', context })).matched ||
      reply(response, 404, 'Not found.')
    );
  };
  return (request, response) =>
    void answer(request, response).catch((error: unknown) => {
      if (response.headersSent) return response.destroy();
      if (error instanceof UserError) return reply(response, 403, explainError(error));
      stores.warn(`${request.url?.replace(/\?.*/, '')} failed: ${messageOf(error)}`);
      return reply(response, 503, 'The server could not answer. Its log says why.');
    });
}
