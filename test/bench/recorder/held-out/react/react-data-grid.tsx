import { useState } from 'react';
import DataGrid, { SelectColumn, textEditor } from 'react-data-grid';
import 'react-data-grid/lib/styles.css';
import { createRoot } from 'react-dom/client';

const ROWS = Array.from({ length: 200 }, (_, id) => ({
  id,
  order: `Order ${id}`,
  note: `Note ${id}`,
}));

export function mount(root) {
  const columns = [
    SelectColumn,
    { key: 'order', name: 'Order' },
    { key: 'note', name: 'Note', renderEditCell: textEditor },
  ];
  let state;
  function App() {
    const [rows, setRows] = useState(ROWS);
    const [selected, setSelected] = useState(new Set());
    state = {
      edited: rows.filter((row) => row !== ROWS[row.id]).map(({ id, note }) => [id, note]),
      selected: [...selected].sort((a, b) => a - b),
    };
    return (
      <DataGrid
        columns={columns}
        rows={rows}
        rowKeyGetter={({ id }) => id}
        onRowsChange={setRows}
        selectedRows={selected}
        onSelectedRowsChange={setSelected}
      />
    );
  }
  createRoot(root).render(<App />);
  return () => state;
}

const box = (id) => `[aria-rowindex="${id + 2}"] [aria-colindex="1"]`;

export const interactions = {
  'scroll to a far cell and edit it': {
    async script({ wheel, click, type, press }) {
      const cell = { css: '[role=gridcell]', text: 'Note 34' };
      await wheel('[role=grid]', 210, { until: cell });
      await click(cell, { count: 2 });
      await type('Fragile');
      await press('Enter');
    },
    expected: { edited: [[34, 'Fragile']], selected: [] },
  },
  'tick a run of rows with Shift': {
    async script({ click }) {
      await click(box(1));
      await click(box(4), { holding: 'Shift' });
    },
    expected: { edited: [], selected: [1, 2, 3, 4] },
  },
};
