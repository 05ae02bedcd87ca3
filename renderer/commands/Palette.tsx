import { Command } from 'cmdk';
import { Dialog } from 'radix-ui';
import { type ReactNode, useRef } from 'react';
import { openFlow } from '../flow/actions.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { closeDialog } from '../state/view.ts';
import { useReturnFocus } from '../ui/return-focus.ts';
import { ALL_COMMANDS, keysOf } from './keys.ts';
import './palette.css';
import { isEnabled, runCommand } from './run-command.ts';

export function Palette(): ReactNode {
  const state = useStudio();
  const returnFocus = useReturnFocus();
  const chosen = useRef<() => void>(null);
  const commands = ALL_COMMANDS.filter(({ id }) => id !== 'view.palette' && isEnabled(id));
  const { project } = state;
  const flows = isBusy(state) || !project ? [] : [...project.flows, ...project.components];

  const choose = (action: () => void) => () => {
    chosen.current = action;
    closeDialog();
  };
  // The choice runs once the focus is back, as it may move the focus on.
  const afterClose = (event: Event): void => {
    returnFocus(event);
    chosen.current?.();
  };

  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          className="dialog palette"
          aria-describedby={undefined}
          onCloseAutoFocus={afterClose}
        >
          <Dialog.Title className="unseen">Command palette</Dialog.Title>
          <Command label="Command or flow" loop>
            <Command.Input placeholder="Type a command or a flow" />
            <Command.List>
              <Command.Empty>Nothing by that name can be done now.</Command.Empty>
              {[...Map.groupBy(commands, ({ menu }) => menu)].map(([menu, members]) => (
                <Command.Group key={menu} heading={menu}>
                  {members.map(({ id, title }) => (
                    <Command.Item key={id} value={title} onSelect={choose(() => runCommand(id))}>
                      {title}
                      {keysOf(id) && <kbd>{keysOf(id)}</kbd>}
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
              {flows.length > 0 && (
                <Command.Group heading="Flows">
                  {flows.map((file) => (
                    <Command.Item key={file} onSelect={choose(() => openFlow(file))}>
                      {file}
                    </Command.Item>
                  ))}
                </Command.Group>
              )}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
