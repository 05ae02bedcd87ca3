import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { plant } from '../../fixtures/flakes/planted.ts';
import { runAndAnswer } from '../../fixtures/terminal.ts';
import { button, form } from './lab-app.ts';

const SEND = `<script>
  const send = (path, name) => fetch(path, { method: 'POST', body: JSON.stringify({ name }) });
  const say = (text) => document.body.append(Object.assign(document.createElement('h2'), { textContent: text }));
</script>`;

/** The flow has passed on the first of `releases`, and the app is now on the second. */
async function released(releases, ...steps) {
  const server = { release: 0, writes: [], names: [] };
  const app = () => async (request, response) => {
    if (request.method === 'POST') {
      const { name } = JSON.parse(await bodyOf(request));
      server.writes.push(request.url);
      if (request.url === '/add') server.names.push(name);
      if (request.url === '/remove') server.names.pop();
      return response.end('{}');
    }
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${SEND}${releases(server.release, server.names)}`);
  };
  const flow = `- name: flow\n  steps:\n${steps.map((step) => `    - ${step}\n`).join('')}`;
  const project = await plant({ app, files: { 'scenarios/a.yaml': flow } }, 1);
  const { code, output } = await project.reins('run', '--timeout', '10');
  expect(code, output).toBe(0);
  Object.assign(server, { release: 1, writes: [] });
  const saved = () => readFileSync(join(project.root, 'scenarios/a.yaml'), 'utf8');
  const answering = (answer) =>
    runAndAnswer(['repair', '--write', 'scenarios/a.yaml'], project.root, answer);
  return { ...project, server, flow, saved, answering };
}

const posting = (label, path) =>
  form(`<button onclick="send('${path}', 'Tea').then(() => say('Done'))">${label}</button>`);
const DUPLICATE = ['tap: { label: Duplicate }', 'assert: [exists: { label: Done }]'];

test('other words with another effect are neither written nor sent, unless a person accepts them', async () => {
  const { reins, server, flow, saved, answering } = await released(
    (release) => (release ? posting('Publish', '/publish') : posting('Duplicate', '/copy')),
    ...DUPLICATE,
  );
  await reins('run');
  expect((await reins('triage', '--write')).output).toContain('Nothing is changed');

  const { code, output } = await reins('repair', '--write');
  expect(output).toMatch(/may mean another action[^]*POST \/publish, which Reins held back/);
  expect((await answering(() => 'n')).questions).toHaveLength(1);
  expect([code, saved(), server.writes]).toEqual([1, flow, []]);

  expect((await answering(() => 'y')).code).toBe(0);
  expect([saved(), server.writes]).toEqual([flow.replace('Duplicate', 'Publish'), ['/publish']]);
}, 120_000);

test('other words are not tried on a page whose WebSocket would carry the press', async () => {
  const heard = [];
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket) =>
    socket.on('message', (data) => socket.send(`Done ${heard.push(String(data))}`)),
  );
  onTestFinished(() => sockets.close());
  await once(sockets, 'listening');
  const sending = (label) =>
    form(`<button id=b disabled onclick="line.send('${label}')">${label}</button><script>
      const line = new WebSocket('ws://127.0.0.1:${sockets.address().port}');
      line.onopen = () => (b.disabled = false); line.onmessage = () => say('Done')</script>`);
  const { reins, flow, saved } = await released(
    (release) => sending(release ? 'Publish' : 'Duplicate'),
    ...DUPLICATE,
  );
  const { output } = await reins('repair', '--write', 'scenarios/a.yaml');
  expect(output).toContain('may mean another action');
  expect([saved(), heard]).toEqual([flow, ['Duplicate']]);
}, 120_000);

const saying = (label, text) => form(`<button onclick="say('${text}')">${label}</button>`);

test.each([
  ['the same write', posting('Duplicate', '/copy'), posting('Clone', '/copy'), true],
  ['the same message', saying('Duplicate', 'Copied'), saying('Clone', 'Copied'), true],
  ['another message', saying('Duplicate', 'Copied'), saying('Clone', 'Published'), false],
  ['no write', posting('Duplicate', '/copy'), saying('Clone', 'Done'), false],
  ['no effect to see', form('<button>Duplicate</button>'), form('<button>Clone</button>'), false],
])(
  'other words with %s',
  async (_name, before, after, isWritten) => {
    const { reins, flow, saved } = await released(
      (release) => (release ? after : before),
      DUPLICATE[0],
      'wait: { until: settled, timeout: 10 }',
    );
    const { output } = await reins('repair', '--write', 'scenarios/a.yaml');
    expect(output).toContain('may mean another action');
    expect(saved(), output).toBe(isWritten ? flow.replace('Duplicate', 'Clone') : flow);
  },
  120_000,
);

/** It adds a record, opens it and removes it, so only a run that fails leaves one behind. */
function shelf(release, names) {
  const [prefix, reload] = [release ? 'shelf.' : '', '.then(() => location.reload())'];
  return form(`
    ${button(`${prefix}add`, 'Add', `onclick="send('/add', 'Sencha')${reload}"`)}
    <ul>${names.map((name) => `<li><button>${name}</button>`).join('')}</ul>
    ${names.length > 0 ? button(`${prefix}look`, 'Look') : ''}
    ${button(`${prefix}remove`, 'Remove', `onclick="send('/remove')${reload}"`)}`);
}
const SHELF = ['{ id: add }', '{ id: look }', '{ label: Sencha }', '{ id: remove }'].map(
  (selector) => `tap: ${selector}`,
);

test('one replay carries a flow past all its breaks', async () => {
  const { reins, server, flow, saved } = await released(shelf, ...SHELF);
  const { code, output } = await reins('repair', '--write', 'scenarios/a.yaml');
  expect([code, output]).toEqual([0, expect.stringContaining('Repaired 3 selectors')]);
  expect(saved()).toBe(flow.replaceAll('id: ', 'id: shelf.'));
  expect(server.writes).toEqual(['/add', '/remove']);
}, 120_000);

test('what the failed run left in the app is not blamed on a selector', async () => {
  const { reins, json, flow, saved } = await released(
    (release, names) => shelf(release, names).replace('shelf.add', 'add'),
    ...SHELF,
  );
  await reins('run');
  const { repairs } = await json('repair', '--write');
  expect(repairs).toMatchObject([
    { to: { id: 'shelf.look' }, written: true },
    { outcome: 'not-a-selector', reason: 'An earlier run left "Sencha" in the app.' },
  ]);
  expect(saved()).toBe(flow.replace('id: look', 'id: shelf.look'));
}, 120_000);

test('nor is a step that passed in the failed run, and fails in the replay', async () => {
  const { reins, json, flow, saved } = await released(
    (release, names) => shelf(release, names).replace(/shelf\.(add|look)/g, '$1'),
    ...SHELF,
  );
  await reins('run');
  expect((await json('repair', '--write')).repairs).toMatchObject([
    { outcome: 'not-a-selector', reason: expect.stringContaining('This step passed in run') },
  ]);
  expect(saved()).toBe(flow);
}, 120_000);

test('a person is asked only where Reins declines, and the flow goes on from there', async () => {
  const twins = ['left', 'right'].map((side) => `<p>${button(side, 'Pay')}</p>`).join('');
  const { flow, saved, answering } = await released(
    (release) =>
      release
        ? `${form(button('cart.check', 'Check'))}<h2>Payment</h2>${twins}<p>Fast</p>`
        : `${form(button('check', 'Check'))}<h2>Payment</h2><div><a href="#" data-testid="pay">Pay</a></div><p>Fast</p>`,
    'tap: { id: pay }',
    'tap: { id: check }',
  );
  const { code, output, questions } = await answering(
    (question) => /(\d)\. .*right/.exec(question)?.[1],
  );
  expect([code, questions.length], output).toEqual([0, 1]);
  expect(saved()).toBe(flow.replace('id: pay', 'id: right').replace('id: check', 'id: cart.check'));
}, 120_000);
