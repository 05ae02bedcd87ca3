import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { plant } from '../../fixtures/flakes/planted.ts';
import { button } from './lab-app.ts';

/** `pageFor` gets the number of the session. `/api…` is for writes, whose bodies are kept. */
async function checking(
  pageFor,
  steps,
  { statusFor = () => 200, bodyFor = () => '{}', more = '' } = {},
) {
  const received = [];
  let session = 0;
  const app = () => async (request, response) => {
    if (request.url.startsWith('/api')) {
      received.push(`${request.url} ${await text(request)}`);
      return response.writeHead(statusFor(session)).end(bodyFor(session));
    }
    if (request.url !== '/') return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${pageFor(++session)}`);
  };
  const flow = `- name: Flow\n  steps:\n${steps.map((step) => `    - ${step}\n`).join('')}${more}`;
  const { root, json, reins } = await plant({ app, files: { 'scenarios/a.yaml': flow } }, 1);
  const check = async (...args) => {
    const { ok, scenarios } = await json('check', ...args);
    const [result] = scenarios;
    return {
      ...result,
      ok,
      causes: result.conditions.map(({ findings }) =>
        findings.map(({ cause, line }) => `${cause} ${line}`).join(),
      ),
      outcomes: result.selectors.map(({ cells }) => cells.map(({ outcome }) => outcome).join()),
    };
  };
  const written = () => readFileSync(join(root, 'scenarios/a.yaml'), 'utf8');
  return { check, reins, flow, written, received };
}

const ORDER = [
  'tap: { id: order }',
  'assert: [{ text: { sel: { id: state }, equals: Ordered } }]',
  'tap: { id: receipt }',
];
const shop = (
  before,
) => `<p data-testid="state" id="state">Empty</p>${button('order', 'Order', 'id="order"')}
  <script>order.onclick = () => { ${before}; state.textContent = 'Ordered';
    document.body.insertAdjacentHTML('beforeend', '${button('receipt', 'Receipt')}') }</script>`;

test("a handler that throws is the app's failure, and no selector's", async () => {
  const { check } = await checking(() => shop('cart.total()'), ORDER);
  const { causes, outcomes, conditions, selectors, summary } = await check();
  expect(causes).toEqual(['app-error 3']);
  expect(conditions[0].failure).toContain(
    'The app failed: Uncaught ReferenceError: cart is not defined',
  );
  expect(outcomes).toEqual(['found', 'failed', 'not judged']);
  expect(selectors.map(({ verdict, advice }) => [verdict, advice])).toEqual([
    ['held', undefined],
    ['unproven', undefined],
    ['unproven', undefined],
  ]);
  expect(summary).toBe('The flow goes wrong as it is.');
});

test('an error that the plain replay has too does not excuse a selector', async () => {
  const { check } = await checking(
    (session) => `${button('pay', session > 1 ? 'Pay now' : 'Pay')}<script>track()</script>`,
    ['tap: { label: Pay }'],
  );
  const { causes, selectors } = await check('--vary', 'fresh');
  expect(causes).toEqual(['', 'selector 3', 'selector 3']);
  expect(selectors[0].best.selector).toEqual({ id: 'pay' });
});

const COMMENT = [
  'fill: { into: { label: Comment }, text: Mended }',
  'tap: { label: Post }',
  'tap: { label: Close }',
];
const issue = (listens) => `<h1>An issue</h1><input aria-label="Comment" id="field">
  <button id="post">Post</button> ${button('close', 'Close', 'id="shut"')}
  <script>field.oninput = () => (shut.textContent = 'Close with comment');
    if (${listens}) post.onclick = () => {
      fetch('/api/comments', { method: 'POST', body: field.value });
      [field.value, shut.textContent] = ['', 'Close'];
    }</script>`;

test('a comment that was never posted is blamed on its step, and --write leaves the later selector', async () => {
  const { check, flow, written } = await checking((session) => issue(session === 1), COMMENT);
  const { causes, conditions, outcomes } = await check('--vary', 'slow', '--write');
  expect(causes).toEqual(['', 'effect 4']);
  expect(conditions[1].failure).toBe(
    'Line 4: This step did not send POST /api/comments, as it did in the plain replay.',
  );
  expect(outcomes[2]).toBe('found,failed');
  expect(written()).toBe(flow);
});

test('a write that fails is named, though the flow passes', async () => {
  const { check } = await checking(() => issue(true), COMMENT, {
    statusFor: (session) => (session === 3 ? 503 : 200),
  });
  const { ok, causes, conditions } = await check('--vary', 'fresh');
  expect([ok, causes]).toEqual([false, ['', '', 'request 4']]);
  expect(conditions[2].failure).toContain('POST /api/comments answered 503');
});

test('so is one that broke in the last run too, or that is refused in its body', async () => {
  const broken = await checking(() => issue(true), COMMENT, { statusFor: () => 500 });
  expect((await broken.reins('run')).output).toContain('answered 500. The scenario passed all');
  expect((await broken.check('--vary', 'fresh')).causes[0]).toBe('request 4');

  const refused = await checking(() => issue(true), COMMENT, {
    bodyFor: (session) => (session === 2 ? '{"ok":false,"error":"Disk full"}' : '{"errors":[]}'),
  });
  const { causes, conditions } = await refused.check('--vary', 'fresh');
  expect(causes).toEqual(['', 'request 4', '']);
  expect(conditions[1].failure).toContain('answered 200 with {"ok":false,"error":"Disk full"}');
}, 120_000);

test.each([
  ['a picture', '<img src="/api/avatar">', '{"name":"Sencha"}', 'missing 3'],
  ['other data', `<script>fetch('/api/unread')</script>`, '{"unread":3}', 'missing 3'],
  ['its data', `<script>fetch('/api/teas')</script>`, '{"name":"Sencha"}', 'request null'],
])('a missing element beside a failed read of %s', async (_name, read, body, cause) => {
  const { check, reins } = await checking(
    (session) => `<h1>Teas</h1>${read}${session === 1 ? button('tea', 'Sencha') : ''}`,
    ['tap: { label: Sencha }'],
    { statusFor: (session) => (session === 1 ? 200 : 500), bodyFor: () => body },
  );
  expect((await reins('run')).code).toBe(0);
  expect((await check('--vary', 'fresh')).causes).toEqual([cause]);
});

test('a unique record that is there twice is no leftover', async () => {
  const { check, reins } = await checking(
    (session) => `<input aria-label="Note" id="field"><ul id="list"></ul>
      <button onclick="fetch('/api', { method: 'POST', body: field.value });
        list.innerHTML = ('<li><a href=#new>' + field.value + '</a>').repeat(${session})">Add</button>`,
    [
      'generate: { random: { string: { length: 8 } }, into: { var: own } }',
      'fill: { into: { label: Note }, text: "Tea ${vars.own}" }',
      'tap: { label: Add }',
      'tap: { role: link, label: "Tea ${vars.own}" }',
    ],
  );
  expect((await reins('run')).code).toBe(0);
  expect((await check('--vary', 'fresh')).causes).toEqual(['effect 5']);
});

