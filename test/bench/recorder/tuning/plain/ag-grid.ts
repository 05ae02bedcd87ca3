import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

export function mount(root) {
  ModuleRegistry.registerModules([AllCommunityModule]);
  root.style.height = '400px';
  const edits = [];
  const grid = createGrid(root, {
    rowData: Array.from({ length: 300 }, (_, at) => ({
      item: `Item ${at}`,
      shelf: `Shelf ${at % 7}`,
      price: 1000 + at,
    })),
    columnDefs: [
      { field: 'item', pinned: 'left' },
      { field: 'shelf' },
      { field: 'price', editable: true },
    ],
    rowSelection: {
      mode: 'multiRow',
      enableClickSelection: true,
      checkboxes: false,
      headerCheckbox: false,
    },
    onCellValueChanged: ({ data }) => edits.push([data.item, data.price]),
  });
  return () => ({
    edits,
    selected: grid.getSelectedRows().map(({ item }) => item),
    first: grid.getDisplayedRowAtIndex(0).data.item,
    shelfWidth: grid.getColumn('shelf').getActualWidth(),
  });
}

const cell = (text) => ({ css: '.ag-cell', text });
const untouched = { edits: [], selected: [], first: 'Item 0', shelfWidth: 200 };

export const interactions = {
  'edit a cell': {
    async script({ click, press, type }) {
      await click(cell('1002'), { count: 2 });
      await press('ControlOrMeta+a');
      await type('75');
      await press('Enter');
    },
    expected: { ...untouched, edits: [['Item 2', 75]], selected: ['Item 2'] },
  },
  'sort, and select with Shift': {
    async script({ click }) {
      await click({ text: 'Price' });
      await click({ text: 'Price' });
      await click(cell('Item 298'));
      await click(cell('Item 296'), { holding: 'Shift' });
    },
    expected: { ...untouched, first: 'Item 299', selected: ['Item 298', 'Item 297', 'Item 296'] },
  },
  'wheel to a far row': {
    async script({ click, wheel }) {
      await wheel(cell('1004'), 300, { until: cell('Item 47') });
      await click(cell('Item 47'));
    },
    expected: { ...untouched, selected: ['Item 47'] },
  },
  'resize a column': {
    script({ drag }) {
      const css = '[col-id=shelf] .ag-header-cell-resize';
      return drag(css, { css, by: [90, 0] });
    },
    expected: { ...untouched, shelfWidth: 290 },
    tolerance: 3,
  },
};
