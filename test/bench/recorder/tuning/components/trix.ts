import 'trix';
import 'trix/dist/trix.css';

export function mount(root) {
  root.innerHTML = `<input id="note" type="hidden" value="<div>Read the manual before Friday</div>">
    <trix-editor input="note" aria-label="Note"></trix-editor>`;
  const input = root.querySelector('#note');
  return () => input.value;
}

export const interactions = {
  'link a word': {
    async script({ click, type, press }) {
      await click({ css: 'trix-editor', word: 'manual' }, { count: 2 });
      await click('.trix-button--icon-link');
      await type('https://example.com/manual');
      await press('Enter');
    },
    expected: '<div>Read the <a href="https://example.com/manual">manual</a> before Friday</div>',
  },
  'add a list with a bold item': {
    async script({ click, type, press }) {
      await click({ css: 'trix-editor', at: [0.8, 0.7] });
      await press('Enter');
      await click('.trix-button--icon-bullet-list');
      await type('Setup');
      await press('Enter', 'ControlOrMeta+b');
      await type('Safety');
    },
    expected:
      '<div>Read the manual before Friday</div><ul><li>Setup</li><li><strong>Safety</strong></li></ul>',
  },
};
