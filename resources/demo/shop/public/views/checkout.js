import { call } from '../client.js';
import { find, showError } from '../dom.js';

/**
 * @param {HTMLDialogElement} dialog
 * @param {import('../main.js').Actions} actions
 */
export function setUpCheckout(dialog, { go }) {
  const address = find(dialog, '#address', HTMLInputElement);
  const confirm = find(dialog, '#confirm', HTMLButtonElement);
  const cancel = find(dialog, '#cancel', HTMLButtonElement);

  /** @param {boolean} busy */
  function setBusy(busy) {
    confirm.disabled = cancel.disabled = address.readOnly = busy;
    confirm.ariaBusy = String(busy);
    confirm.textContent = busy ? 'Placing order…' : 'Place order';
  }

  cancel.addEventListener('click', () => dialog.close());
  dialog.addEventListener('submit', async (event) => {
    event.preventDefault();
    setBusy(true);
    try {
      /** @type {import('../../visit.js').Order} */
      const order = await call('POST', 'orders', { address: address.value });
      await go(`/order/${order.id}`);
    } catch (error) {
      showError(find(dialog, '.error', HTMLElement), error);
      setBusy(false);
    }
  });
}
