import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Studio } from '../../../core/hosts/studio/studio.ts';
import { serveStudio } from '../../../core/hosts/studio/web-host.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

async function host() {
  vi.stubEnv('REINS_HOME', tempFolder({}));
  const studio = new Studio({ kind: 'browser' });
  const served = await serveStudio(studio);
  onTestFinished(() => (served.close(), studio.close()));
  const { origin, hash, port } = new URL(served.url);
  return { origin, port, token: hash.replace('#token=', '') };
}

test('only its own page, with the token, may connect', async () => {
  const { origin, port, token } = await host();
  const connect = async (given, headers) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc?token=${given}`, { headers });
    return once(socket, 'open').then(
      () => 'open',
      ({ message }) => message,
    );
  };
  const refused = 'Unexpected server response: 403';
  expect(await connect(token, { origin })).toBe('open');
  expect(await connect('wrong', { origin })).toBe(refused);
  expect(await connect(token, { origin: 'http://other.test' })).toBe(refused);
  expect(await connect(token, {})).toBe(refused);
  expect(
    await connect(token, { origin: `http://other.test:${port}`, host: `other.test:${port}` }),
  ).toBe(refused);
});

test('serves no page under another host name', async () => {
  const { origin } = await host();
  const [response] = await once(get(origin, { headers: { host: 'other.test' } }), 'response');
  expect(response.statusCode).toBe(403);
});
