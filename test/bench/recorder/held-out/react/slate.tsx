import { createRoot } from 'react-dom/client';
import { createEditor, Editor } from 'slate';
import { withHistory } from 'slate-history';
import { Editable, Slate, withReact } from 'slate-react';

export function mount(root) {
  const editor = withHistory(withReact(createEditor()));
  const value = [
    { type: 'paragraph', children: [{ text: 'The parcel arrives on Monday morning.' }] },
  ];
  function embolden(event) {
    event.preventDefault();
    Editor.addMark(editor, 'bold', true);
  }
  const renderLeaf = ({ attributes, children, leaf }) => (
    <span {...attributes}>{leaf.bold ? <strong>{children}</strong> : children}</span>
  );
  createRoot(root).render(
    <Slate editor={editor} initialValue={value}>
      <button onMouseDown={embolden}>Bold</button>
      <Editable
        renderLeaf={renderLeaf}
        style={{ minHeight: 120, padding: 12, border: '1px solid' }}
      />
    </Slate>,
  );
  return () =>
    editor.children.map(({ children }) =>
      children.map(({ text, bold }) => (bold ? `*${text}*` : text)).join(''),
    );
}

export const interactions = {
  'make a word bold': {
    async script({ click }) {
      await click({ css: '[data-slate-string]', word: 'Monday' }, { count: 2 });
      await click({ css: 'button', text: 'Bold' });
    },
    expected: ['The parcel arrives on *Monday* morning.'],
  },
  'add a paragraph and mend a typo': {
    async script({ click, type, press }) {
      await click({ css: '[data-slate-node=element]', at: [0.8, 0.5] });
      await press('Enter');
      await type('Ring twcie');
      await press('Backspace', 'Backspace', 'Backspace');
      await type('ice.');
    },
    expected: ['The parcel arrives on Monday morning.', 'Ring twice.'],
  },
};
