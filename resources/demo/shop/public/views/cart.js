import { draw } from '../art.js';
import { find, fromTemplate, money } from '../dom.js';
import { setUpCheckout } from './checkout.js';

/**
 * @param {import('../../visit.js').Line} line
 * @param {() => void} remove
 */
function row({ tea, quantity }, remove) {
  const texts = {
    h2: tea.name,
    '.quantity': `Quantity: ${quantity}`,
    '.price': money(tea.cents * quantity),
  };
  const item = find(fromTemplate('line', texts), 'li', HTMLElement);
  item.dataset.testid = `cart.row.${tea.slug}`;
  draw(find(item, '.picture', HTMLElement), tea);
  find(item, 'button', HTMLElement).addEventListener('click', remove);
  return item;
}

/**
 * @param {import('../main.js').Cart} cart
 * @param {import('../main.js').Actions} actions
 * @returns {import('../main.js').View}
 */
export function cartView(cart, actions) {
  const content = fromTemplate('cart');
  const list = find(content, '.lines', HTMLElement);
  const empty = find(content, '.empty', HTMLElement);
  const gift = find(content, '#gift', HTMLInputElement);
  const total = find(content, '#total', HTMLElement);
  const checkout = find(content, '#checkout', HTMLButtonElement);
  const dialog = find(content, 'dialog', HTMLDialogElement);

  /** @param {import('../main.js').Cart} latest */
  function showSummary({ lines, cents }) {
    total.textContent = money(cents);
    empty.hidden = lines.length > 0;
    checkout.disabled = lines.length === 0;
  }

  for (const line of cart.lines) {
    const item = row(line, async () => {
      showSummary(await actions.changeCart('DELETE', `cart/${line.tea.slug}`));
      item.remove();
    });
    list.append(item);
  }
  gift.checked = cart.gift;
  gift.addEventListener('change', async () => {
    showSummary(await actions.changeCart('PATCH', 'cart', { gift: gift.checked }));
  });
  checkout.addEventListener('click', () => dialog.showModal());
  setUpCheckout(dialog, actions);
  showSummary(cart);
  return { title: 'Cart', content };
}
