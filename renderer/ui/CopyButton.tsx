import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { notifyError } from '../state/notices.ts';
import { Button, type ButtonProps } from './Button.tsx';

export function CopyButton({ text, ...rest }: ButtonProps & { text: string }): ReactNode {
  const [copied, setCopied] = useState<string | null>(null);
  return (
    <Button
      icon={copied === text ? Check : Copy}
      onClick={() =>
        void navigator.clipboard.writeText(text).then(() => setCopied(text), notifyError)
      }
      onBlur={() => setCopied(null)}
      {...rest}
    />
  );
}
