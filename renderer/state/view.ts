import { create } from 'zustand';

export type DialogName =
  | 'palette'
  | 'save'
  | 'rename'
  | 'column'
  | 'component'
  | 'signIn'
  | 'export'
  | 'folder'
  | 'editTarget'
  | 'addTarget';

interface ViewState {
  page: 'flow' | 'runs';
  editor: 'steps' | 'yaml';
  dialog: DialogName | null;
  selectedStep: number | null;
  /** The step that is open as text in the list, or the place of a new one. */
  stepForm: { op: 'replace' | 'insert'; index: number } | null;
  /** A line for the YAML editor to go to. */
  revealLine: number | null;
  runUuid: string | null;
}

/** What this window shows. The back end knows nothing of it. */
export const useView = create<ViewState>(() => ({
  page: 'flow',
  editor: 'steps',
  dialog: null,
  selectedStep: null,
  stepForm: null,
  revealLine: null,
  runUuid: null,
}));

export const openDialog = (dialog: DialogName): void => useView.setState({ dialog });
export const closeDialog = (): void => useView.setState({ dialog: null });
export const showRun = (runUuid: string): void => useView.setState({ page: 'runs', runUuid });

export function showLine(revealLine: number): void {
  useView.setState({ page: 'flow', editor: 'yaml', revealLine });
}
