import { text as readBody } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { json, redirect, serve } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runSteps, runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const LOADER = `<button onclick="load()">Load</button><script>
  async function load(url = '/api/teas') { const reply = await fetch(url); document.title = [reply.status, reply.headers.get('x-from'), await reply.text()] }
  load()</script>`;
const PAGES = { '/': LOADER, '/api/teas': json('real') };

test('mocks answer from the first load on, the first match wins, and setMocks replaces them', async () => {
  const mocks = `mocks:
- { match: { path: /api/teas, method: POST }, respond: { body: posted } }
- { match: { pathMatches: teas }, respond: { status: 503, headers: { x-from: mock }, body: "\${vars.word}", delayMs: 300 } }
- { match: { path: /api/teas }, respond: { body: second } }`;
  const steps = [
    titled('503,mock,down'),
    '- setMocks: [{ match: { path: /api/teas } }]',
    '- tap: { label: Load }',
    titled('200,,'),
    '- setMocks: []',
    '- tap: { label: Load }',
    titled('200,,"real"'),
    '- wait: { until: { request: { path: /api/teas, count: 2 } } }',
  ];
  const { files, failures } = await runYaml(scenarioOf(steps, mocks), web.serve(PAGES), {
    keep: 'failures',
    vars: { word: 'down' },
  });
  expect(failures).toEqual([null]);
  const log = JSON.parse(files.get('00-test/network.json')).filter(({ path }) => /teas/.test(path));
  expect(log).toMatchObject([
    { status: 503, mocked: true, responseBody: 'down' },
    { status: 200, mocked: true },
    { status: 200, mocked: false, responseBody: '"real"' },
  ]);
  expect(log[0].durationMs).toBeGreaterThanOrEqual(290);
});

test('a mock answers the page itself, and a request to another origin with its preflight', async () => {
  const page = `<script>fetch('${web.otherSite}api', { method: 'PUT', headers: { 'x-a': 'b' } }).then((reply) => reply.text()).then((text) => (document.title = text))</script>`;
  const mocks = [
    { match: { path: '/' }, respond: { headers: { 'content-type': 'text/html' }, body: page } },
    { match: { method: 'PUT' }, respond: { body: 'across' } },
  ];
  const yaml = scenarioOf(titled('across'), `mocks: ${JSON.stringify(mocks)}`);
  expect((await runYaml(yaml, web.serve(PAGES))).failures).toEqual([null]);
});

test('with the log off, request checks and mocks are refused', async () => {
  const yaml =
    scenarioOf('- assert: [request: { path: /none, count: 0 }]') +
    scenarioOf(titled('200,,"real"'), 'mocks: [{ match: { path: /api/teas } }]');
  const unmocked = scenarioOf(titled('200,,"real"'));
  const { failures } = await runYaml(yaml + unmocked, web.serve(PAGES), { network: false });
  expect(failures).toEqual([
    expect.stringMatching(/^request needs the request log/),
    expect.stringMatching(/^mocks needs the request log/),
    null,
  ]);
});

test('http is neither mocked nor logged, follows redirects, and feeds parseJson', async () => {
  const pages = {
    ...PAGES,
    '/old': redirect('/order'),
    '/order': (_request, response) =>
      response.end('{"id":12345678901234567890,"items":[{"tags":["a"]}]}'),
    '/echo': async (request, response) =>
      response
        .writeHead(201)
        .end(`${request.method} ${request.headers['x-a']} ${await readBody(request)}`),
  };
  const steps = `- http: { url: /old, saveBody: order }
- parseJson: { from: "\${vars.order}", extract: [{ var: id, path: id }, { var: tags, path: "items[0].tags" }] }
- http: { url: /echo, method: put, headers: { x-a: "\${vars.id}" }, body: "\${vars.tags}", status: 201, saveBody: echo }
- http: { url: /missing, status: 404 }
- assert: [request: { pathMatches: old|order|echo, count: 0 }]
- manual: { label: "\${vars.echo}" }`;
  const yaml = scenarioOf(steps, 'mocks: [{ match: { path: /old } }]');
  expect((await runYaml(yaml, web.serve(pages))).failures).toEqual([
    'step 5 (manual): This step needs a person: PUT 12345678901234567890 ["a"]',
  ]);
});

test('http repeats until the status comes, and says what came instead', async () => {
  let calls = 0;
  const url = await serve((request, response) => {
    if (request.url === '/cut') return request.socket.destroy();
    response.writeHead(request.url === '/job' && ++calls > 1 ? 200 : 503).end('busy');
  });
  const run = (args) => runSteps(`- http: { ${args} }`, new FakeBackend(() => []));
  expect(await run(`url: "${url}job", status: 200, timeout: 20`)).toBeNull();
  expect(calls).toBe(2);
  expect(await run(`url: "${url}", status: 200`)).toContain('200, but it is 503 "busy".');
  expect(await run(`url: "${url}", status: 200, timeout: 0.1`)).toContain('"busy" after 0.1 s');
  expect(await run(`url: "${url}cut"`)).toContain(`GET ${url}cut failed: other side closed`);
});

/** An app whose Send button delivers these messages, at once, to a mailbox that has an old one. */
async function runWithMail(steps, delivered, config = '') {
  const mail = (id, more) => ({ id, rcpt: 'qa@example.com', subject: 'Your code', ...more });
  const inbox = [mail('old', { text: 'Code 000000', receivedAt: '9' })];
  const url = await serve((request, response) =>
    json({ data: { items: inbox } }, request.headers['x-key'] === 'mail-key' ? 200 : 401)(
      request,
      response,
    ),
  );
  const onTap = () =>
    inbox.push(...delivered.map((one) => mail(`m${inbox.length}${one.text}`, one)));
  const mailbox = `secrets: [KEY]
mailbox: { url: "${url}", headers: { x-key: "\${secrets.KEY}" }, messages: data.items, fields: { to: rcpt, body: text } }`;
  const files = {
    'reins.config.yaml': configOf(config ? mailbox.replace(...config) : mailbox),
    'scenarios/a.yaml': scenarioOf(['- tap: { label: Send }', ...steps]),
  };
  const backend = new FakeBackend(() => [{ role: 'button', label: 'Send', onTap }]);
  return (await runFiles(files, { backend, environment: { KEY: 'mail-key' } })).failures[0];
}

