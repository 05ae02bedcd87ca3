import { draw } from '../art.js';
import { call } from '../client.js';
import { find, fromTemplate, money } from '../dom.js';

/** @typedef {import('../../teas.js').Tea} Tea */

/** @type {Record<string, (a: Tea, b: Tea) => number>} */
const ORDERS = {
  name: (a, b) => a.name.localeCompare(b.name),
  'price-asc': (a, b) => a.cents - b.cents,
  'price-desc': (a, b) => b.cents - a.cents,
};

/**
 * @param {Tea} tea
 * @param {import('../main.js').Actions} actions
 */
function card(tea, { changeCart }) {
  const texts = {
    h2: tea.name,
    '.kind': tea.kind,
    '.notes': tea.notes,
    '.price': money(tea.cents),
  };
  const item = find(fromTemplate('product', texts), 'li', HTMLElement);
  item.dataset.testid = `product.${tea.slug}`;
  draw(find(item, '.picture', HTMLElement), tea);
  // The button has no test id on purpose: a selector needs `within` to tell the twelve apart.
  find(item, 'button', HTMLElement).addEventListener('click', () =>
    changeCart('POST', `cart/${tea.slug}`),
  );
  return item;
}

/**
 * @param {import('../main.js').Actions} actions
 * @returns {Promise<import('../main.js').View>}
 */
export async function shopView(actions) {
  /** @type {Tea[]} */
  const teas = await call('GET', 'teas');
  const content = fromTemplate('shop');
  const search = find(content, '#search', HTMLInputElement);
  const sort = find(content, '#sort', HTMLSelectElement);
  const list = find(content, '.products', HTMLElement);
  const empty = find(content, '.empty', HTMLElement);

  function update() {
    const query = search.value.trim().toLowerCase();
    const shown = teas
      .filter((tea) => `${tea.name} ${tea.kind}`.toLowerCase().includes(query))
      .sort(ORDERS[sort.value]);
    list.replaceChildren(...shown.map((tea) => card(tea, actions)));
    empty.hidden = shown.length > 0;
  }
  search.addEventListener('input', update);
  sort.addEventListener('change', update);
  update();
  return { title: 'Teas', content };
}
