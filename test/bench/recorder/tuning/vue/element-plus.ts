import { ElCascader, ElInputNumber, ElSwitch, ElTree } from 'element-plus';
import 'element-plus/dist/index.css';
import { createApp, h, reactive } from 'vue';

export function mount(root) {
  const state = reactive({ city: [], open: false, count: 1 });
  const model = (key) => ({
    modelValue: state[key],
    'onUpdate:modelValue': (value) => (state[key] = value),
  });
  const node = (label, ...children) => ({
    label,
    value: label,
    ...(children.length && { children }),
  });
  const options = [
    node('France', node('Paris'), node('Lyon')),
    node('Japan', node('Kyoto'), node('Osaka')),
  ];
  const data = [node('Inbox'), node('Drafts'), node('Archive')];
  const onNodeDrop = (moved, target, where) => (state.drop = [moved.label, where, target.label]);
  const render = () =>
    [
      h(ElCascader, { ...model('city'), options, props: { expandTrigger: 'hover' } }),
      h(ElSwitch, { ...model('open'), activeText: 'Open' }),
      h(ElInputNumber, model('count')),
      h(ElTree, { data, draggable: true, onNodeDrop }),
    ].map((widget) => h('div', { style: 'margin: 16px 0' }, widget));
  createApp({ render }).mount(root);
  return () => state;
}

const untouched = { city: [], open: false, count: 1 };

export const interactions = {
  'hover through a cascader': {
    async script({ click, hover }) {
      await click('.el-cascader');
      await hover({ text: 'Japan' });
      await click({ text: 'Kyoto' });
    },
    expected: { ...untouched, city: ['Japan', 'Kyoto'] },
  },
  'switch, and step a number': {
    async script({ click }) {
      await click('.el-switch__core');
      await click('.el-input-number__increase');
      await click('.el-input-number__increase');
    },
    expected: { ...untouched, open: true, count: 3 },
  },
  'drag a node into another': {
    script: ({ drag }) => drag({ text: 'Inbox' }, { text: 'Archive' }),
    expected: { ...untouched, drop: ['Inbox', 'inner', 'Archive'] },
  },
};
