import { autocompletion } from '@codemirror/autocomplete';
import { yaml } from '@codemirror/lang-yaml';
import { syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter } from '@codemirror/lint';
import { classHighlighter } from '@lezer/highlight';
import { type BasicSetupOptions, EditorView } from '@uiw/react-codemirror';
import { loadScenarios } from '../../core/language/scenario/load.ts';
import { complete } from './completion.ts';

/** Undo belongs to the flow, so that the list and the editor share one history. */
export const SETUP: BasicSetupOptions = {
  history: false,
  historyKeymap: false,
  foldGutter: false,
  autocompletion: false,
  syntaxHighlighting: false,
  drawSelection: false,
  highlightSelectionMatches: false,
  searchKeymap: false,
};

function diagnose({ state }: EditorView): Diagnostic[] {
  const { doc } = state;
  return loadScenarios(doc.toString(), 'flow').problems.map(
    ({ line, column, severity, message }) => {
      const { from: start, to: end } = doc.line(Math.max(1, Math.min(line, doc.lines)));
      const from = Math.min(start + column - 1, end);
      return { from, to: state.wordAt(from)?.to ?? end, severity, message };
    },
  );
}

export const EXTENSIONS = [
  yaml(),
  syntaxHighlighting(classHighlighter),
  linter(diagnose, { delay: 300 }),
  autocompletion({ override: [complete], icons: false }),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({
    'aria-label': 'YAML of the flow',
    'data-pane-entry': '',
    tabindex: '0',
  }),
];
