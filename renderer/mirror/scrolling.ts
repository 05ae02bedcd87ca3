// At 100% the picture may be larger than its pane, and then both it and the app can scroll.

/** Scrolls the picture, if need be, to something that is drawn on it. */
export function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

/** The wheel is the app's alone, and with Alt the picture's alone. Returns how to stop. */
export function routeWheel(canvas: HTMLCanvasElement, isFullSize: boolean): () => void {
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    if (!isFullSize || !event.altKey) return;
    event.stopPropagation();
    const { deltaX, deltaY, shiftKey } = event;
    // Some systems turn the wheel sideways for Shift, and some leave that to the page.
    const by = shiftKey ? { left: deltaX + deltaY } : { left: deltaX, top: deltaY };
    canvas.closest('.screen-scroller')?.scrollBy(by);
  };
  // React's own listener is passive, so it cannot keep the pane from scrolling too.
  canvas.addEventListener('wheel', onWheel, { passive: false });
  return () => canvas.removeEventListener('wheel', onWheel);
}
