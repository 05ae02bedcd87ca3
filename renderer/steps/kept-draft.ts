// What the step form holds when the window is reloaded or closed is shown again with its flow.
import type { ScenarioEdit } from '../../core/language/scenario/editing/edit.ts';
import { useStudio } from '../state/studio.ts';
import { type StepFormView, useView } from '../state/view.ts';
import { useDraft } from './draft.ts';

interface Kept {
  form: StepFormView;
  text: string;
  /** The form's place means something only in this very text. */
  flowText: string;
}

export function keepDrafts(editFor: (form: StepFormView, text: string) => ScenarioEdit): void {
  const keyNow = (): string | undefined => {
    const { project, flow } = useStudio.getState();
    return flow
      ? JSON.stringify(['step form', project?.directory, flow.file, flow.scenario])
      : undefined;
  };
  window.addEventListener('beforeunload', () => {
    const [key, { draft }, { flow }] = [keyNow(), useDraft.getState(), useStudio.getState()];
    if (!key || !draft || !flow) return;
    const kept: Kept = { form: draft.form, text: draft.text, flowText: flow.text };
    localStorage.setItem(key, JSON.stringify(kept));
  });

  let shown: string | undefined;
  useStudio.subscribe(({ flow }) => {
    const key = keyNow();
    if (key === shown) return;
    shown = key;
    const stored = key && localStorage.getItem(key);
    if (!stored) return;
    localStorage.removeItem(key);
    const { form, text, flowText } = JSON.parse(stored) as Kept;
    if (flowText !== flow?.text) return;
    // After the other listeners, which close the form of the flow before.
    queueMicrotask(() => {
      useDraft.setState({ draft: { form, text, edit: () => editFor(form, text) } });
      useView.setState({ stepForm: form });
    });
  });
}
