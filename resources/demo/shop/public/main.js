import { call } from './client.js';
import { find, showError } from './dom.js';
import { cartView } from './views/cart.js';
import { orderView } from './views/order.js';
import { shopView } from './views/shop.js';
import { signInView } from './views/sign-in.js';

/**
 * @typedef {import('../visit.js').Cart} Cart
 * @typedef {{ title: string, content: DocumentFragment }} View
 * @typedef {{ go: typeof go, changeCart: typeof changeCart }} Actions
 */

const trouble = find(document, '#trouble', HTMLElement);
let latestRender = 0;

/** @param {string} path */
function go(path) {
  if (path !== location.pathname) history.pushState(null, '', path);
  return render();
}

/** @param {Cart} cart */
function showCount({ lines }) {
  const count = lines.reduce((sum, line) => sum + line.quantity, 0);
  find(document, '#count', HTMLElement).textContent = String(count);
}

/** @param {Parameters<typeof call>} request */
async function changeCart(...request) {
  /** @type {Cart} */
  const cart = await call(...request);
  showCount(cart);
  return cart;
}

/**
 * @param {string} path
 * @param {Cart | undefined} cart Absent until the customer signs in.
 * @returns {Promise<View>}
 */
async function viewAt(path, cart) {
  const actions = { go, changeCart };
  if (!cart) return signInView(actions);
  if (path === '/cart') return cartView(cart, actions);
  if (path.startsWith('/order/')) return orderView(path.slice('/order/'.length));
  return shopView(actions);
}

async function render() {
  const thisRender = ++latestRender;
  /** @type {{ email: string, cart: Cart } | null} */
  const session = await call('GET', 'session');
  if (thisRender !== latestRender) return;
  if (!session && location.pathname !== '/') history.replaceState(null, '', '/');
  if (session && location.pathname === '/') history.replaceState(null, '', '/shop');

  const view = await viewAt(location.pathname, session?.cart);
  if (thisRender !== latestRender) return;
  if (session) showCount(session.cart);
  find(document, 'nav', HTMLElement).hidden = !session;
  find(document, '#who', HTMLElement).textContent = session?.email ?? '';
  find(document, 'main', HTMLElement).replaceChildren(view.content);
  trouble.hidden = true;
  document.title = `${view.title} · Steep`;
  scrollTo(0, 0);
}

document.addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.pathname);
});
find(document, '#signout', HTMLElement).addEventListener('click', async () => {
  await call('DELETE', 'session');
  await go('/');
});
addEventListener('popstate', render);
addEventListener('unhandledrejection', (event) => showError(trouble, event.reason));
render();
