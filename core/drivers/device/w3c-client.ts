import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { UserError } from '../../base/errors.ts';
import type { Orientation } from '../../language/steps/device-control.ts';
import { type Gesture, w3cActions } from './gestures.ts';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';
const LONGEST_MESSAGE = 400;

/** An HTTP server, reached by its address or else through `connect`. */
export interface Endpoint {
  url: string;
  connect?: () => Promise<Duplex>;
}

/** Each request has a connection of its own, so that a failure is never that of a stale one. */
export async function request(
  { url, connect }: Endpoint,
  path: string,
  { method = 'GET', body, signal }: { method?: string; body?: object; signal?: AbortSignal },
): Promise<IncomingMessage> {
  const socket = await connect?.();
  const payload = body && JSON.stringify(body);
  const sent = (url.startsWith('https:') ? https : http).request(url.replace(/\/$/, '') + path, {
    method,
    signal,
    headers: payload ? { 'content-type': 'application/json; charset=utf-8' } : {},
    ...(socket ? { createConnection: () => socket } : { agent: false }),
  });
  // Once there is a response, it reports any later failure.
  sent.on('error', () => undefined).end(payload);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return response;
}

/** The server has refused a command. `code` is WebDriver's, such as `no such alert`. */
export class Refusal extends UserError {
  code = '';
}

export function unless(code: string): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Refusal && error.code === code) return undefined;
    throw error;
  };
}

export interface ServerOptions extends Endpoint {
  /** For messages, such as `WebDriverAgent`. */
  name: string;
  capabilities?: object;
  signal: AbortSignal;
  /** Says why the server does not answer. */
  diagnose: (error: unknown) => Promise<UserError>;
}

/** One session on a WebDriver server. */
export class WebDriverClient {
  /** As the server has completed them. */
  capabilities: Record<string, unknown> = {};
  readonly #options: ServerOptions;
  #settings: object = {};
  #session: string | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  async isUp(): Promise<boolean> {
    const signal = AbortSignal.any([this.#options.signal, AbortSignal.timeout(5000)]);
    const response = await request(this.#options, '/status', { signal }).catch(() => undefined);
    return response?.resume().statusCode === 200;
  }

  async open(): Promise<void> {
    const capabilities = { alwaysMatch: this.#options.capabilities ?? {}, firstMatch: [{}] };
    const created = await this.#call<{ sessionId: string; capabilities?: Record<string, unknown> }>(
      'POST',
      '/session',
      { capabilities },
    );
    this.#session = `/session/${encodeURIComponent(created.sessionId)}`;
    this.capabilities = created.capabilities ?? {};
    await this.configure({});
  }

  /** They hold for later sessions too. */
  async configure(more: object): Promise<void> {
    const settings = (this.#settings = { ...this.#settings, ...more });
    if (this.#session && Object.keys(settings).length > 0)
      await this.#call('POST', `${this.#session}/appium/settings`, { settings });
  }

  /** For a command that changes nothing, and so may be repeated in a new session. */
  read<Value>(path: string, body?: object): Promise<Value> {
    const ask = (): Promise<Value> => this.#call(body ? 'POST' : 'GET', this.#session + path, body);
    return ask().catch(async (error: unknown) => {
      unless('invalid session id')(error);
      await this.open();
      return ask();
    });
  }

  /** For input, which is never sent twice. */
  async send<Value>(path: string, body: object = {}): Promise<Value> {
    return this.#call<Value>('POST', this.#session + path, body).catch((error: unknown) => {
      unless('invalid session id')(error);
      throw new UserError(
        `${this.#options.name} has ended its session, and the input was not sent again.`,
        'make sure that no other tool drives this device',
      );
    });
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.read<string>('/screenshot'), 'base64');
  }

  async perform(gesture: Gesture): Promise<void> {
    await this.send('/actions', w3cActions(gesture));
  }

  async orientation(): Promise<Orientation> {
    return /LANDSCAPE/.test(await this.read<string>('/orientation')) ? 'landscape' : 'portrait';
  }

  async setOrientation(orientation: Orientation): Promise<void> {
    await this.send('/orientation', { orientation: orientation.toUpperCase() });
  }

  /** The path of the element that this command finds, if it finds one. */
  async element(path: string, body?: object): Promise<string | undefined> {
    const found = await this.read<Record<string, string>>(path, body).catch(
      unless('no such element'),
    );
    return found && `/element/${encodeURIComponent(found[ELEMENT_KEY] ?? found.ELEMENT ?? '')}`;
  }

  /** A server that is gone has no session left to end. */
  async close(): Promise<void> {
    const signal = AbortSignal.timeout(10_000);
    if (this.#session)
      await request(this.#options, this.#session, { method: 'DELETE', signal })
        .then(text)
        .catch(() => undefined);
    this.#session = undefined;
  }

  async #call<Value>(method: string, path: string, body?: object): Promise<Value> {
    const { name, signal, diagnose } = this.#options;
    let status: number, reply: string;
    try {
      const response = await request(this.#options, path, { method, body, signal });
      [status, reply] = [response.statusCode ?? 0, await text(response)];
    } catch (error) {
      throw signal.aborted ? signal.reason : await diagnose(error);
    }
    let value: unknown;
    try {
      ({ value } = JSON.parse(reply) as { value: unknown });
    } catch {
      const start = reply.trim().slice(0, 100);
      throw new UserError(
        `${name} answered with status ${status}, and not as WebDriver does: ${start}`,
      );
    }
    if (status < 400) return value as Value;
    const { error = `status ${status}`, message = '' } = { ...(value as object) } as Record<
      string,
      string
    >;
    const cause = message.split('\n')[0]?.slice(0, LONGEST_MESSAGE);
    throw Object.assign(new Refusal(`${name} answered "${error}": ${cause}`), { code: error });
  }
}
