import type { ComponentProps, DragEvent, MouseEvent } from 'react';
import type { Point, Size } from '../../core/language/element/element.ts';
import { modifiersOf } from '../../core/language/element/key-events.ts';
import { isMac } from '../host/host.ts';
import { hoverQuietly } from '../inspector/linking.ts';
import { hover, useInspector } from '../inspector/store.ts';
import { devicePlatform } from '../start/target.ts';
import { isFrozen, isRecording, useStudio } from '../state/studio.ts';
import { pointIn } from '../ui/placement.ts';
import { drop, send, useResponse } from './input-queue.ts';
import { pickAt, pointAt, useElementMenu } from './picking.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;

/** The press that the app has seen, and whose release it must see too. */
let held: { button: (typeof BUTTONS)[number]; clicks: number } | undefined;
/** A press that closes a menu or a list does nothing else. */
let dismissing = false;

function picks({ altKey }: MouseEvent): boolean {
  const studio = useStudio.getState();
  if (held) return false;
  return (
    useInspector.getState().mode !== 'interact' ||
    isFrozen(studio) ||
    (altKey && isRecording(studio))
  );
}

function takeFiles(event: DragEvent): void {
  if (event.dataTransfer.types.includes('Files')) event.preventDefault();
}

function isCovered(): boolean {
  return useElementMenu.getState().menu !== null || useResponse.getState().picker !== null;
}

export function pointerHandlers(viewport: Size, takeFocus: () => void): ComponentProps<'canvas'> {
  // As a mouse gives them, and so as a step can say them.
  const pointOf = (event: MouseEvent): Point => {
    const { x, y } = pointIn(event, viewport);
    return { x: Math.round(x), y: Math.round(y) };
  };
  const forward = (phase: 'move' | 'down' | 'up', event: MouseEvent): void =>
    send({
      kind: 'pointer',
      phase,
      point: pointOf(event),
      modifiers: modifiersOf(event, isMac),
      time: event.timeStamp,
      ...held,
    });

  return {
    // Mouse events carry the click count, and pointer events the capture that lets a drag leave the picture.
    onPointerDown(event) {
      dismissing = isCovered();
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onMouseDown(event) {
      event.preventDefault();
      takeFocus();
      const button = BUTTONS[event.button];
      if (dismissing || picks(event) || held || !button) return;
      held = { button, clicks: event.detail };
      forward('down', event);
    },
    onMouseUp(event) {
      if (dismissing) return;
      if (picks(event)) return pickAt(pointOf(event), event.button === 2);
      if (!held || held.button !== BUTTONS[event.button]) return;
      forward('up', event);
      held = undefined;
    },
    onMouseMove(event) {
      if (isCovered()) return;
      if (picks(event)) return pointAt(pointOf(event));
      pointAt(null);
      hoverQuietly(pointOf(event));
      forward('move', event);
    },
    onMouseLeave() {
      pointAt(null);
      hover(null);
    },
    onWheel(event) {
      // A device's units may be far smaller than the window's pixels.
      const scale = devicePlatform(useStudio.getState())
        ? viewport.width / event.currentTarget.clientWidth
        : 1;
      send({
        kind: 'wheel',
        point: pointOf(event),
        by: { x: event.deltaX * scale, y: event.deltaY * scale },
        modifiers: modifiersOf(event, isMac),
      });
    },
    onDragEnter: takeFiles,
    onDragOver: takeFiles,
    onDrop(event) {
      const [point, files] = [pointOf(event), [...event.dataTransfer.files]];
      if (files.length === 0) return;
      event.preventDefault();
      event.stopPropagation();
      drop(point, files);
    },
    onContextMenu: (event) => event.preventDefault(),
  };
}
