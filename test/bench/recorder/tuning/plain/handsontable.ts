import Handsontable from 'handsontable';

export function mount(root) {
  const data = [
    ['Bolts', 120, 'North'],
    ['Nuts', 80, 'South'],
    ['Washers', 45, 'East'],
    ['Rivets', 10, 'West'],
  ];
  const table = new Handsontable(root, {
    data,
    colHeaders: ['Part', 'Stock', 'Depot'],
    columns: [{}, { type: 'numeric' }, {}],
    colWidths: 160,
    rowHeaders: true,
    contextMenu: true,
    height: 360,
    licenseKey: 'non-commercial-and-evaluation',
  });
  return () => table.getData().map((row) => row.join());
}

const cell = (text) => ({ css: 'td', text });

export const interactions = {
  'type in a cell, and fill down': {
    async script({ click, type, press, drag }) {
      await click(cell('80'));
      await type('95');
      await press('Enter');
      await click(cell('95'));
      await drag('.wtBorder.corner', cell('10'));
    },
    expected: ['Bolts,120,North', 'Nuts,95,South', 'Washers,95,East', 'Rivets,95,West'],
  },
  'select two rows, and remove them by the menu': {
    async script({ click }) {
      await click(cell('Nuts'));
      await click(cell('Washers'), { holding: 'Shift' });
      await click(cell('Washers'), { button: 'right' });
      await click({ text: 'Remove rows' });
    },
    expected: ['Bolts,120,North', 'Rivets,10,West'],
  },
};
