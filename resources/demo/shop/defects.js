/** Bugs that can be switched on, to see how a failing test looks. */
const DEFECTS = /** @type {const} */ (['wrong-total']);

/** @typedef {(typeof DEFECTS)[number]} Defect */

/**
 * @param {string} list Names between commas.
 * @returns {Set<Defect>}
 */
export function parseDefects(list) {
  const names = list.split(',').map((name) => name.trim());
  return new Set(
    names.filter(Boolean).map((name) => {
      const defect = DEFECTS.find((known) => known === name);
      if (defect) return defect;
      throw new Error(`SHOP_DEFECTS has no defect "${name}". Choose from: ${DEFECTS.join(', ')}.`);
    }),
  );
}
