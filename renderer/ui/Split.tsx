import type { ReactNode } from 'react';
import { Group, Separator, useDefaultLayout } from 'react-resizable-panels';

interface Props {
  /** The sizes are remembered under this name. */
  id: string;
  orientation?: 'horizontal' | 'vertical';
  disabled?: boolean;
  children: ReactNode;
}

/** A report in a CI server's sandbox is refused the storage. */
function sizeStorage(): Pick<Storage, 'getItem' | 'setItem'> {
  try {
    return localStorage;
  } catch {
    return { getItem: () => null, setItem: () => undefined };
  }
}
const storage = sizeStorage();

export function Split({ id, orientation, disabled, children }: Props): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id,
    storage,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      id={id}
      orientation={orientation}
      disabled={disabled}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {children}
    </Group>
  );
}

export function Divider({ label }: { label: string }): ReactNode {
  return <Separator className="divider" aria-label={`Resize ${label}`} />;
}
