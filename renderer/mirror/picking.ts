// The pointer and the keys while they choose an element. Nothing here reaches the app.
import type { KeyboardEvent } from 'react';
import { create } from 'zustand';
import { describeElement } from '../../core/language/element/describe.ts';
import type { Point, UiElement } from '../../core/language/element/element.ts';
import type { Offer } from '../../core/features/record/studio/inspection.ts';
import { api } from '../host/host.ts';
import { pointerMoved } from '../inspector/refresh.ts';
import { hover, select, setMode, useInspector } from '../inspector/store.ts';
import { relativeOf } from '../inspector/tree-rows.ts';
import { act } from '../state/calls.ts';
import { oneAtATime } from '../state/one-at-a-time.ts';
import { useView } from '../state/view.ts';
import { retarget } from '../steps/actions.ts';

export interface ElementMenu {
  element: UiElement;
  offers: Offer[];
  /** Only a menu of assertions has these. */
  pageOffers?: Offer[];
}

export const useElementMenu = create<{ menu: ElementMenu | null }>(() => ({ menu: null }));

let pointer: Point | null = null;
let topmost: UiElement | undefined;

const look = oneAtATime(async () => {
  if (!pointer) return;
  // A page between two documents has nothing to point at.
  const [found] = await api.inspector.pick({ point: pointer, most: 1 }).catch(() => []);
  if (!pointer) return;
  const { hovered, outlinesHovered } = useInspector.getState();
  const keepsChoice = hovered && outlinesHovered && found?.ref === topmost?.ref;
  topmost = found;
  if (!keepsChoice) hover(found ?? null);
});

export function pointAt(point: Point | null): void {
  pointer = point;
  if (!point) return;
  pointerMoved();
  void look();
}

function moveTo(element: UiElement | undefined): void {
  if (!element) return;
  hover(element);
  select(element);
}

async function moveBelow(): Promise<void> {
  const stack = pointer ? await api.inspector.pick({ point: pointer }) : [];
  const { hovered, selected } = useInspector.getState();
  const at = stack.findIndex(({ ref }) => ref === (hovered ?? selected)?.ref);
  moveTo(stack[(at + 1) % stack.length]);
}

async function choose(element: UiElement, wantsMenu: boolean): Promise<void> {
  const { mode } = useInspector.getState();
  select(element);
  if (mode !== 'assert' && mode !== 'repick' && !wantsMenu) return;
  const details = await api.inspector.details({ ref: element.ref });
  if (!details)
    throw new Error(
      `${describeElement(element)} has left the screen. Freeze the screen to hold it.`,
    );

  if (mode === 'repick') {
    const [best] = details.selectors;
    const { selectedPlace } = useView.getState();
    if (!best) throw new Error(`No selector finds ${describeElement(element)} alone.`);
    if (selectedPlace) retarget(selectedPlace, best.selector);
    setMode('interact');
  } else if (wantsMenu) {
    useElementMenu.setState({ menu: { element, offers: details.offers } });
  } else {
    const offers = details.offers.filter(({ group }) => group === 'assert');
    useElementMenu.setState({
      menu: { element, offers, pageOffers: await api.inspector.pageOffers() },
    });
  }
}

export function pickAt(point: Point, wantsMenu: boolean): void {
  pointer = point;
  act(async () => {
    await look();
    const { hovered } = useInspector.getState();
    const element = hovered ?? topmost;
    if (element) await choose(element, wantsMenu);
  });
}

export function onPickingKey(event: KeyboardEvent): void {
  const { tree, hovered, selected, mode } = useInspector.getState();
  const current = hovered ?? selected;
  if (event.key === 'Tab') return;
  event.preventDefault();
  if (event.key === 'Enter' && current) return act(() => choose(current, mode === 'pick'));
  if (event.key === ' ') act(moveBelow);
  else if (event.key.startsWith('Arrow') && tree)
    moveTo(current ? relativeOf(tree, current, event.key) : tree.elements[0]);
}
