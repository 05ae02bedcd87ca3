// The API through which two cafés reserve crates of tea. Each sees only its own.
import { announce } from './events.js';
import { readBody } from './router.js';
import { TEAS } from './teas.js';
import { Refusal } from './visit.js';

const CAFES = new Map([
  ['harbour-key-5120', 'harbour'],
  ['hillside-key-7733', 'hillside'],
]);

/** @typedef {{ id: number, cafe: string, teaSlug: string, kilos: number, packing: string, state: string }} Crate */

/**
 * @param {ReturnType<typeof import('./router.js').createRouter>} app
 * @param {Set<import('./defects.js').Defect>} defects
 */
export function addWholesale(app, defects) {
  /** @type {Map<string, Crate>} */
  const crates = new Map();
  let lastId = 0;

  /** @param {import('./router.js').Call} call */
  function cafeOf({ request }) {
    const cafe = CAFES.get(String(request.headers['x-api-key']));
    if (!cafe && !defects.has('no-key-needed'))
      throw new Refusal(401, 'Send your key as x-api-key.');
    return cafe ?? 'harbour';
  }

  /** @param {import('./router.js').Call} call */
  function crateOf(call) {
    const [cafe, crate] = [cafeOf(call), crates.get(call.id)];
    if (crate && (crate.cafe === cafe || defects.has('other-tenant'))) return crate;
    throw new Refusal(404, 'You have no such crate.');
  }

  /**
   * @param {Record<string, unknown>} body
   * @param {string[]} keys Those that it may have.
   */
  function check(body, keys) {
    const { teaSlug, kilos, packing = 'tins', deliverOn = '2031-04-09' } = body;
    const most = defects.has('no-limit') ? Infinity : 50;
    /** @type {[boolean, string][]} */
    const rules = [
      [Object.keys(body).every((key) => keys.includes(key)), `Send only ${keys.join(', ')}.`],
      [
        !keys.includes('teaSlug') || TEAS.some(({ slug }) => slug === teaSlug),
        'We do not sell that tea.',
      ],
      [
        Number.isInteger(kilos) && Number(kilos) >= 1 && Number(kilos) <= most,
        'A crate holds 1 to 50 kilos.',
      ],
      [
        packing === 'tins' ||
          packing === 'sacks' ||
          (typeof packing === 'string' && defects.has('any-packing')),
        'We pack in tins or sacks.',
      ],
      [
        typeof deliverOn === 'string' && /^\d{4}-\d\d-\d\d$/.test(deliverOn),
        'Give deliverOn as a date.',
      ],
    ];
    const [, fault] = rules.find(([holds]) => !holds) ?? [];
    if (fault) throw new Refusal(defects.has('crash-on-bad-input') ? 500 : 422, fault);
  }

  app.get('/api/crates', (call) => {
    const [cafe, limit] = [cafeOf(call), call.query.get('limit') ?? '100'];
    if (!/^([1-9]\d?|100)$/.test(limit)) throw new Refusal(400, 'The limit is 1 to 100.');
    const own = [...crates.values()].filter(
      (crate) => crate.cafe === cafe || defects.has('leaky-list'),
    );
    return own.slice(-Number(limit));
  });

  app.post('/api/crates', async (call) => {
    const [cafe, body] = [cafeOf(call), await readBody(call.request)];
    check(body, ['teaSlug', 'kilos', 'packing', 'deliverOn']);
    const crate = /** @type {Crate} */ ({
      id: ++lastId,
      cafe,
      packing: 'tins',
      ...body,
      state: 'reserved',
    });
    crates.set(String(crate.id), crate);
    if (!defects.has('missing-event'))
      announce(`crates/${crate.id}/reserved`, {
        id: crate.id,
        kilos: defects.has('wrong-event') ? 'some' : crate.kilos,
      });
    call.response.statusCode = defects.has('wrong-status') ? 200 : 201;
    return crate;
  });

  app.get('/api/crates/:id', (call) => ({
    ...crateOf(call),
    ...(defects.has('missing-field') && { kilos: undefined }),
  }));

  app.patch('/api/crates/:id', async (call) => {
    const [crate, body] = [crateOf(call), await readBody(call.request)];
    check(body, ['kilos']);
    return Object.assign(defects.has('lost-update') ? { ...crate } : crate, body);
  });

  app.post('/api/crates/:id/ship', (call) => {
    const crate = Object.assign(crateOf(call), { state: 'shipped' });
    announce(`crates/${crate.id}/shipped`, { id: crate.id, kilos: crate.kilos });
    return crate;
  });

  app.delete('/api/crates/:id', (call) => {
    const { id } = crateOf(call);
    if (!defects.has('not-deleted')) crates.delete(String(id));
    call.response.statusCode = 204;
  });
}
