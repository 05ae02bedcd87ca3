/** Each breaks one kind of selector. `brittle` stands for all of them. */
const BRITTLE = /** @type {const} */ ([
  'generated-ids',
  'random-order',
  'responsive-twin',
  'translated',
  'dated-text',
]);

/** `reins plan` finds these, with --all or with intents.yaml. The two of events need a broker. */
// prettier-ignore
const OF_THE_API = /** @type {const} */ ([
  'wrong-status', 'missing-field', 'price-as-text', 'no-limit', 'any-packing', 'crash-on-bad-input',
  'other-tenant', 'leaky-list', 'no-key-needed', 'lost-update', 'not-deleted', 'missing-event', 'wrong-event',
]);

/** What can be switched on, to see how Reins shows a bug, a redesign, a brittle selector or a flake. */
const DEFECTS = /** @type {const} */ ([
  'wrong-total',
  'redesign',
  ...BRITTLE,
  'race',
  'slow-search',
  'outage',
  'popup',
  'shared-cart',
  'crash',
  ...OF_THE_API,
]);

/** @typedef {(typeof DEFECTS)[number]} Defect */

/**
 * @param {string} list Names between commas.
 * @returns {Set<Defect>}
 */
export function parseDefects(list) {
  const names = list.split(',').map((name) => name.trim());
  return new Set(
    names.filter(Boolean).flatMap((name) => {
      const defect = DEFECTS.find((known) => known === name);
      if (defect ?? name === 'brittle') return defect ?? BRITTLE;
      throw new Error(
        `SHOP_DEFECTS has no defect "${name}". Choose from: ${DEFECTS.join(', ')}, brittle.`,
      );
    }),
  );
}

/**
 * Makes a page carry the switches. A flake strikes each third page that is loaded, which a cookie marks.
 * @param {Set<Defect>} defects
 * @returns {(page: Buffer, response: import('node:http').ServerResponse) => string | Buffer}
 */
export function planter(defects) {
  let loads = 0;
  return (page, response) => {
    if (defects.size === 0) return page;
    response.setHeader('set-cookie', `shop_unlucky=${Number(++loads % 3 === 0)}; Path=/`);
    const script = `<script type="module" src="/planted.js" data-defects="${[...defects].join(' ')}"></script>`;
    return page.toString().replace('<script', `${script}<script`);
  };
}

/** @param {import('node:http').IncomingMessage} request */
export function isUnlucky({ headers }) {
  return headers.cookie?.includes('shop_unlucky=1') ?? false;
}
