// Gets Reins's own requests through to a staging site, as the config gets the browser through.
import type { LookupFunction } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { Agent, type Dispatcher, fetch, ProxyAgent, type Response } from 'undici';
import { UserError } from '../../base/errors.ts';
import { compileGlob } from '../../language/element/patterns.ts';
import { readClientCertificate } from '../../project/client-certificate.ts';
import { loadEnvironment } from '../../project/environment.ts';
import { isLoopback } from '../../project/host-policy.ts';
import type { Target } from '../../project/target.ts';
import { Bindings } from './bindings.ts';

const TLS_REFUSALS = [
  {
    code: /CERTIFICATE_REQUIRED|ALERT_(BAD_CERTIFICATE|UNKNOWN_CA)/,
    fault: 'asks for a client certificate',
    remedy: 'app.clientCertificate in the config',
  },
  {
    code: /CERT|UNABLE_TO_VERIFY/,
    fault: 'has a certificate that is not trusted',
    remedy: 'set app.ignoreHttpsErrors, or name its authority in NODE_EXTRA_CA_CERTS',
  },
];

/** Why `fetch` failed, if a certificate was the cause. */
export function tlsRefusalIn(error: unknown): { fault: string; remedy: string } | undefined {
  const reason = String((error as { cause?: { code?: string } }).cause?.code);
  return TLS_REFUSALS.find(({ code }) => code.test(reason));
}

interface Request {
  method: string;
  /** By names in lower case. */
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal: AbortSignal;
  /** With one, the name has been found to stand for this machine. */
  lookup?: LookupFunction;
}

const basic = (username = '', password = ''): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

/** Headers, basic auth and the client certificate go to the app's origin alone. */
export class AppAccess {
  readonly #target: Target;
  readonly #bindings: Bindings;

  constructor(target: Target, bindings: Bindings) {
    this.#target = target;
    this.#bindings = bindings;
  }

  /** Outside a session. A team's server keeps its own environment from the projects that it is sent. */
  static async of(target: Target, bindings?: Bindings): Promise<AppAccess> {
    if (bindings) return new AppAccess(target, bindings);
    const environment = target.guest ? {} : await loadEnvironment([process.cwd(), target.root]);
    return new AppAccess(target, new Bindings(target, environment));
  }

  /** One request, whose redirect is not followed. The connection ends once `read` has. */
  async request<Result>(
    url: URL,
    { lookup, ...request }: Request,
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const headers = { ...this.headersFor(url), ...request.headers };
    const dispatcher = this.#dispatcherFor(url, lookup);
    const ask = (more?: object): Promise<Response> =>
      fetch(url, { ...request, headers: { ...headers, ...more }, dispatcher, redirect: 'manual' });
    try {
      const response = await ask();
      // Only when asked, as by a browser: the app behind the gate may have a sign-in of its own.
      const isChallenged =
        response.status === 401 &&
        /\bbasic\b/i.test(response.headers.get('www-authenticate') ?? '') &&
        headers.authorization === undefined;
      const authorization = isChallenged && this.authorizationFor(url);
      if (!authorization) return await read(response);
      await response.body?.cancel();
      return await read(await ask({ authorization }));
    } finally {
      await dispatcher.destroy();
    }
  }

  headersFor(url: URL): Record<string, string> {
    const { headers } = this.#isApp(url) ? this.#bound('headers') : { headers: {} };
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
  }

  authorizationFor(url: URL): string | undefined {
    const given = this.#isApp(url) ? this.#bound('basicAuth').basicAuth : undefined;
    return given && basic(given.username, given.password);
  }

  tlsFor(url: URL): ConnectionOptions {
    const { access } = this.#target;
    const trust = access.ignoreHttpsErrors ? { rejectUnauthorized: false } : {};
    if (!this.#isApp(url)) return trust;
    const opened = { ...access, ...this.#bound('certificatePassphrase') };
    return { ...trust, ...readClientCertificate({ ...this.#target, access: opened }) };
  }

  proxyFor(url: URL): { uri: string; token?: string } | undefined {
    // A mailbox on this machine is out of a proxy's reach.
    if (isLoopback(url.hostname) && !this.#isApp(url)) return undefined;
    const { proxy } = this.#bound('proxy');
    if (!proxy || isBypassed(url, proxy.bypass)) return undefined;
    const { server, username, password } = proxy;
    const address = URL.parse(server.includes('://') ? server : `http://${server}`);
    if (!address) throw new UserError('app.proxy is not an address.');
    const token = username === undefined ? undefined : basic(username, password);
    return { uri: `${address.protocol}//${address.host}`, token };
  }

  #isApp(url: URL): boolean {
    return url.origin.replace(/^ws/, 'http') === URL.parse(this.#target.url)?.origin;
  }

  /** One setting at a time, so that a request needs only the secrets that it sends. */
  #bound<Key extends keyof Target['access']>(key: Key): Pick<Target['access'], Key> {
    return this.#bindings.bind({ [key]: this.#target.access[key] } as Pick<Target['access'], Key>);
  }

  #dispatcherFor(url: URL, lookup: LookupFunction | undefined): Dispatcher {
    const [tls, proxy] = [this.tlsFor(url), lookup ? undefined : this.proxyFor(url)];
    // Many proxies give tunnels only for HTTPS.
    return proxy
      ? new ProxyAgent({ ...proxy, requestTls: tls, proxyTunnel: false })
      : new Agent({ connect: { ...tls, lookup } });
  }
}

/** As the browser reads `localhost, .example.com, *.test:8080`. */
function isBypassed({ host, hostname }: URL, bypass = ''): boolean {
  return (bypass.toLowerCase().match(/[^,;\s]+/g) ?? [])
    .map((entry) => entry.replace(/^\./, '*.').replaceAll('[', '[[]'))
    .some((glob) => [host, hostname].some((name) => compileGlob(glob).test(name)));
}
