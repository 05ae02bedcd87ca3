import { execFileSync } from 'node:child_process';
import { createServer } from 'node:https';
import { expect, test } from 'vitest';
import { html, redirect, serve } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const project = (url, config, ...scenarios) => ({
  'reins.config.yaml': configOf(config, url),
  'scenarios/a.yaml': scenarios.join(''),
});

test('nothing that a scenario leaves in the browser reaches the next', async () => {
  const page = `<button onclick="leave()">Leave</button><script>
    async function leave() {
      document.cookie = localStorage.a = sessionStorage.a = window.name = 'a';
      await new Promise((done) => (indexedDB.open('a').onsuccess = done));
      await caches.open('a');
      await navigator.serviceWorker.register('/worker.js');
      await navigator.serviceWorker.ready;
      look();
    }
    async function look() {
      const found = {
        cookie: document.cookie, local: localStorage.a, session: sessionStorage.a, name: window.name,
        database: (await indexedDB.databases()).length, cache: await caches.has('a'),
        worker: (await navigator.serviceWorker.getRegistrations()).length,
        http: (await (await fetch('/cached')).text()) === '1',
      };
      document.title = 'found ' + Object.keys(found).filter((key) => found[key]);
    }
    look()</script>`;
  let fetches = 0;
  const pages = {
    '/': page,
    '/worker.js': html('', { 'content-type': 'text/javascript' }),
    '/cached': (...exchange) =>
      html(String(++fetches), { 'cache-control': 'max-age=600' })(...exchange),
  };
  const left = 'cookie,local,session,name,database,cache,worker,http';
  const yaml =
    scenarioOf([titled('found http'), '- tap: { label: Leave }', titled(`found ${left}`)]) +
    scenarioOf(titled('found'));
  expect((await runYaml(yaml, web.serve(pages))).failures).toEqual([null, null]);
});

test("the browser is as the target says, unless the scenario's preconditions differ", async () => {
  const page = `<script>document.title = [innerWidth, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone,
    ...['prefers-color-scheme: dark', 'prefers-reduced-motion', 'pointer: coarse'].map((query) => matchMedia('(' + query + ')').matches)]</script>`;
  const files = project(
    web.url,
    'runsOn: { browser: { viewport: 800x600, locale: ja-JP, timezone: Asia/Tokyo, colorScheme: dark } }',
    scenarioOf(titled('800,ja-JP,Asia/Tokyo,true,true,false')),
    scenarioOf(
      titled('412,de-DE,Asia/Tokyo,false,true,true'),
      'preconditions: { runsOn: { browser: { emulate: Pixel 7, locale: de-DE, colorScheme: light } } }',
    ),
    scenarioOf([], 'preconditions: { runsOn: { browser: { emulate: Pixle 7 } } }'),
  );
  const backend = web.serve(`<meta name=viewport content="width=device-width">${page}`);
  expect((await runFiles(files, { backend })).failures).toEqual([
    null,
    null,
    'Unknown device "Pixle 7". Did you mean "Pixel 7"?',
  ]);
});

test.each([
  ['2031-04-09T07:05:00Z', '2031-04-09T07:0'],
  ['2031/4/9 7:05', '2031-04-08T22:0'],
])("the page's clock starts at %s, and runs on", async (clock, start) => {
  const page = `<button>Go</button><script>const first = Date.now();
    setInterval(() => Date.now() > first && (document.title = new Date().toISOString()), 20)</script>`;
  const keys = `preconditions: { clock: ${clock}, runsOn: { browser: { timezone: Asia/Tokyo } } }`;
  const check = `- assert: [title: { contains: "${start}" }]`;
  const yaml = scenarioOf([check, '- tap: { label: Go }', '- reload:', check], keys);
  expect((await runYaml(yaml, web.serve(page))).failures).toEqual([null]);
});

test.each([
  ['app: { idAttribute: data-qa, startWhen: { exists: { id: shop.list } } }'],
  ['app: { idAttribute: data-qa, idNamespaces: [shop] }'],
])('with %s, a launch and a relaunch wait for the app', async (config) => {
  const page = `<p data-qa=splash>…</p><script>setTimeout(() => (document.body.innerHTML = '<p data-qa=shop.list>Teas</p>'), 400)</script>`;
  const check = '- { assert: [exists: { id: shop.list }], timeout: 0 }';
  const files = project(web.url, config, scenarioOf([check, '- relaunch:', check]));
  expect((await runFiles(files, { backend: web.serve(page) })).failures).toEqual([null]);
});

