import type { ReactNode } from 'react';

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function RecorderMark(): ReactNode {
  return (
    <li className="row recorder-mark" ref={reveal}>
      The next step goes here
    </li>
  );
}
