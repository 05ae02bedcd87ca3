import CodeMirror, { type EditorView, ExternalChange } from '@uiw/react-codemirror';
import { type ReactNode, useEffect, useState } from 'react';
import { isBusy, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { EXTENSIONS, SETUP } from './extensions.ts';
import { noteTyped, useTyped } from './typed.ts';
import './yaml.css';

/** The editor knows only LF, so a file with CRLF gets its own line ends back. */
function onChange(text: string): void {
  const usesCrlf = useStudio.getState().flow?.text.includes('\r\n');
  noteTyped(usesCrlf ? text.replaceAll('\n', '\r\n') : text);
}

function newestText(): string {
  return useTyped.getState().text ?? useStudio.getState().flow?.text ?? '';
}

/** Replaces only what differs, which keeps the cursor and the scroll position. */
function show(editor: EditorView, text: string): void {
  const [shown, wanted] = [editor.state.doc.toString(), editor.state.toText(text).toString()];
  if (shown === wanted) return;
  const shorter = Math.min(shown.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < shorter && shown[head] === wanted[head]) head++;
  while (tail < shorter - head && shown.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  editor.dispatch({
    changes: {
      from: head,
      to: shown.length - tail,
      insert: wanted.slice(head, wanted.length - tail),
    },
    annotations: ExternalChange.of(true),
  });
}

export function YamlEditor(): ReactNode {
  const [firstText] = useState(() => newestText().replaceAll('\r\n', '\n'));
  const [editor, setEditor] = useState<EditorView>();
  const text = useStudio((state) => state.flow?.text);
  const typing = useTyped((typed) => typed.text !== null);
  const busy = useStudio(isBusy);
  const revealLine = useView((view) => view.revealLine);

  useEffect(() => {
    if (editor) show(editor, newestText());
  }, [editor, text, typing]);

  useEffect(() => {
    if (!editor || revealLine === null) return;
    const { doc } = editor.state;
    const line = doc.line(Math.max(1, Math.min(revealLine, doc.lines)));
    editor.dispatch({ selection: { anchor: line.to }, scrollIntoView: true });
    editor.focus();
    useView.setState({ revealLine: null });
  }, [editor, revealLine]);

  return (
    <>
      {busy && <small className="read-only">Read-only while recording or running</small>}
      <CodeMirror
        className="yaml-editor"
        theme="none"
        value={firstText}
        readOnly={busy}
        indentWithTab={false}
        basicSetup={SETUP}
        extensions={EXTENSIONS}
        onChange={onChange}
        onCreateEditor={setEditor}
      />
    </>
  );
}
