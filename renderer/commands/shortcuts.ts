import { setMode, useInspector } from '../inspector/store.ts';
import { acceleratorOf, ALL_COMMANDS, type KnownCommand } from './keys.ts';
import { runCommand } from './run-command.ts';

const focusIsIn = (selector: string): boolean => !!document.activeElement?.closest(selector);
const inOverlay = (): boolean => focusIsIn('dialog, [role=dialog], [role=menu]');
const inTextField = (): boolean => focusIsIn('input, textarea');

let lastPressed = '';

function yields({ yieldsTo }: KnownCommand): boolean {
  if (yieldsTo === 'text') return inTextField();
  return yieldsTo === 'app' && focusIsIn('[data-app-keys]');
}

function commandFor(event: KeyboardEvent): KnownCommand | undefined {
  const pressed = acceleratorOf(event);
  const onStepRow = focusIsIn('[data-step-keys]');
  return ALL_COMMANDS.find(
    (command) =>
      (command.shortcut === pressed && !yields(command)) ||
      (command.stepKeys === pressed && onStepRow),
  );
}

export function listenForShortcuts(): void {
  const onKey = (event: KeyboardEvent): void => {
    lastPressed = acceleratorOf(event);
    if (inOverlay() || event.isComposing) return;
    const command = commandFor(event);
    const leavesMode = event.key === 'Escape' && useInspector.getState().mode !== 'interact';
    if (!command && !leavesMode) return;
    event.preventDefault();
    event.stopPropagation();
    if (command) runCommand(command.id);
    else setMode('interact');
  };
  window.addEventListener('keydown', onKey, { capture: true });
}

/** On macOS, a shortcut that was left to a dialog, a field or the app comes back through the menu. */
export function runMenuCommand(id: string, isByKey: boolean): void {
  const command = ALL_COMMANDS.find((known) => known.id === id);
  if (!command) return;
  if (command.yieldsTo === 'text' && inTextField() && !focusIsIn('[data-app-keys]'))
    document.execCommand(id.slice('edit.'.length));
  else if (!isByKey || command.shortcut !== lastPressed) runCommand(command.id);
}
