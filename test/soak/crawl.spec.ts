import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, runCli, test } from '../e2e/fixtures/index.ts';
import { installApps, serveTodoMvc } from './third-party-apps.ts';

/** The app at that address, in which a press on the control of that text throws. */
async function withCrashAt(label, url) {
  const plant = `<script>addEventListener('click', ({ target }) => { if (target.textContent.trim() === '${label}') throw new Error('Planted crash') }, true)</script>`;
  const server = createServer((request, response) => {
    const { method, headers } = request;
    const answer = async (reply) => {
      const isPage = reply.headers['content-type']?.includes('html');
      delete reply.headers['content-length'];
      delete reply.headers['content-security-policy'];
      response.writeHead(reply.statusCode, reply.headers).write(await buffer(reply));
      response.end(isPage ? plant : '');
    };
    request.pipe(forward(new URL(request.url, url), { method, headers }, answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

async function expectMapped(cwd, url, { values, screens }) {
  const target = {
    platform: 'web',
    app: { url },
    run: { secrets: ['PASSWORD'] },
    crawl: { values },
  };
  await writeFile(join(cwd, 'reins.config.yaml'), JSON.stringify({ targets: { app: target } }));
  const reins = (...args) => runCli(args, { cwd, env: { PASSWORD: 'oolong-2049' } });
  const { code, stdout, stderr } = await reins('crawl', '--json');
  console.log(stdout, stderr);
  const map = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(map.screens).toBeGreaterThanOrEqual(screens);
  expect(map.flows).toHaveLength(map.screens);
  expect(await reins('run', ...map.flows)).toMatchObject({ code: 0 });
  expect(map.crashes).toMatchObject([
    { cause: expect.stringContaining('Planted crash'), reproduced: true },
  ]);
  expect(await reins('run', map.crashes[0].repro)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Planted crash'),
  });
}

test('a crawl maps the demo, and finds its planted crash', async ({ startShop, folder }) => {
  using app = await withCrashAt('Sign out', await startShop());
  await expectMapped(folder, app.url, {
    values: { 'signin.password': '${secrets.PASSWORD}' },
    screens: 13,
  });
});

test('a crawl maps TodoMVC (React), and finds its planted crash', async ({ folder }) => {
  installApps();
  using todos = await serveTodoMvc('react');
  using app = await withCrashAt('Active', todos.url);
  await expectMapped(folder, app.url, { values: {}, screens: 3 });
});
