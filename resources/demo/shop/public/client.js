/** @type {Promise<unknown>} */
let previous = Promise.resolve();

/**
 * Calls the shop's API. Calls go one at a time, so a page never shows an older cart.
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export function call(method, path, body) {
  const send = async () => {
    const response = await fetch(`/api/${path}`, {
      method,
      ...(body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.error);
    return reply;
  };
  const result = previous.then(send, send);
  previous = result;
  return result;
}
