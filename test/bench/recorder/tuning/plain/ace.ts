import ace from 'ace-builds';
import 'ace-builds/src-noconflict/ext-searchbox';
import 'ace-builds/src-noconflict/mode-javascript';

export function mount(root) {
  root.style.height = '300px';
  const editor = ace.edit(root, {
    value: 'const price = 4;\nconst count = 2;\nprint(price * count);',
    useWorker: false,
    mode: 'ace/mode/javascript',
    fontSize: 16,
  });
  return () => editor.getValue();
}

export const interactions = {
  'replace a word, and add a line': {
    async script({ click, type, press }) {
      await click({ css: '.ace_line', word: 'print' }, { count: 2 });
      await type('show');
      await press('End', 'Enter');
      await type('save(count);');
    },
    expected: 'const price = 4;\nconst count = 2;\nshow(price * count);\nsave(count);',
  },
  'find and replace all': {
    async script({ click, type, press }) {
      await click('.ace_scroller');
      await press('ControlOrMeta+f');
      await type('price');
      await click('[action=toggleReplace]');
      await click('.ace_replace_form .ace_search_field');
      await type('cost');
      await click('[action=replaceAll]');
    },
    expected: 'const cost = 4;\nconst count = 2;\nprint(cost * count);',
  },
};
