/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${selector}.`);
}

/**
 * Copies a template, and sets the text of its parts.
 * @param {string} id
 * @param {Record<string, string>} texts By selector.
 * @returns {DocumentFragment}
 */
export function fromTemplate(id, texts = {}) {
  const copy = document.importNode(
    find(document, `template#${id}`, HTMLTemplateElement).content,
    true,
  );
  for (const [selector, text] of Object.entries(texts)) {
    find(copy, selector, HTMLElement).textContent = text;
  }
  return copy;
}

/**
 * @param {HTMLElement} place
 * @param {unknown} error
 */
export function showError(place, error) {
  place.textContent = error instanceof Error ? error.message : String(error);
  place.hidden = false;
}

/** @param {number} cents */
export const money = (cents) => `$${(cents / 100).toFixed(2)}`;
