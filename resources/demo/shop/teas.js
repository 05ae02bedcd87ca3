/**
 * @typedef {object} Tea
 * @property {string} slug
 * @property {string} name
 * @property {string} kind
 * @property {string} notes
 * @property {number} cents
 * @property {'cup' | 'pot' | 'tin' | 'bowl'} vessel Which drawing shows it.
 * @property {string} colour
 */

/** @type {[string, string, string, number, Tea['vessel'], string][]} */
const ROWS = [
  ['Assam', 'Black', 'Malty, brisk, good with milk', 600, 'cup', '#b4532a'],
  ['Earl Grey', 'Black', 'Bergamot and cornflower', 725, 'tin', '#4d6491'],
  ['Matcha', 'Green', 'Stone-ground and creamy', 1800, 'bowl', '#6f9a37'],
  ['Sencha', 'Green', 'Grassy, sweet, steamed', 850, 'pot', '#3f7d62'],
  ['Silver Needle', 'White', 'Melon and fresh hay', 1625, 'pot', '#8c9484'],
  ['Smoked Lapsang', 'Black', 'Pine smoke and dried fruit', 900, 'bowl', '#74462f'],
  ['Spiced Chai', 'Black', 'Cardamom, ginger, clove', 675, 'cup', '#c58440'],
  ['Sweet Rooibos', 'Herbal', 'Vanilla, free of caffeine', 550, 'tin', '#b8473d'],
  ['Tieguanyin', 'Oolong', 'Orchid and warm butter', 1250, 'tin', '#36797d'],
  ['White Peony', 'White', 'Soft, floral, honeyed', 1100, 'pot', '#b96f7f'],
  ['Wild Mint', 'Herbal', 'Cool, clean, bright', 475, 'cup', '#55a07c'],
  ['Yunnan Gold', 'Black', 'Cocoa and black pepper', 1350, 'bowl', '#c4931f'],
];

/** @type {Tea[]} */
export const TEAS = ROWS.map(([name, kind, notes, cents, vessel, colour]) => ({
  slug: name.toLowerCase().replaceAll(' ', '-'),
  name,
  kind,
  notes,
  cents,
  vessel,
  colour,
}));
