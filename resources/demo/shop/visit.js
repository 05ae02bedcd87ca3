import { randomInt } from 'node:crypto';
import { TEAS } from './teas.js';

const GIFT_WRAP_CENTS = 200;
const MIN_PASSWORD_LENGTH = 8;

/**
 * @typedef {{ tea: import('./teas.js').Tea, quantity: number }} Line
 * @typedef {{ lines: Line[], gift: boolean, cents: number }} Cart
 * @typedef {Cart & { id: string, address: string }} Order
 */

/** A request that the shop turns down, with words for the customer. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** One signed-in customer's cart and orders. */
export class Visit {
  gift = false;
  /** @type {Map<string, Line>} */
  #lines = new Map();
  /** @type {Map<string, Order>} */
  #orders = new Map();
  #defects;

  /**
   * @param {Record<string, unknown>} credentials
   * @param {Set<import('./defects.js').Defect>} defects
   */
  constructor({ email, password }, defects) {
    if (typeof email !== 'string' || !email.includes('@')) {
      throw new Refusal(400, 'Enter an email address with an @ in it.');
    }
    if (typeof password !== 'string' || password.length < MIN_PASSWORD_LENGTH) {
      throw new Refusal(
        400,
        `That password is too short. Use ${MIN_PASSWORD_LENGTH} or more characters.`,
      );
    }
    this.email = email;
    this.#defects = defects;
  }

  /** @returns {Cart} */
  get cart() {
    const lines = [...this.#lines.values()];
    let cents = lines.reduce((sum, { tea, quantity }) => sum + tea.cents * quantity, 0);
    if (this.gift) cents += GIFT_WRAP_CENTS;
    if (this.#defects.has('wrong-total')) cents += 100;
    return { lines, gift: this.gift, cents };
  }

  /** @param {string} slug */
  add(slug) {
    const tea = TEAS.find((candidate) => candidate.slug === slug);
    if (!tea) throw new Refusal(404, 'We do not sell that tea.');
    this.#lines.set(slug, { tea, quantity: (this.#lines.get(slug)?.quantity ?? 0) + 1 });
  }

  /** @param {string} slug */
  remove(slug) {
    this.#lines.delete(slug);
  }

  /**
   * @param {unknown} address
   * @returns {Order}
   */
  placeOrder(address) {
    if (typeof address !== 'string' || !address.trim()) {
      throw new Refusal(400, 'Enter a delivery address.');
    }
    if (this.#lines.size === 0) throw new Refusal(409, 'Your cart is empty.');
    const order = { ...this.cart, id: String(randomInt(100_000, 1_000_000)), address };
    this.#orders.set(order.id, order);
    this.#lines.clear();
    this.gift = false;
    return order;
  }

  /**
   * @param {string} id
   * @returns {Order}
   */
  order(id) {
    const order = this.#orders.get(id);
    if (!order) throw new Refusal(404, 'We have no such order.');
    return order;
  }
}
