export type Frame = [x: number, y: number, width: number, height: number];

export interface Point {
  x: number;
  y: number;
}

export type Axis = 'x' | 'y';

export interface Size {
  width: number;
  height: number;
}

/**
 * How a field takes input: one line of `text`, several `lines`, a standard `value` (date, colour,
 * range), an on/off `toggle`, one `choice` of a group, or a pick from a list of `options`.
 */
export type InputKind = 'text' | 'lines' | 'value' | 'toggle' | 'choice' | 'options';

export interface UiElement {
  /** Names the node while it lives. */
  ref: string;
  parent: string | null;
  identifier: string | null;
  label: string | null;
  value: string | null;
  role: string | null;
  traits: string[];
  frame: Frame;
  /** The node's own text, uncut. */
  text: string;
  attributes: Record<string, string>;
  /** A control, as opposed to content. */
  control: boolean;
  /** The visible text with that of all descendants, where the platform lays it out. */
  innerText?: string;
  accepts?: InputKind;
  /** A code editor, whose `value` is at most a part of its text. */
  editor?: boolean;
  /** Why nobody could use it: it is inert or behind a modal dialog, or it has no size. */
  outOfPlay?: 'inert' | 'sizeless';
  /** What a device's field holds. Its `value` may be a description or a placeholder. */
  entered?: string;
  /** The lines that a canvas may show. They decide on blacking it out, and are never stored. */
  drawn?: string[];
  focused?: boolean;
  /**
   * Depth of the deepest ancestor shared with the element before this one. It lets `near` see
   * wrappers that the snapshot leaves out.
   */
  branchDepth?: number;
  detail?: Detail;
  /** Which of the snapshot's `css` selectors this node fits. */
  fitsCss?: string[];
  /** Not part of the snapshot proper: present because `css` or a pointer reached it. */
  unlisted?: boolean;
}

/** What a page adds to an element for reading a step's effect. */
export interface Detail {
  /** Such as `expanded true` or `valuenow 80`. */
  states?: string[];
  /** The formatted parts of rich text, such as `b "tea"`. */
  formats?: string[];
  /** Of the field with the focus, in characters of `within`. */
  selection?: { from: number; to: number; within: string };
  /** Of a code editor, where that can be read. */
  wholeText?: string;
  /** How far it has come since the last press, for an element that was asked for by its ref. */
  dragged?: Point;
  isNotice?: boolean;
  isTooltip?: boolean;
}

/** A box that is drawn, listed or not. */
export interface Shape {
  name: string;
  measures: number[];
  /** A canvas, coarsely. */
  greys?: number[];
}

export interface Snapshot {
  /** In document order. */
  elements: UiElement[];
  viewport: Size;
  url?: string;
  title?: string;
  /** Devices judge `within` by frames, as their trees do not follow what is drawn. */
  withinByFrame?: boolean;
  /** It holds only what is in or near the viewport of a large page. */
  partial?: boolean;
  /** The iframes whose documents are still loading or gave no answer. */
  unread?: { ref: string; src: string }[];
  shapes?: Shape[];
  /** The CSS selectors that were tried on the live page. */
  css?: string[];
  /** Controls that are in the page but not shown, and so may become a visible one's twin. */
  hidden?: Pick<UiElement, 'identifier' | 'label'>[];
}

export const MAX_ELEMENTS = 50_000;
export const LABEL_LENGTH = 200;

/** Soft hyphens, spaces of no width and marks of direction. Joiners change what is drawn, so they count. */
export const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}]/gu;

/** Equal for texts that differ only in what nobody can see. */
export function asRead(text: string): string {
  return text.replace(INVISIBLE, '').normalize();
}

export function collapseSpace(text: string): string {
  return asRead(text).replace(/\s+/g, ' ').trim();
}

export function isEnabled(element: UiElement): boolean {
  return !element.traits.includes('notEnabled');
}

export function isSelected(element: UiElement): boolean {
  return element.traits.includes('selected');
}

export function takesText(element: UiElement): boolean {
  return element.accepts === 'text' || element.accepts === 'lines';
}

export function heldText({ entered, value }: UiElement): string {
  return entered ?? value ?? '';
}

/** It has structure and styles that its value does not show. */
export function isRichText({ accepts, attributes }: UiElement): boolean {
  return accepts === 'lines' && attributes.tag !== undefined && attributes.tag !== 'textarea';
}

export function isCheckable(element: UiElement): boolean {
  return element.accepts === 'toggle' || element.accepts === 'choice';
}

/** What the element is called. A device's field may be called by its hint alone. */
export function namesOf({ label, entered, attributes }: UiElement): string[] {
  const hints =
    entered === undefined
      ? []
      : [attributes.hint, attributes['content-desc'], attributes.placeholderValue];
  return [label === entered ? null : label, ...hints].filter((name) => typeof name === 'string');
}

/** An element with nothing to match: a stand-in for an ancestor, or the base of a real one. */
export function blankElement(ref: string, parent: string | null): UiElement {
  return {
    ref,
    parent,
    identifier: null,
    label: null,
    value: null,
    role: null,
    traits: [],
    frame: [0, 0, 0, 0],
    text: '',
    attributes: {},
    control: false,
  };
}
