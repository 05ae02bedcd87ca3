import { defineCustomElements } from '@revolist/revogrid/loader';

export async function mount(root) {
  await defineCustomElements();
  root.innerHTML = '<revo-grid theme="compact" style="height: 360px"></revo-grid>';
  const grid = root.firstElementChild;
  grid.columns = [
    { prop: 'fruit', name: 'Fruit', size: 200, sortable: true },
    { prop: 'origin', name: 'Origin', size: 200 },
  ];
  grid.source = [
    { fruit: 'Mango', origin: 'India' },
    { fruit: 'Apple', origin: 'Poland' },
    { fruit: 'Plum', origin: 'Serbia' },
  ];
  let rows = grid.source;
  const read = async () => (rows = await grid.getVisibleSource());
  grid.addEventListener('aftersortingapply', read);
  grid.addEventListener('afteredit', read);
  return () => rows.map(({ fruit, origin }) => `${fruit} ${origin}`);
}

export const interactions = {
  'sort downwards': {
    async script({ click, sees }) {
      const header = { css: '.rgHeaderCell', word: 'Fruit' };
      await click(header);
      await sees({ css: '.rgCell[data-rgrow="0"]', text: 'Apple' });
      await click(header);
      await sees({ css: '.rgCell[data-rgrow="0"]', text: 'Plum' });
    },
    expected: ['Plum Serbia', 'Mango India', 'Apple Poland'],
  },
  'rewrite a cell': {
    async script({ click, sees, type, press }) {
      await click({ css: '.rgCell', text: 'Poland' }, { count: 2 });
      await sees('revogr-edit input');
      await press('ControlOrMeta+a');
      await type('Chile');
      await press('Enter');
    },
    expected: ['Mango India', 'Apple Chile', 'Plum Serbia'],
  },
};
