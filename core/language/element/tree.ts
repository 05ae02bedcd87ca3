import { collapseSpace, type Snapshot, type UiElement } from './element.ts';

/** A snapshot with its relations indexed. */
export class ElementTree {
  readonly snapshot: Snapshot;
  readonly elements: UiElement[];
  readonly #byRef = new Map<string, UiElement>();
  readonly #children = new Map<string | null, UiElement[]>();
  readonly #visibleText = new Map<UiElement, string>();

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.elements = snapshot.elements;
    for (const element of snapshot.elements) {
      this.#byRef.set(element.ref, element);
      const siblings = this.#children.get(element.parent);
      if (siblings) siblings.push(element);
      else this.#children.set(element.parent, [element]);
    }
  }

  get(ref: string | null | undefined): UiElement | undefined {
    return ref ? this.#byRef.get(ref) : undefined;
  }

  /** With null, the roots. */
  childrenOf(element: UiElement | null): UiElement[] {
    return this.#children.get(element?.ref ?? null) ?? [];
  }

  descendantsOf(element: UiElement): UiElement[] {
    return this.childrenOf(element).flatMap((child) => [child, ...this.descendantsOf(child)]);
  }

  /** Nearest first. */
  ancestorsOf(element: UiElement): UiElement[] {
    const ancestors: UiElement[] = [];
    for (let above = this.get(element.parent); above; above = this.get(above.parent)) {
      ancestors.push(above);
    }
    return ancestors;
  }

  /** The text of the element and its descendants, with white space collapsed. */
  visibleText(element: UiElement): string {
    let text = this.#visibleText.get(element);
    if (text === undefined) {
      const below = (): string[] =>
        this.childrenOf(element).map((child) => this.visibleText(child));
      text = collapseSpace(element.innerText ?? [element.text, ...below()].join(' '));
      this.#visibleText.set(element, text);
    }
    return text;
  }

  /** For each element, the depth of the deepest ancestor that it shares with another of `anchors`. */
  closenessTo(anchors: UiElement[]): Map<UiElement, number> {
    const isAnchor = new Set(anchors);
    const closeness = new Map<UiElement, number>();
    // What two elements share is the shallowest branch between them, so one sweep each way does it.
    let shared = -1;
    for (const element of this.elements) {
      shared = Math.min(shared, this.#branchDepth(element));
      closeness.set(element, shared);
      if (isAnchor.has(element)) shared = Infinity;
    }
    shared = -1;
    for (const element of this.elements.toReversed()) {
      closeness.set(element, Math.max(shared, closeness.get(element) ?? -1));
      shared = Math.min(isAnchor.has(element) ? Infinity : shared, this.#branchDepth(element));
    }
    return closeness;
  }

  #branchDepth(element: UiElement): number {
    return element.branchDepth ?? this.ancestorsOf(element).length;
  }
}