test('an element that is late or not in the layout is no break, and the rest is tried', async () => {
  const page = (session) => `<style>@media (width < 800px) { nav { display: none } }</style>
    <nav><a href="#help">Help</a></nav><p id="place"></p>${button('pay', 'Pay')}
    <script>setTimeout(() => (place.innerHTML = '<a href="#gift">Gift wrap</a>'), ${session === 3 ? 4000 : 0})</script>`;
  const { check, flow, written } = await checking(page, [
    'tap: { label: Gift wrap }',
    'tap: { label: Help }',
    'tap: { label: Pay }',
  ]);
  const { causes, outcomes, selectors } = await check('--vary', 'viewport,slow', '--write');
  expect(causes).toEqual(['', 'layout 4', 'late 3']);
  expect(outcomes).toEqual(['found,found,late', 'found,not shown,found', 'found,found,found']);
  expect(selectors[0].cells[2].lateSeconds).toBeGreaterThan(0);
  expect(written()).toBe(flow);
});

test('an element that never comes is neither late nor out of the layout', async () => {
  const { check } = await checking(
    (session) => `<h1>Your order</h1>${session === 1 ? button('pay', 'Pay') : ''}`,
    ['tap: { id: pay }'],
  );
  const { causes, selectors } = await check('--vary', 'viewport');
  expect(causes).toEqual(['', 'missing 3']);
  expect(selectors[0]).toMatchObject({ verdict: 'unproven', best: null });
});

test('another value, and a record that each replay leaves, get no other selector', async () => {
  const total = await checking(
    (session) => `<h1>Your order</h1><p data-testid="total">Total $${session > 1 ? 15 : 14}</p>`,
    ['assert: [{ exists: { label: Total $14 } }]'],
  );
  expect((await total.check('--vary', 'fresh', '--write')).causes).toEqual([
    '',
    'value 3',
    'value 3',
  ]);
  expect(total.written()).toBe(total.flow);

  const notes = await checking(
    (
      session,
    ) => `<input aria-label="Note" id="field"><ul id="list">${'<li><a href="#old">Buy tea</a>'.repeat(session - 1)}</ul>
      <button onclick="fetch('/api', { method: 'POST', body: field.value });
        list.innerHTML += '<li><a href=#new>Buy tea</a>'">Add</button>`,
    [
      'fill: { into: { label: Note }, text: Buy tea }',
      'tap: { label: Add }',
      'tap: { role: link, label: Buy tea }',
    ],
  );
  const { causes } = await notes.check('--vary', 'fresh', '--write');
  expect(causes).toEqual(['', 'leftovers 5', 'leftovers 5']);
  expect(notes.written()).toBe(notes.flow);
}, 120_000);

