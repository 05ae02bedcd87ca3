// What the shop's pages call.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { isUnlucky } from './defects.js';
import { readBody } from './router.js';
import { TEAS } from './teas.js';
import { Refusal, Visit } from './visit.js';

// Placing an order is slow on purpose, so that a test has something to wait for.
const ORDER_DELAY_MS = 800;
const SLOW_SEARCH_MS = 1000;
const REMEMBER_SECONDS = 30 * 24 * 60 * 60;

/** @param {import('node:http').IncomingMessage} request */
const tokenOf = ({ headers }) =>
  /(?:^|; )shop_session=([^;]+)/.exec(headers.cookie ?? '')?.[1] ?? '';

/**
 * @param {ReturnType<typeof import('./router.js').createRouter>} app
 * @param {Set<import('./defects.js').Defect>} defects
 */
export function addStorefront(app, defects) {
  /** @type {Map<string, Visit>} */
  const visits = new Map();

  /** @param {import('node:http').IncomingMessage} request */
  function visitOf(request) {
    const visit = visits.get(tokenOf(request));
    if (!visit) throw new Refusal(401, 'Sign in first.');
    return visit;
  }

  app.get('/api/teas', () =>
    defects.has('price-as-text') ? TEAS.map((tea) => ({ ...tea, cents: String(tea.cents) })) : TEAS,
  );

  app.get('/api/synonyms', async ({ request }) => {
    if (defects.has('slow-search') && isUnlucky(request)) await delay(SLOW_SEARCH_MS);
    return {};
  });

  app.get('/api/session', ({ request }) => {
    const visit = visits.get(tokenOf(request));
    return visit ? { email: visit.email, cart: visit.cart } : null;
  });

  app.post('/api/session', async ({ request, response }) => {
    const body = await readBody(request);
    const [token, own] = [randomUUID(), new Visit(body, defects)];
    const shared =
      defects.has('shared-cart') && visits.values().find(({ email }) => email === own.email);
    visits.set(token, shared || own);
    const age = body.remember ? `; Max-Age=${REMEMBER_SECONDS}` : '';
    response.setHeader('set-cookie', `shop_session=${token}; Path=/; HttpOnly; SameSite=Lax${age}`);
    return {};
  });

  app.delete('/api/session', ({ request, response }) => {
    visits.delete(tokenOf(request));
    response.setHeader('set-cookie', 'shop_session=; Path=/; Max-Age=0');
    return {};
  });

  app.post('/api/cart/:id', ({ request, id }) => {
    const visit = visitOf(request);
    if (defects.has('outage') && isUnlucky(request)) throw new Refusal(503, 'The cart is busy.');
    visit.add(id);
    return visit.cart;
  });

  app.delete('/api/cart/:id', ({ request, id }) => {
    const visit = visitOf(request);
    visit.remove(id);
    return visit.cart;
  });

  app.patch('/api/cart', async ({ request }) => {
    const visit = visitOf(request);
    visit.gift = (await readBody(request)).gift === true;
    return visit.cart;
  });

  app.post('/api/orders', async ({ request }) => {
    const order = visitOf(request).placeOrder((await readBody(request)).address);
    await delay(ORDER_DELAY_MS);
    return order;
  });

  app.get('/api/orders/:id', ({ request, id }) => visitOf(request).order(id));
}
