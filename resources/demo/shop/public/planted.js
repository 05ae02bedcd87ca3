// The page's half of SHOP_DEFECTS. It is loaded only when a switch is on, and changes the page from outside.
const defects =
  document.querySelector('script[data-defects]')?.getAttribute('data-defects')?.split(' ') ?? [];
const isUnlucky = document.cookie.includes('shop_unlucky=1');

/** @param {string} id */
const withId = (id) => `[data-testid="${id}"]`;

/**
 * @param {string} id
 * @param {string} [label]
 * @returns {(element: HTMLElement) => void}
 */
const becomes = (id, label) => (element) => {
  element.dataset.testid = id;
  if (label) element.textContent = label;
};

/**
 * The search only listens once its synonyms have come.
 * @param {HTMLElement} search
 */
function listenLate(search) {
  const deaf = new AbortController();
  search.parentElement?.addEventListener('input', (event) => event.stopPropagation(), {
    capture: true,
    signal: deaf.signal,
  });
  void fetch('/api/synonyms').finally(() => deaf.abort());
}

/** @param {HTMLElement} list */
function offerNewsletter(list) {
  const dialog = Object.assign(document.createElement('dialog'), { ariaLabel: 'Newsletter' });
  dialog.innerHTML =
    '<form method="dialog"><h2>Tea news, once a month</h2><button>No, thanks</button></form>';
  list.after(dialog);
  dialog.showModal();
}

/** @param {HTMLElement} list */
function addCartBar(list) {
  const link = Object.assign(document.createElement('a'), {
    href: '/cart',
    textContent: 'Cart',
    className: 'nav-item',
  });
  list.before(link);
}

/** @param {HTMLElement} button */
function promiseDelivery(button) {
  const day = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString('en', {
    month: 'short',
    day: 'numeric',
  });
  button.textContent = `Check out for ${day}`;
}

/** @param {HTMLElement} list */
function breakAdding(list) {
  const track = (/** @type {Event} */ event) => {
    event.stopPropagation();
    throw new TypeError('analytics.track is not a function');
  };
  list.addEventListener('click', track, { capture: true });
}

/** @type {[defect: string, applies: boolean, selector: string, change: (element: HTMLElement) => void][]} */
const PLANTS = [
  ['redesign', true, withId('signin.submit'), becomes('login.continue', 'Log in')],
  ['redesign', true, withId('nav.cart'), becomes('header.cart')],
  ['redesign', true, withId('cart.checkout'), becomes('cart.pay', 'Go to checkout')],
  [
    'generated-ids',
    isUnlucky,
    withId('shop.sort'),
    becomes(`select-:r${Date.now().toString(36).slice(-3)}:`),
  ],
  ['random-order', isUnlucky, '.products', (list) => list.append(...[...list.children].reverse())],
  ['responsive-twin', innerWidth < 800, '.products', addCartBar],
  [
    'translated',
    navigator.language.startsWith('de'),
    '.lines button',
    (button) => (button.textContent = 'Entfernen'),
  ],
  ['dated-text', true, withId('cart.checkout'), promiseDelivery],
  ['race', true, '#search', listenLate],
  ['slow-search', true, '#search', listenLate],
  ['popup', isUnlucky, '.products', offerNewsletter],
  ['crash', isUnlucky, '.products', breakAdding],
];

for (const [defect, applies, selector, change] of PLANTS) {
  if (!applies || !defects.includes(defect)) continue;
  const changed = new WeakSet();
  const plant = () => {
    for (const element of document.querySelectorAll(selector)) {
      if (!(element instanceof HTMLElement) || changed.has(element)) continue;
      changed.add(element);
      change(element);
    }
  };
  plant();
  new MutationObserver(plant).observe(document.body, { childList: true, subtree: true });
}
