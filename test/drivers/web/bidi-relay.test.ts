// Firefox refuses a window only by chance, so a stand-in does it here.
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { BidiRelay } from '../../../core/drivers/web/firefox/relay.ts';

async function relayRefusing(times, message) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  server.on('connection', (socket) =>
    socket.on('message', (data) => {
      const answer =
        times-- > 0 ? { error: 'unknown error', message } : { result: { context: 'tab' } };
      socket.send(JSON.stringify({ id: JSON.parse(data).id, ...answer }));
    }),
  );
  const firefox = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  onTestFinished(() => [firefox.terminate(), server.close()]);
  await once(firefox, 'open');
  return new BidiRelay(firefox);
}

test('a window that Firefox is not ready to open is asked for again, and no other refusal is', async () => {
  const early = await relayRefusing(2, "can't access property getTabBrowser, window is null");
  expect(await early.call('browsingContext.create', {})).toEqual({ context: 'tab' });
  const broken = await relayRefusing(1, 'no such user context');
  await expect(broken.call('browsingContext.create', {})).rejects.toThrow('no such user context');
});
