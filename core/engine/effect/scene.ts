// A screen as plain statements, which two runs can be compared by.
import { kindOf } from '../../language/element/describe.ts';
import {
  collapseSpace,
  heldText,
  isCheckable,
  isEnabled,
  isSelected,
  type Shape,
  type Snapshot,
  type UiElement,
} from '../../language/element/element.ts';
import { labelIsContent } from '../../language/element/ranking/candidates.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { Session } from '../session/session.ts';
import { steady } from './likeness.ts';

/** What is this small is there only for screen readers, and narrates how the input came. */
const SPECK = 2;

export interface Fact {
  /** For example `"Saved"` or `checkbox "Gift" is selected`. A repeat has its number after it. */
  says: string;
  kind: 'address' | 'text' | 'value' | 'state';
  ref: string;
  isNotice: boolean;
  /** Of a text: the markup of the passage that it is in, by which another run knows the same one. */
  passage?: string;
}

export interface Scene {
  /** In reading order. */
  facts: Map<string, Fact>;
  shapes: Shape[];
  /** Epoch milliseconds. */
  at: number;
}

export function sceneOf(snapshot: Snapshot, { vars, masker }: Session): Scene {
  const tree = new ElementTree(snapshot);
  const facts = new Map<string, Fact>();
  const counts = new Map<string, number>();
  const add = (kind: Fact['kind'], text: string, element?: UiElement): void => {
    const first = steady(text, vars.values());
    const count = (counts.get(first) ?? 0) + 1;
    counts.set(first, count);
    const says = count > 1 ? `${first} ×${count}` : first;
    facts.set(says, {
      says,
      kind,
      ref: element?.ref ?? '',
      isNotice: element?.detail?.isNotice ?? false,
      passage: element && kind === 'text' ? passageOf(tree, element) : undefined,
    });
  };
  const address = URL.parse(snapshot.url ?? '');
  if (address) add('address', `the address ${address.pathname}${address.search}${address.hash}`);
  if (snapshot.title) add('text', `the title "${snapshot.title}"`);
  for (const element of tree.elements) {
    const { detail, unlisted, accepts, frame, role } = element;
    const [, , width, height] = frame;
    const isSpeck =
      (Math.max(width, height) <= SPECK || Math.min(width, height) === 0) &&
      !accepts &&
      role !== 'slider';
    if (unlisted || isSpeck || detail?.isTooltip) continue;
    const name = nameOf(tree, element);
    for (const value of masker.hides(element) ? [] : valuesOf(element))
      add('value', `${name} ${value}`, element);
    for (const state of statesOf(element)) add('state', `${name} ${state}`, element);
    const text = accepts ? '' : textOf(tree, element);
    if (text) add('text', `"${text}"`, element);
    else if (accepts ?? (role && element.label && !element.innerText)) add('text', name, element);
  }
  return { facts, shapes: snapshot.shapes ?? [], at: Date.now() };
}

export function isRepeat(says: string): boolean {
  return / ×\d+$/.test(says);
}

/** What it shows that no element below it does. */
export function textOf(tree: ElementTree, element: UiElement): string {
  const isLeaf = tree.childrenOf(element).every(({ unlisted }) => unlisted);
  return collapseSpace(isLeaf ? (element.innerText ?? element.text) : element.text);
}

function passageOf(tree: ElementTree, element: UiElement): string | undefined {
  const parent = tree.get(element.parent ?? undefined);
  if (parent?.text) return passageOf(tree, parent);
  const { tag, id, class: classes } = element.attributes;
  const name = id ?? classes?.split(' ')[0];
  return name && !element.control ? `${tag} ${name}` : undefined;
}

/** The texts of each passage. */
export function passagesIn({ facts }: Scene): Map<string | undefined, Fact[]> {
  return Map.groupBy(
    facts.values().filter(({ passage }) => passage),
    ({ passage }) => passage,
  );
}

function nameOf(tree: ElementTree, element: UiElement): string {
  const label = collapseSpace(element.label ?? '').slice(0, 60);
  const isContent = labelIsContent(tree, element) && (element.accepts ?? label.length > 40);
  return label && !isContent ? `${kindOf(element)} "${label}"` : kindOf(element);
}

function valuesOf(element: UiElement): string[] {
  const { accepts, detail, editor, role } = element;
  if (isCheckable(element)) return isSelected(element) ? ['is checked'] : [];
  if (editor)
    return detail?.wholeText === undefined ? [] : [`holds ${JSON.stringify(detail.wholeText)}`];
  const held = accepts || role === 'slider' ? heldText(element) : '';
  const { from = 0, to = 0, within = '' } = detail?.selection ?? {};
  return [
    ...(held.trim() ? [`holds ${JSON.stringify(held.replaceAll('\u00a0', ' '))}`] : []),
    ...(detail?.formats ?? []).map((format) => `has ${format.replaceAll('\u00a0', ' ')}`),
    ...(from < to ? [`has ${JSON.stringify(within.slice(from, to))} selected`] : []),
  ];
}

function statesOf(element: UiElement): string[] {
  return [
    ...(isSelected(element) && !isCheckable(element) ? ['is selected'] : []),
    ...(element.control && !isEnabled(element) ? ['is disabled'] : []),
    ...(element.detail?.states ?? []).map((state) => `has ${state}`),
  ];
}
