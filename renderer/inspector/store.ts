import { create } from 'zustand';
import type { UiElement } from '../../core/language/element/element.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';
import type { ElementDetails } from '../../core/features/record/studio/inspection.ts';
import type { Fault } from '../../core/services/studio/calls/state.ts';

/** What the pointer does on the mirror. `repick` gives the selected step another target. */
export type Mode = 'interact' | 'pick' | 'assert' | 'repick';

/** The answer to a typed selector. */
interface Found {
  query: string;
  elements: UiElement[];
  fault?: Fault;
}

interface InspectorState {
  mode: Mode;
  /** A stored screen, which is inspected in place of the live one. */
  past: ElementTree | null;
  tree: ElementTree | null;
  treeFault: Fault | null;
  /** Counts the readings of the screen. One that finds it unchanged keeps the tree. */
  readings: number;
  selected: UiElement | null;
  /** Of the selected element: undefined until known, null once it is gone. */
  details: ElementDetails | null | undefined;
  hovered: UiElement | null;
  /** While the app is in use, what is under the pointer lights up the lists but is not outlined. */
  outlinesHovered: boolean;
  /** What the step or the selector under the pointer names. */
  lit: UiElement[];
  query: string;
  found: Found | null;
  marksIds: boolean;
}

export const NOTHING_INSPECTED = {
  tree: null,
  treeFault: null,
  selected: null,
  details: undefined,
  hovered: null,
  lit: [],
  found: null,
} satisfies Partial<InspectorState>;

export const useInspector = create<InspectorState>(() => ({
  ...NOTHING_INSPECTED,
  mode: 'interact',
  past: null,
  readings: 0,
  outlinesHovered: false,
  query: '',
  marksIds: false,
}));

export function setMode(mode: Mode): void {
  useInspector.setState({ mode, hovered: null });
}

export function select(selected: UiElement | null): void {
  const isOther = selected?.ref !== useInspector.getState().selected?.ref;
  useInspector.setState(isOther ? { selected, details: undefined } : { selected });
}

export function hover(hovered: UiElement | null, outlinesHovered = true): void {
  useInspector.setState({ hovered, outlinesHovered });
}

export function inspectPast(past: ElementTree | null): void {
  useInspector.setState({ ...NOTHING_INSPECTED, past, tree: past });
}
