import { once } from 'node:events';
import { createServer, type Server, type ServerOptions } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, UserError } from './errors.ts';

export interface Listening {
  server: Server;
  port: number;
  /** Where it is reached by a name or an address. */
  originAt: (host: string) => string;
  close: () => void;
}

/** Serves a Hono app. Port 0 takes any that is free. */
export async function listen(
  app: { fetch: Parameters<typeof getRequestListener>[0] },
  host = '127.0.0.1',
  wantedPort = 0,
  options: ServerOptions = {},
): Promise<Listening> {
  // Other code in the process must keep Node's own Request and Response.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer(options, (request, response) => void answer(request, response));
  await once(server.listen(wantedPort, host), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    server,
    port,
    originAt: (name) => new URL(`http://${name.includes(':') ? `[${name}]` : name}:${port}`).origin,
    close: () => server.close().closeAllConnections(),
  };
}

/** Why `listen` failed, for a user who chose the port. */
export function portRefusal(error: unknown, port: number): UserError {
  return (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
    ? new UserError(`Port ${port} is in use.`, 'stop what uses it, or choose another --port')
    : new UserError(`The server cannot listen: ${messageOf(error)}.`, 'another --port');
}
