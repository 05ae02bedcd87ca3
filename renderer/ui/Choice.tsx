import { ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: Partial<Record<Value, string>>;
  onChange: (value: Value) => void;
}

/** One of a few, side by side. */
export function Choice<Value extends string>(props: Props<Value>): ReactNode {
  const { label, value, options, onChange } = props;
  return (
    <ToggleGroup.Root
      className="choice"
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => chosen && onChange(chosen as Value)}
    >
      {Object.entries<string | undefined>(options).map(([option, title]) => (
        <ToggleGroup.Item key={option} value={option}>
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
