import { chordKey } from '../../core/language/element/key-events.ts';
import {
  type Command,
  COMMANDS,
  type CommandId,
} from '../../core/services/studio/calls/commands.ts';
import { isMac, isReservedShortcut } from '../host/host.ts';

export type KnownCommand = Command & { id: CommandId };
export const ALL_COMMANDS: readonly KnownCommand[] = COMMANDS;

type KeyEvent = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

export function commandOf(id: CommandId): KnownCommand {
  return ALL_COMMANDS.find((command) => command.id === id)!;
}

export function acceleratorOf(event: KeyEvent): string {
  const [main, other] = isMac ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  const held = [
    main && 'CmdOrCtrl',
    other && 'Other',
    event.altKey && 'Alt',
    event.shiftKey && 'Shift',
  ];
  const key = chordKey(event).replace('Arrow', '').replace('Backspace', 'Delete');
  return [...held.filter(Boolean), key].join('+');
}

const SYMBOLS: Record<string, string> = isMac
  ? { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥', Enter: '↩', Delete: '⌫', Up: '↑', Down: '↓' }
  : { CmdOrCtrl: 'Ctrl', Up: '↑', Down: '↓' };

/** The command's keys as this platform writes them. */
export function keysOf(id: CommandId): string | undefined {
  const { shortcut, stepKeys } = commandOf(id);
  const accelerator = shortcut ?? stepKeys;
  if (!accelerator || isReservedShortcut(accelerator)) return undefined;
  const parts = accelerator.split('+').map((part) => SYMBOLS[part] ?? part);
  return parts.join(isMac ? '' : '+');
}
