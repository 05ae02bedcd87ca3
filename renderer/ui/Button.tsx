import type { LucideIcon } from 'lucide-react';
import { Children, type ComponentProps, type ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  icon?: LucideIcon;
  /** The tooltip, and the name of a button without text. */
  label?: string;
  keys?: string;
  look?: 'quiet' | 'outlined' | 'primary' | 'danger';
}

export function Button(props: ButtonProps): ReactNode {
  const { icon: Icon, label, keys, look = 'quiet', className = '', children, ...rest } = props;
  const iconOnly = Children.toArray(children).length === 0;
  return (
    <button
      type="button"
      className={`button ${look} ${iconOnly ? 'icon-only' : ''} ${className}`}
      title={label && keys ? `${label} (${keys})` : label}
      aria-label={iconOnly ? label : undefined}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
