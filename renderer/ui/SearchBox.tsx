import { type LucideIcon, Search } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  placeholder?: string;
  icon?: LucideIcon;
  value: string;
  onChange: (value: string) => void;
  /** What was found, in brief. */
  children?: ReactNode;
}

export function SearchBox(props: Props): ReactNode {
  const { label, placeholder = label, icon: Icon = Search, value, onChange, children } = props;
  return (
    <div className="row search-box">
      <Icon />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      {children}
    </div>
  );
}
