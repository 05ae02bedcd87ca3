import path from 'node:path';
import { serveStatic } from '@hono/node-server/serve-static';
import { RPCHandler } from '@orpc/server/ws';
import { Hono } from 'hono';
import { WebSocketServer } from 'ws';
import { listen, portRefusal } from '../../base/http-server.ts';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { isSameSecret, newToken } from '../../base/tokens.ts';
import { createRouter } from './router.ts';
import type { Studio } from './studio.ts';

/** Serves the Studio on loopback. Only a page of its own origin that holds the token can call it. */
export async function serveStudio(
  studio: Studio,
  port = 0,
): Promise<{ url: string; close(): void }> {
  const token = newToken();
  const handler = new RPCHandler(createRouter(studio));
  const sockets = new WebSocketServer({ noServer: true });
  // Any other name that resolves here belongs to someone else's page.
  const isOwnHost = (host = ''): boolean =>
    ['127.0.0.1', 'localhost'].map(originAt).includes(`http://${host}`);
  const app = new Hono().use(
    async (c, next) => {
      c.header('Content-Security-Policy', "frame-ancestors 'none'");
      return isOwnHost(c.req.header('host')) ? next() : c.body(null, 403);
    },
    serveStatic({ root: path.join(PACKAGE_ROOT, 'out', 'renderer') }),
  );
  const { server, originAt, close } = await listen(app, '127.0.0.1', port).catch(
    (error: unknown) => {
      throw portRefusal(error, port);
    },
  );

  server.on('upgrade', (request, socket, head) => {
    const given = URL.parse(request.url ?? '', 'http://studio')?.searchParams.get('token') ?? '';
    const { host, origin } = request.headers;
    const isOwnPage = isOwnHost(host) && origin === `http://${host}`;
    socket.on('error', () => socket.destroy());
    if (!isOwnPage || !isSameSecret(given, token)) {
      return void socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on('error', () => webSocket.terminate());
      void handler.upgrade(webSocket);
    });
  });

  return {
    // A fragment never leaves the browser in a request or a referrer.
    url: `${originAt('127.0.0.1')}/#token=${token}`,
    close() {
      for (const client of sockets.clients) client.terminate();
      close();
    },
  };
}
