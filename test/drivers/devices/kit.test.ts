import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Collector } from '../../../core/drivers/device/collector.ts';
import { OKHTTP_FOLDER } from '../../../scripts/setup/okhttp.js';
import { REPOSITORY } from '../../e2e/fixtures/processes.ts';
import { serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const run = promisify(execFile);

async function collector() {
  const own = new Collector(() => {});
  onTestFinished(() => own.close());
  return { own, exchanges: own.exchanges, ...(await own.listen()) };
}

test('the collector takes one exchange or a list, from the holder of its token alone', async () => {
  const { env, exchanges } = await collector();
  const post = async (path, body, token = env.BAJUTSU_COLLECTOR_TOKEN) => {
    const headers = { authorization: `Bearer ${token}` };
    return (await fetch(env.BAJUTSU_COLLECTOR + path, { method: 'POST', headers, body })).status;
  };
  const one = { method: 'get', url: 'https://shop.example/a%20b?c=1', status: 200 };
  expect(await post('/', JSON.stringify(one), 'another')).toBe(401);
  expect(await post('/transitions', JSON.stringify(one))).toBe(204);
  expect([await post('/', '{"method"'), await post('/', '{}')]).toEqual([400, 400]);
  expect(exchanges).toEqual([]);
  expect(await post('/', JSON.stringify([one, { ...one, status: 0 }]))).toBe(204);
  expect(exchanges).toMatchObject([
    { method: 'GET', path: '/a%20b', status: 200 },
    { status: null },
  ]);
});

// An OkHttp that knows duplex bodies refuses one over HTTP/1.
test.skipIf(process.env.REINS_TEST_NO_OKHTTP).each([
  ['an old', ['/usr/share/java/okhttp.jar', '/usr/share/java/okio.jar'], 201],
  ['the current', [join(OKHTTP_FOLDER, '*')], null],
])(
  'with %s OkHttp, the interceptor reports requests, and changes none',
  async (_which, jars, duplex) => {
    const classes = tempFolder({});
    const path = [classes, ...jars].join(delimiter);
    const sources = [
      join(REPOSITORY, 'native/android/dev/reins/kit/ReinsInterceptor.java'),
      join(import.meta.dirname, 'KitCalls.java'),
    ];
    await run('javac', ['--release', '8', '-cp', path, '-d', classes, ...sources]);
    const { own, env, exchanges } = await collector();
    let isReported = false;
    const url = await serve(async (request, response) => {
      if (request.url === '/duplex') return response.writeHead(201).end();
      // The answer waits until the kit has said that its request was sent.
      await expect
        .poll(() => !isReported || own.waiting.some(({ path }) => request.url.startsWith(path)))
        .toBe(true);
      if (request.url === '/cut') return response.destroy();
      if (request.url === '/events')
        return response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write('data: 1\n\n');
      response
        .writeHead(201, { 'content-type': 'application/json; charset=utf-8' })
        .end(await text(request));
    });
    const calls = async (env) =>
      (await run('java', ['-cp', path, 'KitCalls', url], { env: { ...process.env, ...env } }))
        .stdout;

    const body = '{"tea":"煎茶 \\"1\\""}\n';
    const answers = `201 ${body.length}\ndata: 1\nfailed\n${duplex ?? 'refused'}\n`;
    const elsewhere = {
      ...env,
      BAJUTSU_COLLECTOR: env.BAJUTSU_COLLECTOR.replace('127.0.0.1', 'localhost'),
    };
    expect(await Promise.all([calls({}), calls(elsewhere)])).toEqual([answers, answers]);
    expect(exchanges).toEqual([]);
    expect(own.hasHeard).toBe(false);
    isReported = true;
    expect(await calls(env)).toBe(answers);
    expect([own.hasHeard, own.waiting]).toEqual([true, []]);
    expect(exchanges).toMatchObject([
      {
        method: 'POST',
        url: `${url}orders?v=2`,
        status: 201,
        requestHeaders: { 'x-cart': '7' },
        requestBody: body,
        responseBody: body,
      },
      { path: '/events', status: 200, responseBody: null },
      { path: '/cut', status: null },
      { path: '/duplex', status: duplex },
    ]);
  },
);
