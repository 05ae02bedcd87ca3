import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { relayCertificate } from '../../../core/drivers/web/traffic/relay-certificate.ts';
import { html, json, redirect, serve } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { scenarioOf, titled } from '../../fixtures/run-steps.ts';
import {
  GATE,
  makeCertificates,
  PASSPHRASE,
  PREVIEW,
  serveStaging,
} from '../../fixtures/staging.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { runCli } from '../../hosts/cli/cli.ts';

const script = (body) => html(body, { 'content-type': 'text/javascript' });
const ECHO = `const echo = (url) => new Promise((done, fail) => {
  const socket = new WebSocket(url);
  Object.assign(socket, { onopen: () => socket.send('hi'), onmessage: done, onerror: fail });
});
const both = (name) => Promise.all([fetch('/fetch-' + name), echo(origin.replace('http', 'ws') + '/socket-' + name)]);`;
const CONTRACT = {
  openapi: '3.0.3',
  info: { title: 'Tea', version: '1' },
  paths: {
    '/teas': { get: { operationId: 'listTeas', responses: { 200: { description: 'All' } } } },
  },
};

/** Another site, which notes any credential that it is sent. */
async function stranger() {
  const [seen, leaks] = [new Set(), []];
  const note = ({ url, headers }) => {
    seen.add(url);
    if (headers['x-preview'] ?? headers.authorization ?? headers['proxy-authorization'])
      leaks.push(url);
    return true;
  };
  const server = createServer((request, response) => note(request) && html('')(request, response));
  new WebSocketServer({ server, verifyClient: ({ req }) => note(req) }).on('connection', (socket) =>
    socket.send('hi'),
  );
  return { url: await serve(undefined, server), seen, leaks };
}

/** The only way to `staging.test`. */
async function proxyTo(site) {
  const server = createServer(html('')).on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (request.headers['proxy-authorization'] !== `Basic ${btoa('qa:by-proxy')}`)
      return socket.end('HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm="a"\r\n\r\n');
    const [host, port] = request.url.split(':');
    if (!['staging.test', '127.0.0.1'].includes(host)) return socket.destroy();
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(port), '127.0.0.1'), socket, () => {});
  });
  const setting = `proxy: { server: "${await serve(undefined, server)}", username: qa, password: by-proxy }`;
  return { setting, url: site.url.replace('127.0.0.1', 'staging.test') };
}