test("headers and credentials go to the app's origin only, through redirects too", async () => {
  const seen = {};
  const note = ({ url, headers }) => (seen[url] = [headers['x-preview'], headers.authorization]);
  const challenge = (response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="a"' }).end();
  const other = await serve((request, response) => {
    note(request);
    if (request.url === '/back') return redirect(`${app}home`)(request, response);
    return request.url === '/asks'
      ? challenge(response)
      : html('<title>other</title>')(request, response);
  });
  const app = await serve((request, response) => {
    note(request);
    if (!request.headers.authorization) return challenge(response);
    if (request.url === '/away') return redirect(`${other}landing`)(request, response);
    html(
      `<title>app</title><img src="${other}picture"><script>fetch('${other}asks', { mode: 'no-cors', credentials: 'include' }); fetch('/api'); fetch('/mocked')</script>`,
    )(request, response);
  });
  const config = `secrets: [KEY, PASSWORD]
app: { headers: { x-preview: "\${secrets.KEY}" }, basicAuth: { username: qa, password: "\${secrets.PASSWORD}" } }
runsOn: { browser: { cpuSlowdown: 1.5 } }`;
  const steps = [
    '- assert: [request: { path: /api }, request: { path: /mocked, status: 202 }]',
    ['- navigate: /away', titled('other')],
    [`- navigate: ${other}back`, titled('app')],
  ];
  const mocks = 'mocks: [{ match: { path: /mocked }, respond: { status: 202 } }]';
  const { failures, files } = await runFiles(
    project(app, config, scenarioOf(steps.flat(), mocks)),
    {
      environment: { KEY: 'preview-key', PASSWORD: 'open-sesame' },
      keep: 'failures',
    },
  );
  expect(failures).toEqual([null]);
  const [both, neither] = [
    ['preview-key', `Basic ${btoa('qa:open-sesame')}`],
    [undefined, undefined],
  ];
  expect(seen).toMatchObject({
    ...Object.fromEntries(['/', '/api', '/away', '/home'].map((path) => [path, both])),
    ...Object.fromEntries(
      ['/picture', '/asks', '/landing', '/back'].map((path) => [path, neither]),
    ),
  });
  expect([...files.values()].join()).not.toMatch(
    new RegExp(`preview-key|${btoa('qa:open-sesame')}`),
  );
});

test.each([
  ['browser: firefox\napp: { headers: { a: b } }', 'need a Chromium-based browser'],
  ['runsOn: { browser: { kind: webkit, cpuSlowdown: 2 } }', 'need a Chromium-based browser'],
  ['runsOn: { browser: { kind: webkit, path: tools/none } }', /There is no browser at .*none/],
])('no browser starts with %j', async (config, message) => {
  await expect(runFiles(project(web.url, config, scenarioOf([])))).rejects.toThrow(message);
});

test('an app that asks for credentials fails the launch, and names the setting', async () => {
  const asks = (_request, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="a"' }).end('No');
  expect(await web.run({ '/': asks }, '- press: A')).toMatch(/asks for HTTP auth[^]*app.basicAuth/);
});

test('the browser goes through the proxy, with its credentials', async () => {
  const app = await serve(html('<title>direct</title>'));
  const proxy = await serve((request, response) => {
    if (request.headers['proxy-authorization'] === `Basic ${btoa('qa:by-proxy')}`)
      return html(`<title>${request.url}</title>`)(request, response);
    response.writeHead(407, { 'proxy-authenticate': 'Basic realm="a"' }).end();
  });
  const config = `app: { proxy: { server: "${proxy}", username: qa, password: by-proxy } }`;
  const files = project(app, config, scenarioOf(titled(app)));
  expect((await runFiles(files, { backend: web.backend })).failures).toEqual([null]);
});

test('a certificate that is not trusted fails the launch, unless the config accepts it', async () => {
  const args = 'req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=localhost'.split(' ');
  const pem = execFileSync('openssl', args, { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, html('<title>safe</title>'));
  const url = (await serve(undefined, server)).replace('http', 'https');
  const run = async (config) =>
    (await runFiles(project(url, config, scenarioOf(titled('safe'))), { backend: web.backend }))
      .failures[0];
  expect(await run('')).toContain('its certificate is not trusted');
  expect(await run('app: { ignoreHttpsErrors: true }')).toBeNull();
});

test("workers start with the scenario's clock", async () => {
  const script = (body) => (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(body);
  const years = `const years = [new Date().getFullYear(), new Date(Date.now()).getFullYear(),
    new Intl.DateTimeFormat('en', { year: 'numeric' }).format(), new Date(0).getFullYear()].join();`;
  const pages = {
    '/': `<script>const heard = []; const hear = ({ data }) => (heard.push(data), (document.title = heard.length + ' ' + [...new Set(heard)]));
      onmessage = new Worker('/plain.js').onmessage = new Worker('/plain.js', { type: 'module' }).onmessage = hear;
      new SharedWorker('/shared.js').port.onmessage = new SharedWorker('/shared.js', { type: 'module', name: 'm' }).port.onmessage = hear;
      new Worker('/outer.js').onmessage = navigator.serviceWorker.onmessage = hear;
      navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(({ active }) => active.postMessage(''))</script>
      <iframe src="${web.otherSite}frame"></iframe>`,
    '/frame': `<script>new Worker('/plain.js').onmessage = ({ data }) => parent.postMessage(data, '*')</script>`,
    '/plain.js': script(`${years} postMessage(years)`),
    '/outer.js': script(`new Worker('/plain.js').onmessage = ({ data }) => postMessage(data)`),
    '/service.js': script(`${years} onmessage = ({ source }) => source.postMessage(years)`),
    '/shared.js': script(`${years} onconnect = ({ source }) => source.postMessage(years)`),
  };
  const yaml = scenarioOf(titled('7 2031,2031,2031,1970'), 'preconditions: { clock: 2031-04-09 }');
  expect((await runYaml(yaml, web.serve(pages))).failures).toEqual([null]);
});
