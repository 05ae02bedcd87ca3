// An element reduced to what is compared: its own features, and the words that stand near it.
import { isNamingClass } from '../../../../language/element/ranking/css-candidates.ts';
import type { Frame, UiElement } from '../../../../language/element/element.ts';
import { trimmed } from '../../../../language/element/fingerprint.ts';
import type { ElementTree } from '../../../../language/element/tree.ts';

/** How many elements on each side, in document order, can be neighbours. */
const REACH = 30;
const NAMING = /^(name|type|href|alt|for|autocomplete|data-.*)$/;

export type Weights = Map<string, number>;

export interface Look {
  element: UiElement;
  /** A nameless element has the label of what wraps it alone. */
  label: string;
  /** The label, the words that it shows, and its tooltip. A release may swap these. */
  names: string[];
  /** What the element itself says, as opposed to its descendants. */
  words: string;
  /** Its test id and HTML id. */
  ids: string[];
  /** `name=email`, and the like. One that only gives the label is left out, or new words would count twice. */
  attributes: string[];
  classes: string[];
  frame: Frame;
  /** Whether it branches off deeper (1) than the element before it, or higher up (-1). */
  step: number;
}

export function plain(text: string | null | undefined): string {
  return (text ?? '').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** The looks of one screen's elements. */
export class Looks {
  readonly tree: ElementTree;
  readonly all: Look[];
  readonly #places = new Map<UiElement, number>();
  readonly #counts = new Map<string, number>();
  readonly #neighbours = new Map<Look, Weights>();
  readonly #ancestry = new Map<Look, Weights>();

  constructor(tree: ElementTree) {
    this.tree = tree;
    this.all = tree.elements.map((element, at, all) => lookOf(element, all[at - 1], tree));
    for (const [at, look] of this.all.entries()) {
      this.#places.set(look.element, at);
      const marks = [look.label, ...look.ids, ...look.attributes, ...look.classes, look.words];
      for (const mark of new Set(marks)) this.#counts.set(mark, this.countOf(mark) + 1);
    }
  }

  of(element: UiElement): Look | undefined {
    return this.all[this.#places.get(element) ?? -1];
  }

  /** In document order. */
  placeOf({ element }: Look): number {
    return this.#places.get(element) ?? -1;
  }

  /** Among those with its tag and its parent, counted from both ends. */
  placeAmongSiblings({ element }: Look): { first: number; last: number; count: number } {
    const siblings = this.tree
      .childrenOf(this.tree.get(element.parent) ?? null)
      .filter(({ attributes }) => attributes.tag === element.attributes.tag);
    const first = siblings.indexOf(element);
    return { first, last: siblings.length - first, count: siblings.length };
  }

  /** How many elements have this label, id, attribute or class. */
  countOf(mark: string): number {
    return this.#counts.get(mark) ?? 0;
  }

  /** The elements that are of this one's kind and have its label. */
  twinsOf({ element: { role, attributes }, label }: Look): Look[] {
    const isOfKind = (other: UiElement): boolean =>
      other.role === role && other.attributes.tag === attributes.tag;
    return this.all.filter((look) => look.label === label && isOfKind(look.element));
  }

  /** The words around it. They weigh more the rarer they are, and the smaller the container that they share. */
  neighboursOf(look: Look): Weights {
    let weights = this.#neighbours.get(look);
    if (weights) return weights;
    weights = new Map();
    const ancestors = new Set(this.tree.ancestorsOf(look.element));
    const around = [...this.#walk(look, -1), ...this.#walk(look, 1)];
    const crowds = new Map(
      [...new Set(around.map(({ shared }) => shared))].map((depth) => [
        depth,
        around.filter(({ shared }) => shared >= depth).length,
      ]),
    );
    for (const { other, shared, apart } of around) {
      const { words } = other;
      if (!words || (ancestors.has(other.element) && !other.element.text)) continue;
      const weight = 1 / Math.sqrt((crowds.get(shared) ?? 1) * apart * this.countOf(words));
      weights.set(words, Math.max(weight, weights.get(words) ?? 0));
    }
    this.#neighbours.set(look, weights);
    return weights;
  }

  /** The kinds and ids of its containers, the nearest weighing most. */
  ancestryOf(look: Look): Weights {
    let weights = this.#ancestry.get(look);
    if (weights) return weights;
    weights = new Map();
    for (const [level, above] of this.tree.ancestorsOf(look.element).entries()) {
      const { ids = [], classes = [] } = this.of(above) ?? {};
      for (const mark of [above.role ?? above.attributes.tag ?? '', ...ids, ...classes.slice(0, 2)])
        if (!weights.has(mark)) weights.set(mark, 1 / Math.sqrt(level + 1));
    }
    this.#ancestry.set(look, weights);
    return weights;
  }

  #walk(look: Look, step: 1 | -1): { other: Look; shared: number; apart: number }[] {
    const start = this.#places.get(look.element) ?? 0;
    const found = [];
    let shared = Infinity;
    for (
      let apart = 1, other;
      apart <= REACH && (other = this.all[start + apart * step]);
      apart++
    ) {
      // A branch depth tells what an element shares with the one before it.
      const { element } = step === 1 ? other : (this.all[start - apart + 1] ?? other);
      shared = Math.min(shared, element.branchDepth ?? this.tree.ancestorsOf(element).length);
      found.push({ other, shared, apart });
    }
    return found;
  }
}

function lookOf(element: UiElement, previous: UiElement | undefined, tree: ElementTree): Look {
  const { identifier, attributes, text, frame, label: own } = trimmed(element);
  const parent = tree.get(element.parent);
  const label =
    own || (parent?.control && tree.childrenOf(parent).length === 1 ? trimmed(parent).label : null);
  const isLeaf = tree.childrenOf(element).length === 0;
  const shown = isLeaf ? text : '';
  const ids = [identifier, attributes.id].flatMap((id) => (id ? [`#${id}`] : []));
  return {
    element,
    label: plain(label),
    names: [...new Set([label, shown, attributes.title, attributes.placeholder].map(plain))].filter(
      Boolean,
    ),
    words: plain(isLeaf ? label : text) || (ids[0] ?? ''),
    ids,
    attributes: Object.entries(attributes)
      .filter(
        ([name, value]) =>
          NAMING.test(name) && value !== identifier && plain(value) !== plain(label),
      )
      .flatMap(([name, value]) => markOf(name, plain(value)) ?? []),
    classes: (attributes.class ?? '')
      .split(' ')
      .filter(isNamingClass)
      .map((name) => `.${name}`),
    frame,
    step: Math.sign((element.branchDepth ?? 0) - (previous?.branchDepth ?? 0)),
  };
}

/** Between releases, pages change folder and `data-` attributes change name. */
function markOf(name: string, value: string): string | undefined {
  if (name === 'type')
    return /^(text|button|checkbox|radio)$/.test(value) ? undefined : `type=${value}`;
  const kept = name === 'href' ? value.replace(/^javascript:.*|^.*\/(?=.)/, '') : value;
  return /^#?!?$/.test(kept) ? undefined : `${name.replace(/^data-.*/, 'data')}=${kept}`;
}
