import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';

const SERVER = 'resources/demo/shop/server.js';

async function openShop(env = {}) {
  const server = spawn(process.execPath, [SERVER], { env: { PORT: '0', ...env } });
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, 'data');
  return /^Shop open at (http:\/\/127\.0\.0\.1:\d+\/)\n$/.exec(String(line))[1];
}

function customer(url) {
  let cookie = '';
  return async (method, path, body?) => {
    const request = { method, headers: { cookie }, body: JSON.stringify(body) };
    const response = await fetch(`${url}api/${path}`, request);
    cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    return response.json();
  };
}

async function signedIn(url) {
  const call = customer(url);
  await call('POST', 'session', { email: 'demo@example.com', password: '12345678' });
  return call;
}

test.each([
  ['', 1650],
  [' wrong-total, ', 1750],
])('with SHOP_DEFECTS="%s", two wrapped teas cost %i cents', async (defects, cents) => {
  const call = await signedIn(await openShop({ SHOP_DEFECTS: defects }));
  await call('POST', 'cart/sencha');
  await call('POST', 'cart/assam');
  expect(await call('PATCH', 'cart', { gift: true })).toMatchObject({ cents });
  const { id } = await call('POST', 'orders', { address: '1 Example Street' });
  expect(await call('GET', `orders/${id}`)).toMatchObject({ cents });
  expect((await call('GET', 'session')).cart.lines).toEqual([]);
});

test('each sign-in has a cart of its own', async () => {
  const url = await openShop();
  const [first, second] = [await signedIn(url), await signedIn(url)];
  expect((await first('POST', 'cart/sencha')).lines).toHaveLength(1);
  expect((await second('GET', 'session')).cart.lines).toEqual([]);
});

test.each([
  [{ email: 'demo@example.com', password: '1234567' }, 'too short'],
  [{ email: 'demo', password: '12345678' }, 'an @'],
])('turns down %j', async (credentials, cause) => {
  const call = customer(await openShop());
  expect((await call('POST', 'session', credentials)).error).toContain(cause);
  expect(await call('POST', 'cart/sencha')).toEqual({ error: 'Sign in first.' });
});

test.each([
  [{ PORT: '0', SHOP_DEFECTS: 'wrong-totl' }, 'no defect "wrong-totl". Choose from: wrong-total'],
  [{ PORT: 'http' }, 'PORT is "http"'],
])('refuses to open with %j', (env, cause) => {
  const { status, stderr } = spawnSync(process.execPath, [SERVER], { env, encoding: 'utf8' });
  expect(stderr).toContain(cause);
  expect(status).toBe(1);
});
