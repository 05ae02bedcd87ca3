import type { ReactNode } from 'react';

/** The lines of a unified diff of one file, without its head. */
export function Diff({ text }: { text: string }): ReactNode {
  return (
    <pre className="code-block diff" role="group" aria-label="Diff">
      {text
        .trimEnd()
        .split('\n')
        .slice(3)
        .map((line, at) => {
          const Line = ({ '+': 'ins', '-': 'del' } as const)[line.charAt(0)] ?? 'span';
          return <Line key={at}>{line}</Line>;
        })}
    </pre>
  );
}
