import type { ReactNode } from 'react';
import type { CommandId } from '../../core/services/studio/calls/commands.ts';
import { isTeam } from '../host/host.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { commandOf, keysOf } from './keys.ts';
import { runCommand, useEnabled } from './run-command.ts';

interface Props extends ButtonProps {
  command: CommandId;
  /** Its text is the command's title. */
  titled?: boolean;
  showKeys?: boolean;
}

export function CommandButton(props: Props): ReactNode {
  const { command, titled, showKeys, children, ...rest } = props;
  const [keys, isEnabled] = [keysOf(command), useEnabled(command)];
  // Commands act on a project on this machine.
  if (isTeam) return null;
  return (
    <Button
      label={commandOf(command).title.replace('…', '')}
      keys={keys}
      disabled={!isEnabled}
      onClick={() => runCommand(command)}
      {...rest}
    >
      {titled ? commandOf(command).title : children}
      {showKeys && keys && <kbd aria-hidden>{keys}</kbd>}
    </Button>
  );
}

export function CommandItem({ command }: { command: CommandId }): ReactNode {
  return (
    <MenuItem
      disabled={!useEnabled(command)}
      hint={keysOf(command)}
      onSelect={() => runCommand(command)}
    >
      {commandOf(command).title}
    </MenuItem>
  );
}

export function CommandGroup({ commands }: { commands: CommandId[] }): ReactNode {
  return (
    <MenuGroup>
      {commands.map((id) => (
        <CommandItem key={id} command={id} />
      ))}
    </MenuGroup>
  );
}
