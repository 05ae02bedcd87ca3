import type { MouseEvent, ReactNode } from 'react';
import type { UiElement } from '../../core/language/element/element.ts';
import { stackAt } from '../../core/language/element/geometry.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';
import { Outlines } from '../mirror/Outlines.tsx';
import { fitted, pointIn } from '../ui/placement.ts';
import { hover, select } from './store.ts';

/** A picture of a stored screen, on which its elements are picked. */
export function StillScreen({
  tree,
  children,
}: {
  tree: ElementTree;
  children: ReactNode;
}): ReactNode {
  const { viewport } = tree.snapshot;
  const under = (event: MouseEvent): UiElement | null =>
    stackAt(tree.elements, pointIn(event, viewport))[0] ?? null;
  return (
    <div
      className="picture"
      style={fitted(viewport)}
      data-picks
      onMouseMove={(event) => hover(under(event))}
      onMouseLeave={() => hover(null)}
      onClick={(event) => select(under(event))}
    >
      {children}
      <Outlines viewport={viewport} />
    </div>
  );
}
