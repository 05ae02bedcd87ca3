import { draw } from '../art.js';
import { call } from '../client.js';
import { find, fromTemplate, money } from '../dom.js';

/** @type {(item: string, amount: string) => DocumentFragment} */
const row = (item, amount) => fromTemplate('order-line', { '.item': item, '.amount': amount });

/**
 * @param {string} id
 * @returns {Promise<import('../main.js').View>}
 */
export async function orderView(id) {
  /** @type {import('../../visit.js').Order} */
  const order = await call('GET', `orders/${id}`);
  const content = fromTemplate('order', {
    '#delivery': `Order ${order.id} is on its way to ${order.address}`,
    '#total': money(order.cents),
  });
  draw(find(content, '.picture', HTMLElement), { vessel: 'cup', colour: '#3f7d62' });
  const list = find(content, 'ul', HTMLElement);
  for (const { tea, quantity } of order.lines) {
    list.append(row(`${quantity} × ${tea.name}`, money(tea.cents * quantity)));
  }
  if (order.gift) list.append(row('Gift wrap', '+$2.00'));
  return { title: 'Order placed', content };
}
