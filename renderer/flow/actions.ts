import { api, hasFolderDialog } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { notify } from '../state/notices.ts';
import { openDialog, useView } from '../state/view.ts';
import { afterDraft } from '../steps/draft.ts';

export function openFlow(file: string): void {
  useView.setState({ page: 'flow' });
  afterDraft(() => act(() => api.flow.open({ file })));
}

export async function saveFlow(name?: string): Promise<void> {
  const { file } = await api.flow.save({ name });
  notify('info', { message: `Saved ${file}` });
}

export function openProject(directory: string): void {
  afterDraft(() => act(() => api.project.open({ directory })));
}

export function chooseProject(): void {
  if (!hasFolderDialog) return openDialog('folder');
  act(async () => {
    const directory = await api.project.chooseFolder();
    if (directory) await api.project.open({ directory });
  });
}
