// Under sent input, Firefox begins an HTML5 drag and never drops. So the page gets the rest from here.

/** It runs in each document, before the page's scripts. */
export function carryDrags(): void {
  let drag: { source: Element; data: DataTransfer; over?: Element; isTaken?: boolean } | undefined;
  let hasDropped = false;
  const early = { capture: true };

  /** Whether the page has cancelled it. */
  const send = (type: string, to: Element, from: MouseEvent, other?: Element): boolean => {
    const { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey } = from;
    const place = { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey };
    const kind = { bubbles: true, cancelable: true, composed: true, view: window };
    const init = { ...place, ...kind, dataTransfer: drag?.data, relatedTarget: other };
    return !to.dispatchEvent(new DragEvent(type, init));
  };
  const under = ({ clientX, clientY }: MouseEvent): Element | undefined => {
    let [outer, node] = [
      undefined as Element | undefined,
      document.elementFromPoint(clientX, clientY),
    ];
    while (node && node !== outer)
      [outer, node] = [node, node.shadowRoot?.elementFromPoint(clientX, clientY) ?? null];
    return outer;
  };

  const begin = (event: DragEvent): void => {
    const source = event.composedPath().find((node) => node instanceof Element);
    if (!event.isTrusted || !source) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const data = new DataTransfer();
    for (const type of event.dataTransfer?.types.filter((one) => one.startsWith('text/')) ?? [])
      data.setData(type, event.dataTransfer?.getData(type) ?? '');
    drag = { source, data };
    if (send('dragstart', source, event)) drag = undefined;
    else source.dispatchEvent(new PointerEvent('pointercancel', { bubbles: true, composed: true }));
  };
  const move = (event: MouseEvent): void => {
    const [now, earlier] = [under(event), drag?.over];
    if (!drag || !now) return;
    send('drag', drag.source, event);
    if (now !== earlier) send('dragenter', now, event, earlier);
    if (earlier && now !== earlier) send('dragleave', earlier, event, now);
    [drag.over, drag.isTaken] = [now, send('dragover', now, event)];
  };
  const end = (event: MouseEvent): void => {
    if (!drag) return;
    const { source, data, over, isTaken } = drag;
    if (!isTaken) data.dropEffect = 'none';
    else if (data.dropEffect === 'none') data.dropEffect = 'move';
    if (over) send(isTaken ? 'drop' : 'dragleave', over, event);
    send('dragend', source, event);
    [drag, hasDropped] = [undefined, true];
  };

  addEventListener('dragstart', begin, early);
  addEventListener('pointerdown', () => (hasDropped = false), early);
  // A page hears nothing of the pointer during a drag.
  for (const type of ['pointermove', 'mousemove', 'pointerup', 'mouseup', 'click'] as const)
    addEventListener(
      type,
      (event) => {
        const isOfDrop = hasDropped && event.detail > 0 && /^(mouseup|click)$/.test(type);
        if (!event.isTrusted || !(drag ?? isOfDrop)) return;
        event.stopImmediatePropagation();
        if (type === 'click') event.preventDefault();
        if (type === 'pointermove') move(event);
        if (type === 'pointerup') end(event);
      },
      early,
    );
}
