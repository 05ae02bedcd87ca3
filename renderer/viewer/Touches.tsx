import type { ReactNode } from 'react';
import type { StepRecord } from '../../core/engine/evidence/manifest.ts';
import type { Size } from '../../core/language/element/element.ts';
import { placed } from '../ui/placement.ts';

/** Where a step touched the screen, and the way that it took. */
export function Touches({ step, viewport }: { step: StepRecord; viewport: Size }): ReactNode {
  return step.actuations.map(({ points }, at) => (
    <div key={at}>
      <svg viewBox={`0 0 ${viewport.width} ${viewport.height}`} aria-hidden>
        <polyline points={points.map(({ x, y }) => `${x},${y}`).join(' ')} />
      </svg>
      {points.map(({ x, y }, key) => (
        <div key={key} className="tap-point" style={placed([x, y, 0, 0], viewport)} />
      ))}
    </div>
  ));
}
