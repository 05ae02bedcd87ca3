import 'bootstrap-icons/font/bootstrap-icons.css';
import { Wunderbaum } from 'wunderbaum';
import '../node_modules/wunderbaum/dist/wunderbaum.css';

const folder = (title, ...files) => ({ title, children: files.map((file) => ({ title: file })) });

export async function mount(root) {
  root.innerHTML = '<div style="height: 300px"></div>';
  const tree = new Wunderbaum({
    element: root.firstElementChild,
    source: [folder('Letters', 'Bank', 'School'), folder('Photos', 'Beach', 'Forest', 'Harbour')],
    edit: { trigger: ['F2'] },
  });
  await tree.ready;
  return () => ({
    active: tree.getActiveNode()?.title ?? null,
    open: tree.findAll((node) => node.expanded).map(({ title }) => title),
  });
}

export const interactions = {
  'walk down with the keys': {
    async script({ click, press, sees }) {
      await click({ css: '.wb-title', text: 'Letters' });
      await press('ArrowDown', 'ArrowRight');
      await sees({ css: '.wb-title', text: 'Forest' });
      await press('ArrowDown', 'ArrowDown');
    },
    expected: { active: 'Forest', open: ['Photos'] },
  },
  'open a folder and rename a file': {
    async script({ click, press, type }) {
      await click('.wb-expander');
      await click({ css: '.wb-title', text: 'School' });
      await press('F2', 'ControlOrMeta+a');
      await type('College');
      await press('Enter');
    },
    expected: { active: 'College', open: ['Letters'] },
  },
};
