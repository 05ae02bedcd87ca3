import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { isTimeout, postJson } from '../../core/base/post-json.ts';
import { serve } from '../fixtures/http.ts';

async function postTo(answer, more) {
  const bodies = [];
  const url = await serve(async (request, response) => {
    bodies.push(await text(request));
    answer(request, response);
  });
  const posting = { retried: [429], limitMs: 30_000, maxRedirections: 1, ...more };
  const outcome = await postJson(url, { tea: '緑' }, posting).then(
    async ({ statusCode, body }) => `${statusCode} ${await body.text()}`,
    (error) => error,
  );
  return { outcome, bodies };
}

const sent = (times) => Array(times).fill('{"tea":"緑"}');

test('a server that is busy, hangs up or stays silent gets the whole post three times', async () => {
  const [busy, gone, silent] = await Promise.all([
    postTo((_, response) => response.writeHead(429).end('later')),
    postTo((request) => request.socket.destroy()),
    postTo(() => {}, { limitMs: 1000 }),
  ]);
  expect([busy.bodies, gone.bodies, silent.bodies]).toEqual([sent(3), sent(3), sent(3)]);
  expect([busy.outcome, gone.outcome.code]).toEqual(['429 later', 'UND_ERR_SOCKET']);
  expect([isTimeout(gone.outcome), isTimeout(silent.outcome)]).toEqual([false, true]);
});

test('a redirect is followed only where that is allowed', async () => {
  const moved = ({ url }, response) =>
    url === '/new' ? response.end('here') : response.writeHead(307, { location: '/new' }).end();
  expect(await postTo(moved)).toEqual({ outcome: '200 here', bodies: sent(2) });
  expect(await postTo(moved, { maxRedirections: 0 })).toEqual({ outcome: '307 ', bodies: sent(1) });
});
