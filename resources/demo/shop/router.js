import { json } from 'node:stream/consumers';
import { Refusal } from './visit.js';

/**
 * @typedef {object} Call
 * @property {import('node:http').IncomingMessage} request
 * @property {import('node:http').ServerResponse} response Its status is 200 unless a handler sets it.
 * @property {string} id What `:id` stands for.
 * @property {URLSearchParams} query
 * @typedef {(call: Call) => unknown} Handler It gives the reply's body.
 */

/** Routes in the manner of Express, so that the shop needs nothing installed. */
export function createRouter() {
  /** @type {{ method: string, pattern: RegExp, handler: Handler }[]} */
  const routes = [];
  /** @param {string} method */
  const adder = (method) => (/** @type {string} */ path, /** @type {Handler} */ handler) =>
    void routes.push({
      method,
      pattern: new RegExp(`^${path.replace(':id', '([^/]+)')}$`),
      handler,
    });
  return {
    get: adder('GET'),
    post: adder('POST'),
    patch: adder('PATCH'),
    delete: adder('DELETE'),
    /**
     * @param {Call['request']} request
     * @param {Call['response']} response
     */
    answer(request, response) {
      const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://shop');
      for (const { method, pattern, handler } of routes) {
        const match = method === request.method && pattern.exec(pathname);
        if (match) return handler({ request, response, id: match[1] ?? '', query });
      }
      throw new Refusal(404, `The shop does not answer ${request.method} ${pathname}.`);
    },
  };
}

/**
 * @param {Call['request']} request
 * @returns {Promise<Record<string, unknown>>}
 */
export async function readBody(request) {
  const body = await json(request).catch(() => undefined);
  if (typeof body !== 'object' || !body) throw new Refusal(400, 'Send a JSON object.');
  return { ...body };
}
