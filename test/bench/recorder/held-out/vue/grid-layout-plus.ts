import { GridLayout } from 'grid-layout-plus';
import { createApp, h, ref } from 'vue';

export function mount(root) {
  const layout = ref(
    ['Sales', 'Visits', 'Orders'].map((i, at) => ({ i, x: 2 * at, y: 0, w: 2, h: 2 })),
  );
  const tile = ({ item }) =>
    h('div', { class: 'tile', style: 'height: 100%; background: #cde' }, item.i);
  createApp(() =>
    h(
      GridLayout,
      {
        colNum: 6,
        rowHeight: 50,
        layout: layout.value,
        'onUpdate:layout': (value) => (layout.value = value),
      },
      { item: tile },
    ),
  ).mount(root);
  return () =>
    Object.fromEntries(layout.value.map((item) => [item.i, [item.x, item.y, item.w, item.h]]));
}

export const interactions = {
  'move a tile under another': {
    script: ({ drag }) =>
      drag(
        { css: '.tile', text: 'Orders' },
        { css: '.tile', text: 'Orders', by: [0, 180] },
        { css: '.tile', text: 'Sales', by: [0, 180] },
      ),
    expected: { Sales: [0, 0, 2, 2], Visits: [2, 0, 2, 2], Orders: [0, 2, 2, 2] },
  },
  'resize a tile': {
    script: ({ drag }) => drag('.vgl-item__resizer', { css: '.vgl-item__resizer', by: [140, 70] }),
    expected: { Sales: [0, 0, 3, 3], Visits: [2, 3, 2, 2], Orders: [4, 0, 2, 2] },
  },
};
