import Quill from 'quill';
import 'quill/dist/quill.snow.css';

export function mount(root) {
  root.innerHTML = '<p>Fresh green tea daily</p>';
  const quill = new Quill(root, { theme: 'snow' });
  return () => quill.getContents().ops;
}

const word = (word, share = 0.5) => ({ css: '.ql-editor p', word, at: [share, 0.5] });

export const interactions = {
  'bold a word from the toolbar': {
    async script({ click }) {
      await click(word('green'), { count: 2 });
      await click('.ql-bold');
    },
    expected: [
      { insert: 'Fresh ' },
      { insert: 'green', attributes: { bold: true } },
      { insert: ' tea daily\n' },
    ],
  },
  'type with a chord for italics': {
    async script({ click, press, type }) {
      await click({ css: '.ql-editor p', at: [0.8, 0.5] });
      await type(' and ');
      await press('ControlOrMeta+i');
      await type('hot');
    },
    expected: [
      { insert: 'Fresh green tea daily and ' },
      { insert: 'hot', attributes: { italic: true } },
      { insert: '\n' },
    ],
  },
  'underline a dragged selection': {
    async script({ drag, press }) {
      await drag(word('tea', 0), word('daily', 1));
      await press('ControlOrMeta+u');
    },
    expected: [
      { insert: 'Fresh green ' },
      { insert: 'tea daily', attributes: { underline: true } },
      { insert: '\n' },
    ],
  },
};
