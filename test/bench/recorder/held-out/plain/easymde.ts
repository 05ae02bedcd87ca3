import EasyMDE from 'easymde';
import 'easymde/dist/easymde.min.css';

export function mount(root) {
  root.innerHTML = '<textarea></textarea>';
  const editor = new EasyMDE({
    element: root.firstElementChild,
    initialValue: 'Pack these before Friday',
    // Both would use the network.
    autoDownloadFontAwesome: false,
    spellChecker: false,
  });
  return () => editor.value();
}

export const interactions = {
  'write a list': {
    async script({ click, type, press }) {
      await click('.CodeMirror');
      await press('Enter');
      await click('button.unordered-list');
      await type('tent');
      await press('Enter');
      await type('stove');
    },
    expected: 'Pack these before Friday\n* tent\n* stove',
  },
  'replace a word and make another italic': {
    async script({ click, type, press }) {
      await click({ css: '.CodeMirror-line', word: 'Friday' }, { count: 2 });
      await type('Sunday');
      await click({ css: '.CodeMirror-line', word: 'these' }, { count: 2 });
      await press('ControlOrMeta+i');
    },
    expected: 'Pack *these* before Sunday',
  },
};
