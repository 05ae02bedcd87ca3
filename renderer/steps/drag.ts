import { type ComponentProps, type DragEvent, useState } from 'react';
import type { Place } from '../../core/language/scenario/editing/places.ts';
import { moveStep } from './actions.ts';
import { isSameList } from './places.ts';

// A drop target cannot read a drag's data before the drop, yet must show which side it lands on.
let dragged: Place | null = null;

interface StepDrag {
  handle: ComponentProps<'button'>;
  target: ComponentProps<'li'> & { 'data-drop'?: 'before' | 'after' };
}

/** A step that is dropped on another of its list takes its place. */
export function useStepDrag({ list, index }: Place, enabled: boolean): StepDrag {
  const [side, setSide] = useState<'before' | 'after'>();
  const accept = (event: DragEvent): void => {
    if (!dragged || !isSameList(dragged.list, list) || dragged.index === index) return;
    event.preventDefault();
    setSide(dragged.index > index ? 'before' : 'after');
  };
  return {
    handle: {
      draggable: enabled,
      onDragStart(event) {
        dragged = { list, index };
        event.dataTransfer.effectAllowed = 'move';
        event.dataTransfer.setData('application/x-reins-step', String(index));
      },
      onDragEnd: () => void (dragged = null),
    },
    target: {
      'data-drop': side,
      onDragEnter: accept,
      onDragOver: accept,
      onDragLeave: () => setSide(undefined),
      onDrop(event) {
        event.preventDefault();
        setSide(undefined);
        if (dragged && isSameList(dragged.list, list)) moveStep(dragged, index);
      },
    },
  };
}
