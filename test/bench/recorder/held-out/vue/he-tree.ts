import { Draggable, OpenIcon } from '@he-tree/vue';
import '@he-tree/vue/style/default.css';
import '@he-tree/vue/style/material-design.css';
import { createApp, h, ref } from 'vue';

const outline = (nodes) =>
  nodes
    .map(({ text, children }) => (children?.length ? `${text}(${outline(children)})` : text))
    .join(' ');

export function mount(root) {
  const tree = ref();
  const nodes = ref([
    { text: 'Work', children: [{ text: 'Plans' }, { text: 'Budget' }] },
    { text: 'Home', children: [{ text: 'Recipes' }, { text: 'Garden' }] },
  ]);
  const row = ({ node, stat }) => [
    stat.children.length > 0 &&
      h(OpenIcon, { open: stat.open, class: 'mtl-mr', onClick: () => (stat.open = !stat.open) }),
    h('input', {
      type: 'checkbox',
      class: 'mtl-checkbox mtl-mr',
      checked: stat.checked,
      onChange: ({ target }) => (stat.checked = target.checked),
    }),
    h('span', { class: 'mtl-ml' }, node.text),
  ];
  createApp(() =>
    h(
      Draggable,
      {
        ref: tree,
        class: 'mtl-tree',
        treeLine: true,
        modelValue: nodes.value,
        'onUpdate:modelValue': (value) => (nodes.value = value),
      },
      { default: row },
    ),
  ).mount(root);
  const names = (test) => tree.value.statsFlat.filter(test).map(({ data }) => data.text);
  return () => ({
    outline: outline(nodes.value),
    checked: names(({ checked }) => checked === true),
    closed: names(({ open }) => !open),
  });
}

export const interactions = {
  'fold a branch and tick a leaf': {
    async script({ click }) {
      await click('.he-tree__open-icon');
      await click({ css: '.mtl-checkbox', nth: 3 });
    },
    expected: {
      outline: 'Work(Plans Budget) Home(Recipes Garden)',
      checked: ['Garden'],
      closed: ['Work'],
    },
  },
  'drag a leaf to another branch': {
    script: ({ drag }) =>
      drag({ css: '.mtl-ml', text: 'Garden' }, { css: '.mtl-ml', text: 'Budget', by: [-6, -8] }),
    expected: { outline: 'Work(Plans Garden Budget) Home(Recipes)', checked: [], closed: [] },
  },
};
