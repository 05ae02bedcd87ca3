import * as monaco from 'monaco-editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';

export function mount(root) {
  const state = {};
  self.MonacoEnvironment = { getWorker: () => new EditorWorker() };
  root.style.height = '300px';
  const editor = monaco.editor.create(root, {
    value: 'alpha beta\ngamma delta',
    language: 'plaintext',
  });
  editor.addCommand(
    monaco.KeyMod.CtrlCmd | monaco.KeyCode.KeyS,
    () => (state.saved = editor.getValue()),
  );
  return () => ({ ...state, text: editor.getValue() });
}

const word = (word) => ({ css: '.view-line', word });

export const interactions = {
  'replace all text': {
    async script({ click, press, type }) {
      await click(word('delta'));
      await press('ControlOrMeta+a');
      await type('sum(1, 2);\nend;');
    },
    expected: { text: 'sum(1, 2);\nend;' },
  },
  'replace a word, and move its line': {
    async script({ click, press, type }) {
      await click(word('beta'), { count: 2 });
      await type('42');
      await press('Alt+ArrowDown');
    },
    expected: { text: 'gamma delta\nalpha 42' },
  },
  'save with a chord': {
    async script({ click, press, type }) {
      await click(word('delta'));
      await press('End');
      await type('!');
      await press('ControlOrMeta+s');
    },
    expected: { text: 'alpha beta\ngamma delta!', saved: 'alpha beta\ngamma delta!' },
  },
};
