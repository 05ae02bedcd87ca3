import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { isUnlucky } from './defects.js';
import { TEAS } from './teas.js';
import { Refusal, Visit } from './visit.js';

// Placing an order is slow on purpose, so that a test has something to wait for.
const ORDER_DELAY_MS = 800;
const SLOW_SEARCH_MS = 1000;
const REMEMBER_SECONDS = 30 * 24 * 60 * 60;

/**
 * @param {import('node:http').IncomingMessage} request
 * @returns {Promise<Record<string, unknown>>}
 */
async function readBody(request) {
  const body = await json(request).catch(() => undefined);
  if (typeof body !== 'object' || !body) throw new Refusal(400, 'Send a JSON object.');
  return { ...body };
}

/** @param {Set<import('./defects.js').Defect>} defects */
export function createApi(defects) {
  /** @type {Map<string, Visit>} */
  const visits = new Map();

  /**
   * @param {import('node:http').IncomingMessage} request
   * @param {import('node:http').ServerResponse} response
   * @param {string} path What follows `/api/`.
   * @returns {Promise<unknown>} The reply's body.
   */
  return async function answer(request, response, path) {
    const [resource, id = ''] = path.split('/');
    const route = `${request.method} ${resource}${id && '/:id'}`;
    const token = /(?:^|; )shop_session=([^;]+)/.exec(request.headers.cookie ?? '')?.[1] ?? '';
    const visit = visits.get(token);

    switch (route) {
      case 'GET teas':
        return TEAS;
      case 'GET synonyms':
        if (defects.has('slow-search') && isUnlucky(request)) await delay(SLOW_SEARCH_MS);
        return {};
      case 'GET session':
        return visit ? { email: visit.email, cart: visit.cart } : null;
      case 'POST session': {
        const body = await readBody(request);
        const fresh = randomUUID();
        const own = new Visit(body, defects);
        const shared =
          defects.has('shared-cart') && visits.values().find(({ email }) => email === own.email);
        visits.set(fresh, shared || own);
        const age = body.remember ? `; Max-Age=${REMEMBER_SECONDS}` : '';
        response.setHeader(
          'set-cookie',
          `shop_session=${fresh}; Path=/; HttpOnly; SameSite=Lax${age}`,
        );
        return {};
      }
      case 'DELETE session':
        visits.delete(token);
        response.setHeader('set-cookie', 'shop_session=; Path=/; Max-Age=0');
        return {};
    }

    if (!visit) throw new Refusal(401, 'Sign in first.');
    switch (route) {
      case 'POST cart/:id':
        if (defects.has('outage') && isUnlucky(request))
          throw new Refusal(503, 'The cart is busy.');
        visit.add(id);
        return visit.cart;
      case 'DELETE cart/:id':
        visit.remove(id);
        return visit.cart;
      case 'PATCH cart':
        visit.gift = (await readBody(request)).gift === true;
        return visit.cart;
      case 'POST orders': {
        const order = visit.placeOrder((await readBody(request)).address);
        await delay(ORDER_DELAY_MS);
        return order;
      }
      case 'GET orders/:id':
        return visit.order(id);
      default:
        throw new Refusal(404, `The shop does not answer ${route}.`);
    }
  };
}
