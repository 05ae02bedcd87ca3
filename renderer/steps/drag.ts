import { type ComponentProps, type DragEvent, useState } from 'react';
import { moveStep } from './actions.ts';

// A drop target cannot read a drag's data before the drop, yet must show which side it lands on.
let dragged: number | null = null;

interface StepDrag {
  handle: ComponentProps<'button'>;
  target: ComponentProps<'li'> & { 'data-drop'?: 'before' | 'after' };
}

/** A step that is dropped on another takes its place. */
export function useStepDrag(index: number, enabled: boolean): StepDrag {
  const [side, setSide] = useState<'before' | 'after'>();
  const accept = (event: DragEvent): void => {
    if (dragged === null || dragged === index) return;
    event.preventDefault();
    setSide(dragged > index ? 'before' : 'after');
  };
  return {
    handle: {
      draggable: enabled,
      onDragStart(event) {
        dragged = index;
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
        if (dragged !== null) moveStep(dragged, index);
      },
    },
  };
}
