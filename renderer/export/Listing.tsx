import type { ReactNode } from 'react';

export function Listing({ file, text }: { file: string; text: string }): ReactNode {
  return (
    <figure className="listing">
      <figcaption className="mono clip">{file}</figcaption>
      <pre className="code-block" tabIndex={0}>
        {text}
      </pre>
    </figure>
  );
}
