// Playwright's errors, in the words of someone who has never heard of Playwright.
import { FROZEN_AFTER } from './chromium/pipe.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Engine } from '../../language/scenario/settings.ts';

const INSTALL: Record<Engine, string> = {
  chromium: 'install Chrome, Edge or Chromium, or set REINS_BROWSER_PATH to its executable',
  chrome: 'install Google Chrome',
  edge: 'install Microsoft Edge',
  firefox: 'install Firefox, or set runsOn.browser.path to its executable',
  webkit: '`npx playwright install webkit`',
};
const START_APP =
  'start the app or correct the address; `services.server` in the config can start it';

const NETWORK_ERRORS: [code: RegExp, cause: string, remedy: string][] = [
  [/CONNECTION_REFUSED|Could not connect/, 'nothing is listening there', START_APP],
  [
    /NAME_NOT_RESOLVED|NAME_RESOLUTION|UNKNOWN_HOST/,
    'no such host is known',
    'check the spelling, and your network or VPN',
  ],
  [
    /TIMED_OUT|NET_TIMEOUT|Timeout \d+ms/,
    'it did not answer in time',
    'check that the app is up, and your network or VPN',
  ],
  [/DISCONNECTED|ADDRESS_UNREACHABLE/, 'there is no route to it', 'check your network or VPN'],
  [
    /SSL_CLIENT_AUTH|CERTIFICATE_REQUIRED/,
    'it asks for a client certificate',
    'app.clientCertificate in the config',
  ],
  [
    /CERT_|_CERT\b|UNKNOWN_ISSUER|NS_ERROR_MODULE_SECURITY/,
    'its certificate is not trusted',
    'add the certificate to the system, or set app.ignoreHttpsErrors',
  ],
  [/SSL_/, 'it does not speak HTTPS', 'http:// in place of https://'],
  [
    /PROXY_CONNECTION|TUNNEL_CONNECTION/,
    'the proxy does not answer',
    'check app.proxy in the config',
  ],
  // In TLS 1.3, a server that wants a certificate may hang up before its alert is read.
  [
    /(SOCKET_NOT_CONNECTED|CONNECTION_(RESET|CLOSED)) at https:/,
    'it hung up, as a server does that asks for a client certificate',
    "app.clientCertificate in the config if it needs one, or else look at the app's log",
  ],
  [
    /UNSAFE_PORT|PORT_ACCESS|deniedPortAccess/,
    'browsers refuse that port',
    'serve the app on another port',
  ],
  [
    /EMPTY_RESPONSE|(CONNECTION|NET)_(RESET|CLOSED)/,
    'it hung up without an answer',
    "look at the app's log",
  ],
  [/INVALID_AUTH/, 'it asks for HTTP authentication', 'app.basicAuth in the config'],
  [/NS_BINDING_ABORTED/, 'it answered with no page', 'the address of a page'],
  [/Download is starting/, 'it is a download, not a page', 'the address of a page'],
];

export function missingBrowser(engine: Engine, named: string | undefined): UserError {
  const kind = engine === 'chromium' ? '' : `${engine} `;
  const cause = named ? `There is no browser at ${named}.` : `No ${kind}browser was found.`;
  return new UserError(cause, INSTALL[engine]);
}

export function launchFailure(engine: Engine, executable: string, error: unknown): UserError {
  const log = messageOf(error);
  if (/X ?server|\$DISPLAY/i.test(log)) {
    return new UserError('A browser window needs a display, and there is none.', 'run headless');
  }
  const said = /\[err\] (.+)/.exec(log)?.[1] ?? (/EACCES/.test(log) ? 'it is not executable' : '');
  return new UserError(
    `The browser at ${executable} did not start${said && `: ${said}`}.`,
    INSTALL[engine],
  );
}

export function navigationFailure(url: string, error: unknown): unknown {
  if (isConnectionGone(error)) return error;
  // Firefox gives its cause on a line of its own.
  const message =
    messageOf(error)
      .replace(/^.*\nMessage: (Error: )?/, '')
      .split('\n')[0] ?? '';
  const [, cause, remedy] = NETWORK_ERRORS.find(([code]) => code.test(message)) ?? [];
  const reason = cause ?? /net::\w+/.exec(message)?.[0] ?? message.replace(/^[\w.]+: /, '');
  return new UserError(
    `Cannot reach ${url}: ${reason}.`,
    remedy ?? 'check the address in a browser',
  );
}

export function keyFailure(error: unknown): unknown {
  const key = /Unknown key: "(.*)"/.exec(messageOf(error))?.[1];
  if (key === undefined) return error;
  return new UserError(
    `There is no key called "${key}".`,
    'a name such as Enter, Tab, Escape, ArrowDown, F2 or ControlOrMeta+A',
  );
}

export function lostBrowser(how: 'closed' | 'crashed' | 'frozen'): UserError {
  if (how === 'frozen')
    return new UserError(
      `The browser did not answer for ${FROZEN_AFTER} s, and was ended.`,
      'check for lack of memory',
    );
  return how === 'crashed'
    ? new UserError(
        'The page crashed.',
        'open the app again; if it recurs, check for lack of memory',
      )
    : new UserError('The browser was closed or killed.', 'open the app again');
}

export function isConnectionGone(error: unknown): boolean {
  return /has been closed|Target (closed|crashed)|Page crashed/.test(messageOf(error));
}