test.each([
  { certificate: '{ pfx: qa.p12, passphrase: "${secrets.PASSPHRASE}" }', isProxied: false },
  { certificate: '{ cert: qa.pem, key: qa.key }', isProxied: true },
  { certificate: undefined, isProxied: true },
  { certificate: undefined, isProxied: false },
])(
  'every connection gets into a staging site: %j',
  { timeout: 120_000 },
  async ({ certificate, isProxied }) => {
    const other = await stranger();
    const pages = {
      '/': html(`<a href=/download download>Get</a> <a href=/popup target=_blank>Open</a><script>${ECHO}
      const heard = (port) => new Promise((done) => (port.onmessage = done));
      navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(({ active }) => active.postMessage(''));
      Promise.all([
        both('page'), echo('${other.url.replace('http', 'ws')}socket'), fetch('/away', { mode: 'no-cors' }).catch(() => {}),
        ...[new EventSource('/events'), new Worker('/worker.js'), new SharedWorker('/shared.js').port, navigator.serviceWorker].map(heard),
      ]).then(() => (document.title = 'All'))</script>`),
      '/worker.js': script(`${ECHO} both('worker').then(() => postMessage(''))`),
      '/shared.js': script(
        `${ECHO} onconnect = ({ source }) => both('shared').then(() => source.postMessage(''))`,
      ),
      '/service.js': script(
        `${ECHO} onmessage = ({ source }) => both('service').then(() => source.postMessage(''))`,
      ),
      '/events': html('data: 1\nretry: 99999\n\n', { 'content-type': 'text/event-stream' }),
      '/download': html('tea', { 'content-disposition': 'attachment; filename=tea.txt' }),
      '/popup': html('<title>Popup</title>'),
      '/away': redirect(`${other.url}redirected`),
      '/step-away': redirect(`${other.url}step`),
      '/openapi.json': json(CONTRACT),
      '/mail': json([]),
    };
    const cwd = tempFolder({
      '.env': `PREVIEW=${PREVIEW}\nPASSPHRASE=${PASSPHRASE}\nGATE=${GATE}`,
    });
    makeCertificates(cwd);
    const answer = (request, response) => (pages[request.url] ?? html(''))(request, response);
    using site = await serveStaging(cwd, answer, {
      asksCertificate: !!certificate,
      asksPassword: true,
    });
    const { url, setting = '' } = isProxied ? await proxyTo(site) : site;
    const config = `app:
  ignoreHttpsErrors: true
  headers: { X-Preview: "\${secrets.PREVIEW}" }
  basicAuth: { username: qa, password: "\${secrets.GATE}" }
  ${certificate ? `clientCertificate: ${certificate}` : ''}
  ${setting}
run: { secrets: [PREVIEW, PASSPHRASE, GATE], timeout: 20 }
api: { openapi: "${url}openapi.json" }
services:
  server: { cmd: node -e 0, readyUrl: "${url}ready" }
  mailbox: { url: "${url}mail" }`;
    const flow = scenarioOf([
      titled('All'),
      '- tap: { label: Get }',
      '- assert: [download: { nameMatches: tea, contains: tea }]',
      '- http: { op: listTeas }',
      '- http: { method: POST, url: /step, body: a, undo: { method: DELETE, url: /undo } }',
      '- http: { url: /step-away }',
      '- tap: { label: Open }',
      '- switchTab: { titleMatches: Popup }',
    ]);
    const unmailed = scenarioOf(
      '- { email: { match: { to: a@b.test }, extract: { var: a, bodyMatches: a }, timeout: 0.1 } }',
    );
    await mkdir(join(cwd, 'scenarios'));
    await writeFile(join(cwd, 'reins.config.yaml'), configOf(config, url));
    await writeFile(join(cwd, 'scenarios', 'a.yaml'), flow);
    await writeFile(join(cwd, 'mail.yaml'), unmailed);

    const { code, stdout, stderr } = await runCli(['run'], { cwd });
    expect([code, [...site.refused]], stdout + stderr + [...site.admitted]).toEqual([0, []]);
    if (certificate && isProxied) {
      const mailed = await runCli(['run', 'mail.yaml'], { cwd });
      expect(site.admitted, mailed.stdout + mailed.stderr).toContain('/mail');
    }
    expect([...site.admitted]).toEqual(
      expect.arrayContaining([
        '/ready',
        '/openapi.json',
        '/teas',
        '/step',
        '/undo',
        '/socket-service',
      ]),
    );
    expect([...other.seen]).toEqual(expect.arrayContaining(['/socket', '/step']));
    expect(other.leaks).toEqual([]);
  },
);

test('a socket of a plain site gets the headers, and the browser trusts the relay for secure ones', async () => {
  const page = html(
    `<script>new WebSocket(origin.replace('http', 'ws')).onmessage = ({ data }) => (document.title = data)</script>`,
  );
  const [plain, secure] = [
    createServer(page),
    createSecureServer(relayCertificate(), html('<title>tea</title>')),
  ];
  new WebSocketServer({ server: plain }).on('connection', (socket, { headers }) =>
    socket.send(headers['x-kind']),
  );
  for (const url of [
    await serve(undefined, plain),
    (await serve(undefined, secure)).replace('http', 'https'),
  ]) {
    const config = configOf('app: { headers: { X-Kind: tea } }', url);
    const files = { 'reins.config.yaml': config, 'scenarios/a.yaml': scenarioOf(titled('tea')) };
    expect((await runFiles(files)).failures).toEqual([null]);
  }
});
