import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { json } from '../../fixtures/http.ts';
import { ALERT, NO_ALERT, POST, runnerOn, SAVE, saving } from '../../fixtures/saving.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const run = runnerOn(web);

/** A page that shows an alert when its socket says so. `serve` is the server's side. */
async function connected(onSave, serve, more = '') {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', serve);
  onTestFinished(() => server.close());
  await once(server, 'listening');
  return `${saving(onSave)}<script>b.disabled = true;
    const line = new WebSocket('ws://127.0.0.1:${server.address().port}');
    line.onopen = () => { b.disabled = false; ${more} };
    line.onmessage = ({ data }) => data === 'refused' && ${ALERT}</script>`;
}

const after = (milliseconds, socket, word) => setTimeout(() => socket.send(word), milliseconds);
const onSave = (socket, answer) =>
  socket.on('message', (data) => String(data) === 'save' && answer());
function ticking(socket, period) {
  const timer = setInterval(() => socket.send(`price ${Date.now()}`), period);
  socket.on('close', () => clearInterval(timer));
}

test.each([
  ['late', (socket, word) => onSave(socket, () => after(1700, socket, word))],
  [
    'after a receipt',
    (socket, word) => onSave(socket, () => (socket.send('queued'), after(1100, socket, word))),
  ],
  [
    'amid a feed',
    (socket, word) => (ticking(socket, 20), onSave(socket, () => after(900, socket, word))),
  ],
  [
    'after the first ticks of a feed',
    (socket, word) => (
      socket.send('hello'),
      onSave(socket, () => (ticking(socket, 600), after(2500, socket, word)))
    ),
  ],
])('an answer that comes over a WebSocket %s is awaited', async (_name, serve) => {
  const outcome = async (word) =>
    run(
      await connected(`line.send('save')`, (socket) => serve(socket, word)),
      [NO_ALERT, SAVE, NO_ALERT],
      { timeout: 6 },
    );
  expect((await outcome('refused')).failure).toContain('step 2 (assert): Expected no match');
  const { failure, steps } = await outcome('saved');
  expect([failure, steps.flatMap(({ warnings }) => warnings)]).toEqual([null, []]);
});

test('so is what a server says first, and the outcome of accepted work', async () => {
  const greeting = await connected('', (socket) => after(500, socket, 'refused'));
  expect((await run(greeting, NO_ALERT, { timeout: 2 })).failure).toContain('"Not saved"');

  let line;
  const pages = {
    '/': await connected(POST, (socket) => (line = socket).send('hello')),
    '/save': (request, response) => (after(700, line, 'refused'), json({}, 202)(request, response)),
  };
  expect((await run(pages, [SAVE, NO_ALERT], { timeout: 3 })).failure).toContain('"Not saved"');
});

test.each([
  ['heartbeats', '', `setInterval(() => line.send('{"type":"ping"}'), 50)`, 0],
  ['messages that nobody answers', `line.send('save')`, '', 1],
])('%s cost no timeout at each step', async (_name, script, more, timeouts) => {
  const page = await connected(script, (socket) => socket.send('hello'), more);
  const { failure, steps } = await run(page, [SAVE, NO_ALERT, SAVE, NO_ALERT], { timeout: 2 });
  expect(failure).toBeNull();
  expect(steps.flatMap(({ warnings }) => warnings)).toHaveLength(timeouts);
});
