import { plant } from '../../fixtures/flakes/planted.ts';

/**
 * A project whose app has one page for each entry of `pages`, at `/<name>`, as `[before, after]`.
 * It serves the first of each until `change()`. `/api` answers 500 after that, and 200 before.
 */
export async function changingApp(pages, files) {
  let side = 0;
  const app = () => (request, response) => {
    if (request.url === '/api') return response.writeHead(side ? 500 : 200).end('{}');
    const page = pages[request.url.slice(1)];
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${page?.[side] ?? page?.[0] ?? '<p>Home</p>'}`);
  };
  return { ...(await plant({ app, files }, 0.3)), change: (to = 1) => (side = to) };
}

/** A scenario that opens its page and takes one step. */
export const visiting = (name, step) =>
  `- name: ${name}\n  steps:\n    - navigate: /${name}\n    - ${step}\n`;

export const form = (button) =>
  `<h1>Your order</h1><p>Two packs of tea</p><label>Street <input></label><p>${button} <a href="/help">Help</a></p>`;
export const button = (id, label, more = '') =>
  `<button data-testid="${id}" ${more}>${label}</button>`;
