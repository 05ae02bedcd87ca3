import { EditorContent, useEditor } from '@tiptap/react';
import { BubbleMenu } from '@tiptap/react/menus';
import StarterKit from '@tiptap/starter-kit';
import { createRoot } from 'react-dom/client';

const content = '<p>Release notes</p><p>The new export is much faster than before.</p>';

export function mount(root) {
  let html = content;
  function Notes() {
    const editor = useEditor({
      extensions: [StarterKit],
      content,
      onUpdate: ({ editor }) => (html = editor.getHTML()),
    });
    const chain = () => editor.chain().focus();
    return (
      <>
        <button onClick={() => chain().toggleHeading({ level: 2 }).run()}>Heading</button>
        <EditorContent editor={editor} />
        <BubbleMenu editor={editor}>
          <button onClick={() => chain().toggleBold().run()}>Bold</button>
          <button onClick={() => chain().toggleItalic().run()}>Italic</button>
        </BubbleMenu>
      </>
    );
  }
  createRoot(root).render(<Notes />);
  return () => html;
}

const word = (word) => ({ css: '.tiptap', word });

export const interactions = {
  'format a word from the bubble menu': {
    async script({ click }) {
      await click(word('faster'), { count: 2 });
      await click({ css: 'button', text: 'Bold' });
    },
    expected:
      '<p>Release notes</p><p>The new export is much <strong>faster</strong> than before.</p>',
  },
  'type a list with shortcuts': {
    async script({ click, press, type }) {
      await click(word('before'));
      await press('End', 'Enter');
      await type('- Smaller files');
      await press('Enter');
      await type('Fewer **errors**');
    },
    expected: `${content}<ul><li><p>Smaller files</p></li><li><p>Fewer <strong>errors</strong></p></li></ul><p></p>`,
  },
  'make a heading and retype a phrase': {
    async script({ click, drag, type }) {
      await click(word('notes'));
      await click({ css: 'button', text: 'Heading' });
      await drag({ ...word('much'), at: [0, 0.5] }, { ...word('faster'), at: [0.98, 0.5] });
      await type('simpler');
    },
    expected: '<h2>Release notes</h2><p>The new export is simpler than before.</p>',
  },
};
