// Starts an installed Firefox, and connects Playwright to it through the relay.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser } from 'playwright';
import { WebSocket, WebSocketServer } from 'ws';
import { GuardedProcess } from '../../../base/guarded-process.ts';
import { newTempFolder, REMOVAL, sweepTempFolders } from '../../../base/temp-folders.ts';
import type { Launched } from '../launched.ts';
import { BidiRelay } from './relay.ts';

const START_MS = 180_000;
const POLL_MS = 25;

/** Beyond those that Firefox itself sets for automation. */
const PREFERENCES = {
  'ui.prefersReducedMotion': 1,
  // A page's timers and frames run also while another window is in front.
  'layout.testing.top-level-always-active': true,
  'dom.min_background_timeout_value': 0,
  'dom.timeout.enable_budget_timer_throttling': false,
  // Otherwise input never reaches an iframe of another site.
  'fission.webContentIsolationStrategy': 0,
  'network.proxy.allow_hijacking_localhost': true,
  // A page that comes back from the cache tells of no navigation.
  'browser.sessionhistory.max_total_viewers': 0,
  // Each would ask in a window that nobody can answer.
  'dom.confirm_repost.testing.always_accept': true,
  'print.enabled': false,
  // Their requests could be neither seen nor mocked.
  'dom.serviceWorkers.enabled': false,
  'dom.security.https_first': false,
  'devtools.jsonview.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.startup.page': 0,
  'media.gmp-manager.updateEnabled': false,
};

/** Playwright speaks BiDi only to a process that it has started. This one names the relay, and ends with it. */
const HERALD = `const address = process.env.REINS_RELAY;
const link = new WebSocket(address + '/session?herald');
link.onclose = () => process.exit();
link.onopen = () => console.log('WebDriver BiDi listening on ' + address);`;

/** An error's message has the browser's own words, each line after `[err]`. */
export async function launchFirefox(
  command: string,
  headless: boolean,
  isDark: boolean,
): Promise<Launched> {
  const profile = await newTempFolder('browser');
  const scheme = { 'layout.css.prefers-color-scheme.content-override': isDark ? 0 : 1 };
  const lines = Object.entries({ ...PREFERENCES, ...scheme }).map(
    ([name, value]) => `user_pref(${JSON.stringify(name)}, ${value});\n`,
  );
  await writeFile(path.join(profile, 'user.js'), lines.join(''));
  const shown = headless ? '--headless' : '--foreground';
  const firefox = new GuardedProcess({
    command,
    args: ['--remote-debugging-port=0', shown, '--no-remote', '--profile', profile],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined, MOZ_CRASHREPORTER_DISABLE: '1' },
    stopSignal: 'SIGKILL',
    isStrict: true,
    hasWindow: !headless,
  });
  const secret = randomUUID();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: `/${secret}/session` });
  const listening = once(server, 'listening');
  let browser: Browser | undefined;
  const close = async (): Promise<void> => {
    await firefox.stop();
    for (const client of server.clients) client.terminate();
    server.close();
    await browser?.close();
    await rm(profile, REMOVAL).catch(() => undefined);
  };
  try {
    // The browser starts meanwhile.
    const playwright = await import('playwright');
    void sweepTempFolders();
    const socket = new WebSocket(await addressOf(firefox, profile), { perMessageDeflate: false });
    await Promise.all([once(socket, 'open'), listening]);
    const relay = new BidiRelay(socket);
    server.on('connection', (client, { url }) => url?.endsWith('?herald') || relay.serve(client));
    const { port } = server.address() as AddressInfo;
    browser = await playwright.firefox.launch({
      channel: 'moz-firefox',
      executablePath: process.execPath,
      ignoreDefaultArgs: true,
      args: ['--eval', HERALD],
      env: {
        ...process.env,
        ELECTRON_RUN_AS_NODE: '1',
        REINS_RELAY: `ws://127.0.0.1:${port}/${secret}`,
      },
      downloadsPath: path.join(profile, 'files'),
      timeout: START_MS,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    void firefox.ending.then(close);
    return { browser, relay, close };
  } catch (cause) {
    const said = firefox.ended ? firefox.output || firefox.ended : String(cause);
    await close();
    throw new Error(said.replace(/^(?=.)/gm, '[err] '), { cause });
  }
}

async function addressOf(firefox: GuardedProcess, profile: string): Promise<string> {
  const file = path.join(profile, 'WebDriverBiDiServer.json');
  for (const deadline = Date.now() + START_MS; !firefox.ended && Date.now() < deadline;) {
    const text = await readFile(file, 'utf8').catch(() => '');
    const [, port] = /"ws_port": (\d+)\s*}/.exec(text) ?? [];
    if (port) return `ws://127.0.0.1:${port}/session`;
    await delay(POLL_MS);
  }
  throw new Error('it opened no port for WebDriver BiDi');
}
