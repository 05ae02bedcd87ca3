import { useSyncExternalStore } from 'react';
import type { CommandId } from '../../core/services/studio/calls/commands.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { selectPlace } from '../steps/actions.ts';
import { afterDraft, hasDraft, useDraft } from '../steps/draft.ts';
import { useTyped } from '../yaml/typed.ts';
import { EDIT_HANDLERS } from './edit-handlers.ts';
import { FILE_HANDLERS } from './file-handlers.ts';
import type { Handler } from './handler.ts';
import { RECORD_HANDLERS } from './record-handlers.ts';
import { RUN_HANDLERS } from './run-handlers.ts';
import { VIEW_HANDLERS } from './view-handlers.ts';

const HANDLERS: Record<CommandId, Handler> = {
  ...FILE_HANDLERS,
  ...EDIT_HANDLERS,
  ...RECORD_HANDLERS,
  ...RUN_HANDLERS,
  ...VIEW_HANDLERS,
};

/** The other commands act on the flow, which must first have what was typed in a step's form. */
const LEAVES_DRAFT = /^(view\.|inspect\.|app\.|target\.|run\.(stop|pause)|flow\.revert)/;

export function isEnabled(id: CommandId): boolean {
  return HANDLERS[id].enabled?.(useStudio.getState()) ?? true;
}

export function runCommand(id: CommandId): void {
  if (!isEnabled(id)) return;
  if (!hasDraft() || LEAVES_DRAFT.test(id)) return HANDLERS[id].run(useStudio.getState());
  const { selectedPlace } = useView.getState();
  afterDraft((shift) => {
    // A click just before may have selected another step meanwhile.
    if (useView.getState().selectedPlace === selectedPlace)
      selectPlace(selectedPlace && shift(selectedPlace));
    if (isEnabled(id)) HANDLERS[id].run(useStudio.getState());
  });
}

function subscribe(listener: () => void): () => void {
  const stops = [useStudio, useView, useTyped, useDraft].map((store) => store.subscribe(listener));
  return () => stops.forEach((stop) => stop());
}

export function useEnabled(id: CommandId): boolean {
  return useSyncExternalStore(subscribe, () => isEnabled(id));
}
