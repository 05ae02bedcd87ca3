import { NDropdown, NTree } from 'naive-ui';
import { createApp, h, reactive } from 'vue';

export function mount(root) {
  const state = reactive({});
  const menu = reactive({ show: false });
  const node = (label, ...children) => ({
    label,
    key: label,
    ...(children.length && { children }),
  });
  const data = [
    node('Design', node('Logos'), node('Mockups')),
    node('Finance', node('Invoices', node('January'), node('February')), node('Payroll')),
    node('Legal'),
    node('Support'),
  ];
  const nodeProps = ({ option }) => ({
    onContextmenu(event) {
      event.preventDefault();
      Object.assign(menu, { show: true, x: event.clientX, y: event.clientY, key: option.key });
    },
  });
  const render = () => [
    h(NTree, {
      data,
      nodeProps,
      blockLine: true,
      checkable: true,
      cascade: true,
      checkStrategy: 'child',
      draggable: true,
      onUpdateCheckedKeys: (keys) => (state.checked = [...keys].sort()),
      onDrop: ({ dragNode, dropPosition, node }) =>
        (state.drop = [dragNode.key, dropPosition, node.key]),
    }),
    h(NDropdown, {
      trigger: 'manual',
      placement: 'bottom-start',
      show: menu.show,
      x: menu.x,
      y: menu.y,
      options: [node('Share'), node('Archive')],
      onClickoutside: () => (menu.show = false),
      onSelect(action) {
        state.action = [action, menu.key];
        menu.show = false;
      },
    }),
  ];
  createApp({ render }).mount(root);
  return () => state;
}

const arrow = (nth) => ({ css: '.n-tree-node-switcher', nth });
const box = (nth) => ({ css: '.n-checkbox', nth });

export const interactions = {
  'check a branch but for one leaf': {
    async script({ click, sees }) {
      await click(arrow(1));
      await sees({ text: 'Payroll' });
      await click(arrow(2));
      await sees({ text: 'February' });
      await click(box(1));
      await click(box(3));
    },
    expected: { checked: ['February', 'Payroll'] },
  },
  'drag a node into another': {
    script: ({ drag }) => drag({ text: 'Support' }, { text: 'Finance' }),
    expected: { drop: ['Support', 'inside', 'Finance'] },
  },
  'use the context menu of a child': {
    async script({ click }) {
      await click(arrow(0));
      await click({ text: 'Mockups' }, { button: 'right' });
      await click({ text: 'Archive' });
    },
    expected: { action: ['Archive', 'Mockups'] },
  },
};
