import Aura from '@primeuix/themes/aura';
import Column from 'primevue/column';
import PrimeVue from 'primevue/config';
import DataTable from 'primevue/datatable';
import { createApp, h, ref } from 'vue';

export function mount(root) {
  const orders = Array.from({ length: 14 }, (_, index) => ({
    code: `A-${101 + index}`,
    city: ['Oslo', 'Lima', 'Cairo'][index % 3],
    total: 10 * (((index * 5) % 14) + 1),
  }));
  const selection = ref([]);
  let moved = null;
  const columns = () => [
    h(Column, { selectionMode: 'multiple', reorderableColumn: false }),
    ...['Code', 'City', 'Total'].map((header) =>
      h(Column, { key: header, header, field: header.toLowerCase(), sortable: true }),
    ),
  ];
  const render = () =>
    h(
      DataTable,
      {
        value: orders,
        dataKey: 'code',
        paginator: true,
        rows: 5,
        reorderableColumns: true,
        selection: selection.value,
        'onUpdate:selection': (rows) => (selection.value = rows),
        onColumnReorder: ({ dragIndex, dropIndex }) => (moved = [dragIndex, dropIndex]),
      },
      columns,
    );
  createApp({ render })
    .use(PrimeVue, { theme: { preset: Aura } })
    .mount(root);
  return () => ({ selected: selection.value.map(({ total }) => total), moved });
}

export const interactions = {
  'sort, turn the page and tick rows': {
    async script({ click }) {
      await click({ text: 'Total' });
      await click({ css: '.p-paginator-page', text: '2' });
      await click({ css: 'tbody .p-checkbox', nth: 1 });
      await click({ css: 'tbody .p-checkbox', nth: 3 });
    },
    expected: { selected: [70, 90], moved: null },
  },
  'move a column': {
    script: ({ drag }) =>
      drag({ css: 'th', text: 'Total' }, { css: 'th', text: 'Code', at: [0.2, 0.5] }),
    expected: { selected: [], moved: [3, 1] },
  },
};
