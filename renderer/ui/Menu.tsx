import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

interface MenuProps extends DropdownMenu.DropdownMenuProps {
  trigger: ReactNode;
  align?: 'start' | 'end';
  /** Takes the focus when the menu closes, in place of the trigger. */
  returnFocus?: () => void;
}

export function Menu(props: MenuProps): ReactNode {
  const { trigger, align = 'start', returnFocus, children, ...root } = props;
  const onClosed = (event: Event): void => {
    const chosenItemTookFocus = document.activeElement !== document.body;
    if (chosenItemTookFocus || returnFocus) event.preventDefault();
    if (!chosenItemTookFocus) returnFocus?.();
  };
  return (
    <DropdownMenu.Root modal={false} {...root}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={onClosed}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps extends DropdownMenu.DropdownMenuItemProps {
  hint?: string;
  current?: boolean;
}

export function MenuItem({ hint, current, children, ...item }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item
      className="row menu-item"
      aria-current={current}
      // The release of the press that opened the menu must choose nothing, whatever has come under it.
      onPointerUp={(event) => event.preventDefault()}
      {...item}
    >
      <span className="clip">{children}</span>
      {hint && <small aria-hidden>{hint}</small>}
      {current && <Check />}
    </DropdownMenu.Item>
  );
}

export function MenuGroup({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Group className="menu-group" aria-label={title}>
      {title && <DropdownMenu.Label className="menu-title clip">{title}</DropdownMenu.Label>}
      {children}
    </DropdownMenu.Group>
  );
}
