import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Prose } from './FaultNote.tsx';

interface Props {
  icon?: LucideIcon;
  title: string;
  hint?: string;
  /** The next action. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: Props): ReactNode {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {hint && (
        <p>
          <Prose text={hint} />
        </p>
      )}
      {children && <div className="row">{children}</div>}
    </div>
  );
}
