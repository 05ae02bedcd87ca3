import { create } from 'zustand';
import type { Fault, StudioEvent, StudioState } from '../../core/services/studio/calls/state.ts';
import { runMenuCommand } from '../commands/shortcuts.ts';
import { api, connectionFault } from '../host/host.ts';
import { setMode } from '../inspector/store.ts';
import { addLogEntry, clearLog, flagRequest } from '../logs/store.ts';
import { followAddress } from '../state/address.ts';
import { notify } from '../state/notices.ts';
import { isLive, isRecording, isRunning, useStudio } from '../state/studio.ts';
import { NO_RUN, showRun, STUDIO_PAGES, useView } from '../state/view.ts';
import { selectStep } from '../steps/actions.ts';
import { discardDraft } from '../steps/draft.ts';
import { forgetTyped } from '../yaml/typed.ts';

export const useConnection = create<{ ready: boolean; fault: Fault | null }>(() => ({
  ready: false,
  fault: null,
}));

/** Keeps what the window shows in step with what has happened. */
function follow(now: StudioState, before: StudioState): void {
  const changed = (read: (state: StudioState) => unknown): boolean => read(now) !== read(before);
  if (changed(({ project }) => project?.directory))
    useView.setState({ page: 'flow', ...NO_RUN, seriesId: null });
  if (changed(({ flow }) => `${flow?.scenario} ${flow?.file}`)) {
    discardDraft();
    selectStep(null);
  }
  // Text that was typed for one file must never be sent as another's.
  if (changed(({ flow }) => flow?.file)) forgetTyped();
  if (!now.flow && before.flow) useView.setState({ isMirrorAlone: false });
  if (changed(isRecording) || changed(isRunning) || changed(isLive)) setMode('interact');
  if (now.recording && !before.recording) selectStep(null);
  if (now.playback?.failure && !before.playback?.failure) {
    selectStep(now.playback.failure.index);
    // The reason stands among the steps.
    useView.setState({ isMirrorAlone: false });
  }
  if (now.startRun && changed(({ startRun }) => startRun)) showRun(now.startRun);
}

/** After the first state, so that after a reload the address wins over what that state would show. */
function begin(): void {
  followAddress(STUDIO_PAGES);
  useView.subscribe((now, before) => {
    if (now.page !== before.page && useStudio.getState().dump) void api.dump.close();
  });
  useConnection.setState({ ready: true });
}

function handle(event: StudioEvent): void {
  switch (event.type) {
    case 'state':
      useStudio.setState(event.state);
      return useConnection.getState().ready ? undefined : begin();
    case 'log':
      return addLogEntry(event.entry);
    case 'breaches':
      return flagRequest(event.request, event.breaches);
    case 'logCleared':
      return clearLog();
    case 'notice':
      return notify(event.tone, event.fault);
    case 'command':
      return runMenuCommand(event.id, event.isByKey);
  }
}

export async function followEvents(): Promise<void> {
  useStudio.subscribe(follow);
  try {
    for await (const event of await api.events()) handle(event);
  } catch (error) {
    console.error(error);
  }
  useConnection.setState(({ ready }) => ({ fault: connectionFault(ready) }));
}
