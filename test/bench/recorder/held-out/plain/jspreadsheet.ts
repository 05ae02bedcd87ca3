import jspreadsheet from 'jspreadsheet-ce';
import 'jspreadsheet-ce/dist/jspreadsheet.css';
import 'jsuites/dist/jsuites.css';

export function mount(root) {
  const sheets = jspreadsheet(root, {
    worksheets: [
      {
        data: [
          ['Tea', '3'],
          ['Milk', '5'],
          ['Rice', '8'],
          ['Salt', '2'],
        ],
        columns: [
          { title: 'Item', width: 160 },
          { title: 'Count', width: 120 },
        ],
      },
    ],
  });
  return () => sheets[0].getData().map((row) => row.join());
}

const cell = (x, y) => `td[data-x="${x}"][data-y="${y}"]`;

export const interactions = {
  'clear a dragged range and type in a cell': {
    async script({ drag, click, type, press }) {
      await drag(cell(0, 1), cell(1, 2));
      await press('Delete');
      await click(cell(0, 1));
      await type('Oats');
      await press('Tab');
      await type('12');
      await press('Enter');
    },
    expected: ['Tea,3', 'Oats,12', ',', 'Salt,2'],
  },
  'insert a row from the context menu': {
    async script({ click }) {
      await click(cell(0, 2));
      await click(cell(0, 2), { button: 'right' });
      await click({ css: '.jcontextmenu a', text: 'Insert a new row before' });
    },
    expected: ['Tea,3', 'Milk,5', ',', 'Rice,8', 'Salt,2'],
  },
};