test('a flow that fails as it is is compared with its last run, and other words are not written', async () => {
  const labels = ['Duplicate the page', 'Duplicate this page'];
  const { check, reins, flow, written } = await checking(
    (session) =>
      `<h1>Pages</h1>${button('copy', labels[Number(session > 1)])}<script>track()</script>`,
    [`tap: { label: ${labels[0]} }`],
  );
  expect((await reins('run')).code).toBe(0);
  const { causes, selectors } = await check('--vary', 'writes', '--write');
  expect(causes).toEqual(['selector 3']);
  expect(selectors[0].advice).toContain('reins repair');
  expect(written()).toBe(flow);
});

test('it claims only the rows and conditions that it tried', async () => {
  const { check } = await checking(() => button('pay', 'Pay'), ['tap: { label: "${row.word}" }'], {
    more: '  data: [{ word: Pay }, { word: Gone }]\n',
  });
  expect(await check('--vary', 'writes')).toMatchObject({
    summary: 'The flow passed one plain replay, which says little of its selectors.',
    untried: ['Only the first of 2 data rows was tried.'],
    writes: [],
  });
});

test('each write is refused unsent, and the checks that are added notice', async () => {
  // Liking shows its result before the answer, so only the answer can tell.
  const page = () => `<p id="note"></p><p id="likes"></p>
    <button onclick="send('order').then(({ ok }) => ok && (note.textContent = 'Ordered'))">Order</button>
    <button onclick="send('like'); likes.textContent = 'Liked'">Like</button>
    <button onclick="send('save').then(({ ok }) => ok && (note.textContent = 'Saved'))">Save</button>
    <script>const send = (what) => fetch('/api', { method: 'POST', body: what })</script>`;
  const { check, flow, written, received } = await checking(page, [
    'tap: { label: Order }',
    'wait: { for: { label: Ordered } }',
    'tap: { label: Like } # for the shop',
    'tap: { label: Save }',
  ]);
  const first = await check('--vary', 'writes', '--add-checks');
  expect(first.writes.map(({ line, outcome }) => [line, outcome])).toEqual([
    [3, 'noticed'],
    [5, 'unnoticed'],
    [6, 'unnoticed'],
  ]);
  expect(first.ok).toBe(false);
  // The plain replay, then one without the order, which ends there, and one without each other write.
  expect(received.slice(0, 7).map((one) => one.slice(5))).toEqual(
    'order like save order save order like'.split(' '),
  );
  expect(written()).toBe(
    `${flow.replace('shop\n', 'shop\n    - wait: { until: { request: { method: POST, path: /api, status: 200, count: 2 } } }\n')}    - assert:\n        - exists: { text: Saved }\n`,
  );
  const second = await check('--vary', 'writes');
  expect([second.ok, second.writes.map(({ outcome }) => outcome)]).toEqual([
    true,
    ['noticed', 'noticed', 'noticed'],
  ]);
}, 120_000);

test.each([
  ['goes on', `setTimeout(() => (next.disabled = false), 2000)`, 'unnoticed'],
  [
    'asks the server again',
    `setTimeout(() => fetch('/api').then(({ ok }) => ok && unlock()), 2000)`,
    'unnoticed',
  ],
  ['stays stuck', '', 'noticed'],
])(
  'a replay that %s after a long wait is judged as if it ran alone',
  async (_name, onError, outcome) => {
    const page = () => `<p id="note"></p>
      <button onclick="send('order').then(({ ok }) => { if (ok) unlock(); else { ${onError} } })">Order</button>
      <button id="next" disabled onclick="send('pay').then(({ ok }) => ok && (note.textContent = 'Paid'))">Pay</button>
      <script>
        const send = (what) => fetch('/api/' + what, { method: 'POST' });
        function unlock() { next.disabled = false }
      </script>`;
    const { check } = await checking(page, [
      'tap: { label: Order }',
      '{ tap: { label: Pay }, timeout: 4 }',
      'wait: { for: { label: Paid } }',
    ]);
    const { writes } = await check('--vary', 'writes');
    expect(writes.map((write) => write.outcome)).toEqual([outcome, 'noticed']);
  },
  120_000,
);

test('what an earlier replay left behind does not make a write count as noticed', async () => {
  let items = 0;
  const page = () => `<p id="note"></p>
    ${['Add', 'Remove', 'Ping'].map((name) => `<button onclick="send('${name}')">${name}</button>`).join('')}
    <script>
      const send = (what) => fetch('/api/' + what, { method: 'POST' })
        .then((answer) => answer.json()).then((items) => (note.textContent = items + ' left'));
    </script>`;
  const steps = ['Add', 'Remove', 'Ping'].map((name) => `tap: { label: ${name} }`);
  const { check, received } = await checking(page, steps, {
    bodyFor() {
      const change = { '/api/Add ': 1, '/api/Remove ': -1 }[received.at(-1)] ?? 0;
      return String((items = Math.max(items + change, 0)));
    },
    more: '  expect: [{ exists: { text: 0 left } }]\n',
  });
  const { writes, untried } = await check('--vary', 'writes');
  expect(writes.map(({ outcome }) => outcome)).toEqual(['unnoticed', 'not tried', 'not tried']);
  expect(untried.join()).toContain('It may need a `cleanup`');
}, 120_000);
