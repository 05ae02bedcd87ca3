// DevTools cannot change the handshake of a WebSocket, so a browser's sockets go through this proxy.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { connect as connectSecurely, getCACertificates, TLSSocket } from 'node:tls';
import { Client } from 'undici';
import type { AppAccess } from '../../../engine/session/app-access.ts';
import { relayCertificate } from './relay-certificate.ts';

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';
const portOf = ({ port, protocol }: URL): number =>
  Number(port || (protocol === 'https:' ? 443 : 80));
const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

/** Adds the app's headers to the handshakes with its origin, and passes all else on unread. */
export class SocketRelay {
  readonly #server: Server;
  readonly #app: URL;
  readonly #access: () => AppAccess;
  readonly #sockets = new Set<Duplex>();
  /** Reads a handshake inside a tunnel. It never listens. */
  readonly #reader = createServer((_request, response) => response.destroy());

  constructor(app: URL, access: () => AppAccess) {
    this.#app = app;
    this.#access = access;
    this.#server = createServer((_request, response) => response.writeHead(405).end());
    this.#server.on('connect', (request: IncomingMessage, socket: Duplex) => {
      this.#tunnel(request.url ?? '', this.#own(socket)).catch(() => socket.destroy());
    });
    this.#reader.on('upgrade', (request: IncomingMessage, socket: Duplex) => {
      this.#handOn(request, socket).catch(() => socket.destroy());
    });
  }

  /** Gives its address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #tunnel(authority: string, socket: Duplex): Promise<void> {
    const url = new URL(`${this.#app.protocol}//${authority}`);
    if (url.origin !== this.#app.origin) {
      const far = await this.#reach(url);
      socket.write(ESTABLISHED);
      return join(socket, far);
    }
    socket.write(ESTABLISHED);
    const { key, cert } = relayCertificate();
    const isSecure = url.protocol === 'https:';
    const inner = isSecure
      ? this.#own(new TLSSocket(socket, { isServer: true, key, cert }))
      : socket;
    this.#reader.emit('connection', inner);
  }

  async #handOn({ url, headers }: IncomingMessage, socket: Duplex): Promise<void> {
    const [app, access] = [this.#app, this.#access()];
    let far = await this.#reach(app);
    if (app.protocol === 'https:') {
      const host = hostOf(app);
      const servername = /^[\d.]+$|:/.test(host) ? undefined : host;
      // The browser, which would have judged the certificate, also trusts the system's authorities.
      const ca = [...getCACertificates('default'), ...getCACertificates('system')];
      far = this.#own(
        connectSecurely({ ...access.tlsFor(app), socket: far, host, servername, ca }),
      );
      await once(far, 'secureConnect');
    }
    const lines = Object.entries({ ...headers, ...access.headersFor(app) }).map(
      ([name, value]) => `${name}: ${String(value)}\r\n`,
    );
    far.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
    join(socket, far);
  }

  async #reach(url: URL): Promise<Duplex> {
    const proxy = this.#access().proxyFor(url);
    if (!proxy) {
      const socket = this.#own(connect({ host: hostOf(url), port: portOf(url), noDelay: true }));
      await once(socket, 'connect');
      return socket;
    }
    const path = `${url.hostname}:${portOf(url)}`;
    const headers = { host: path, 'proxy-authorization': proxy.token };
    const { socket, statusCode } = await new Client(proxy.uri).connect({ path, headers });
    if (statusCode === 200) return this.#own(socket);
    socket.destroy();
    throw new Error(`The proxy answered ${statusCode}.`);
  }

  #own(socket: Duplex): Duplex {
    this.#sockets.add(socket);
    // The page learns of it as its socket closes.
    return socket.on('error', () => undefined).on('close', () => this.#sockets.delete(socket));
  }
}

function join(near: Duplex, far: Duplex): void {
  pipeline(near, far, near, () => [near, far].forEach((end) => end.destroy()));
}