const email = (match = 'to: qa@example.com') =>
  `- email: { match: { ${match} }, extract: { var: code, bodyMatches: 'Code (\\d+)' }, timeout: 0.01 }`;

test('email takes the newest fitting mail that came since the action before it', async () => {
  const delivered = [
    { text: 'Code 222222', receivedAt: '2' },
    { text: 'Code 111111', receivedAt: '1' },
    { text: 'Code 333333', receivedAt: '3', rcpt: 'other@example.com' },
  ];
  const between = [
    '- assert: [exists: { label: Send }]',
    '- generate: { random: { uuid: {} }, into: { var: id } }',
  ];
  expect(
    await runWithMail([...between, email(), '- manual: { label: "${vars.code}" }'], delivered),
  ).toMatch(/person: 222222$/);
});

test('two email steps in a branch each take a mail of their own', async () => {
  const delivered = [{ text: 'Code 1' }, { text: 'Code 2', subject: 'Welcome' }];
  const steps = [
    `- if: { condition: { exists: { label: Send } }, then: [${email('subject: Welcome').slice(2)}, ${email().slice(2)}] }`,
  ];
  expect(await runWithMail([...steps, '- manual: { label: "${vars.code}" }'], delivered)).toMatch(
    /person: 1$/,
  );
});

test.each([
  ['only old mail', [], undefined, 'No such mail came after 0.01 s.'],
  ['mail to another', [{ rcpt: 'b@example.com' }], undefined, '"Your code" to b@example.com'],
  ['another body', [{ text: 'Hello' }], undefined, 'The body of "Your code" does not match'],
  ['a refusal', [], ['x-key', 'x-other'], 'The mailbox answered with status 401'],
  ['another shape', [], ['data.items', 'items'], 'has no JSON list at items'],
  ['no mailbox', [], [/mailbox.*/, ''], 'email needs services.mailbox'],
])('email fails on %s', async (_what, delivered, config, reason) => {
  expect(await runWithMail([email()], delivered, config)).toContain(reason);
});

test.each([
  ['passes it on', 'fetch(request)', '/save'],
  ['sends it elsewhere', "fetch('/real', { method: 'POST' })", '/save'],
  ['answers it', "new Response('worker')", '/save'],
  ['sends what is mocked', "fetch('/real', { method: 'POST' })", '/real'],
  ['passes on what is not mocked', 'fetch(request)', '/other'],
])('mocks and counts hold where a service worker %s', async (_name, answer, mocked) => {
  const reached = [];
  const note = ({ url }, response) => response.end(reached.push(url) && 'real');
  const pages = {
    '/': `<script>navigator.serviceWorker.register('/service.js');
      const get = async (path, method) => (await fetch(path, { method })).text();
      navigator.serviceWorker.oncontrollerchange = () => (go.hidden = false)</script>
      <button id=go hidden onclick="Promise.all([get('/save', 'POST'), get('/own')]).then((all) => (document.title = all))">Go</button>`,
    '/service.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(`
        onactivate = () => clients.claim();
        addEventListener('fetch', (event) => {
          const { request } = event;
          if (request.url.endsWith('/save')) event.respondWith(${answer});
          if (request.url.endsWith('/own')) event.respondWith(new Response('kept'));
        })`),
    '/save': note,
    '/real': note,
  };
  const [said, sent] = mocked === '/other' ? ['real', '/save'] : ['mock', mocked];
  const mocks = `[{ match: { path: ${mocked} }, respond: { body: mock } }]`;
  const ending = `tap: { label: Go }, { assert: [title: { equals: '${said},kept' }, request: { path: ${sent}, count: 1 }], timeout: 5 }`;
  const yaml = `- { name: first, mocks: ${mocks}, steps: [${ending}] }
- { name: later, steps: [wait: { for: { label: Go } }, setMocks: ${mocks}, ${ending}] }`;
  const { failures } = await runYaml(yaml, web.serve(pages));
  expect([failures, reached]).toEqual([[null, null], said === 'real' ? [sent, sent] : []]);
});

test("a shared worker's requests are counted and mocked", async () => {
  const reached = [];
  const note = ({ url }, response) => response.end(String(reached.push(url)));
  const pages = {
    '/': `<button onclick="new SharedWorker('/shared.js').port.onmessage = ({ data }) => (document.title = data)">Go</button>`,
    '/shared.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(`
        const send = async (path) => (await fetch(path, { method: 'POST', body: 'tea' })).text();
        onconnect = async ({ ports }) => ports[0].postMessage(await send('/real') + await send('/mocked'))`),
    '/real': note,
    '/mocked': note,
  };
  const yaml = `- name: t
  mocks: [{ match: { path: /mocked }, respond: { body: mock } }]
  steps:
    - tap: { label: Go }
    - assert: [title: { equals: 1mock }, request: { path: /real, status: 200, bodyMatches: tea }]
    - { assert: [request: { path: /mocked, count: 0 }], timeout: 1 }`;
  const { failures } = await runYaml(yaml, web.serve(pages));
  expect(failures).toEqual([expect.stringMatching(/^step 2 .*found 1/s)]);
  expect(reached).toEqual(['/real']);
});
