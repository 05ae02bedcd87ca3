import { useSyncExternalStore } from 'react';
import type { CommandId } from '../../core/services/studio/calls/commands.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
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

export function isEnabled(id: CommandId): boolean {
  return HANDLERS[id].enabled?.(useStudio.getState()) ?? true;
}

export function runCommand(id: CommandId): void {
  if (isEnabled(id)) HANDLERS[id].run(useStudio.getState());
}

function subscribe(listener: () => void): () => void {
  const stops = [useStudio, useView, useTyped].map((store) => store.subscribe(listener));
  return () => stops.forEach((stop) => stop());
}

export function useEnabled(id: CommandId): boolean {
  return useSyncExternalStore(subscribe, () => isEnabled(id));
}
