import { basicSetup, EditorView } from 'codemirror';

export function mount(root) {
  const view = new EditorView({
    doc: 'alpha beta\ngamma delta\nomega',
    extensions: [basicSetup],
    parent: root,
  });
  return () => {
    const { from, to } = view.state.selection.main;
    return { text: view.state.doc.toString(), selected: view.state.sliceDoc(from, to) };
  };
}

const word = (word, share = 0.5) => ({ css: '.cm-line', word, at: [share, 0.5] });

export const interactions = {
  'type inside a line': {
    async script({ click, type }) {
      await click(word('delta', 0));
      await type('f(x) ');
    },
    expected: { text: 'alpha beta\ngamma f(x) delta\nomega', selected: '' },
  },
  'select by dragging': {
    script: ({ drag }) => drag(word('beta', 0), word('gamma', 1)),
    expected: { text: 'alpha beta\ngamma delta\nomega', selected: 'beta\ngamma' },
  },
  'delete with chords': {
    async script({ click, press }) {
      await click(word('gamma'));
      await press(
        'ControlOrMeta+Shift+K',
        'Home',
        'Shift+ArrowRight',
        'Shift+ArrowRight',
        'Delete',
      );
    },
    expected: { text: 'alpha beta\nega', selected: '' },
  },
};
