import { TabulatorFull } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.min.css';

export async function mount(root) {
  const state = { edits: [] };
  const table = new TabulatorFull(root, {
    height: 400,
    movableColumns: true,
    data: Array.from({ length: 300 }, (_, at) => ({
      id: at + 1,
      order: `Order ${at + 1}`,
      status: ['Open', 'Paid'][at % 2],
      total: 10 + ((at * 37) % 300),
    })),
    columns: [
      { title: 'Order', field: 'order', width: 200, headerFilter: 'input' },
      {
        title: 'Status',
        field: 'status',
        width: 160,
        editor: 'list',
        editorParams: { values: ['Open', 'Paid', 'Shipped'] },
      },
      { title: 'Total', field: 'total', width: 160, editor: 'number' },
    ],
  });
  table.on('cellEdited', (cell) => state.edits.push([cell.getData().id, cell.getValue()]));
  table.on('columnResized', (column) => (state.width = [column.getField(), column.getWidth()]));
  table.on('columnMoved', (_, all) => (state.columns = all.map((column) => column.getField())));
  await new Promise((resolve) => table.on('tableBuilt', resolve));
  return () => ({ ...state, first: table.getData('active')[0]?.id });
}

const cell = (field, nth = 0) => ({ css: `.tabulator-cell[tabulator-field=${field}]`, nth });
const title = (text) => ({ css: '.tabulator-col-title', text });

export const interactions = {
  'sort downwards and edit a number': {
    async script({ click, press, type }) {
      await click(title('Total'));
      await click(title('Total'));
      await click(cell('total', 2));
      await press('ControlOrMeta+a');
      await type('400');
      await press('Enter');
    },
    expected: { edits: [[82, 400]], first: 228 },
  },
  'filter and pick from a cell list': {
    async script({ click, type, sees }) {
      await click('.tabulator-header-filter input');
      await type('Order 217');
      await sees({ css: '.tabulator-cell', text: 'Order 217' });
      await click(cell('status'));
      await click({ css: '.tabulator-edit-list-item', text: 'Shipped' });
    },
    expected: { edits: [[217, 'Shipped']], first: 217 },
  },
  'widen a column and move another': {
    async script({ drag }) {
      const edge = { css: '.tabulator-header .tabulator-col-resize-handle' };
      await drag(edge, { ...edge, by: [80, 0] });
      await drag(title('Total'), { ...title('Status'), at: [0.2, 0.5] });
    },
    expected: { edits: [], first: 1, width: ['order', 280], columns: ['order', 'total', 'status'] },
    tolerance: 4,
  },
};
