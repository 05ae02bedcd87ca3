import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { RPCHandler } from '@orpc/server/ws';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { PACKAGE_ROOT } from '../../base/package-root.ts';
import { createRouter } from './router.ts';
import type { Studio } from './studio.ts';

/** Serves the Studio on loopback. Only a page of its own origin that holds the token can call it. */
export async function serveStudio(studio: Studio): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const handler = new RPCHandler(createRouter(studio));
  const sockets = new WebSocketServer({ noServer: true });
  const serveFile = sirv(path.join(PACKAGE_ROOT, 'out', 'renderer'), {
    setHeaders: (response) =>
      response.setHeader('Content-Security-Policy', "frame-ancestors 'none'"),
  });
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  // Any other name that resolves here belongs to someone else's page.
  const isOwnHost = ({ headers }: IncomingMessage): boolean =>
    [`127.0.0.1:${port}`, `localhost:${port}`].includes(headers.host ?? '');

  server.on('request', (request, response) => {
    if (isOwnHost(request)) serveFile(request, response);
    else response.writeHead(403).end();
  });
  server.on('upgrade', (request, socket, head) => {
    const given = URL.parse(request.url ?? '', 'http://studio')?.searchParams.get('token') ?? '';
    const isOwnPage =
      isOwnHost(request) && request.headers.origin === `http://${request.headers.host}`;
    socket.on('error', () => socket.destroy());
    if (!isOwnPage || !timingSafeEqual(digest(given), digest(token))) {
      return void socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on('error', () => webSocket.terminate());
      void handler.upgrade(webSocket);
    });
  });

  return {
    // A fragment never leaves the browser in a request or a referrer.
    url: `http://127.0.0.1:${port}/#token=${token}`,
    close() {
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
    },
  };
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
