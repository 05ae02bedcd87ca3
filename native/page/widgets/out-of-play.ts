// Elements that are in the page, but that nobody could mean while they have a twin.
import type { UiElement } from '../../../core/language/element/element.ts';
import { centreOf } from '../../../core/language/element/geometry.ts';
import {
  drawnParent,
  focusedNode,
  frameOf,
  hasNoBox,
  isShown,
  lineageOf,
  nodesAt,
} from '../dom.ts';
import { inputKindOf } from '../roles.ts';

const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

/** Judges the nodes of one moment. */
export class OutOfPlay {
  readonly #cutAway = new Map<Element, boolean>();
  #dialog: Element | null | undefined;

  of(node: Element): UiElement['outOfPlay'] {
    if (this.hasNoSize(node)) return 'sizeless';
    return node.closest('[inert]') || this.#isBehindDialog(node) ? 'inert' : undefined;
  }

  /** A field of no size is used through its face. */
  hasNoSize(node: Element): boolean {
    const isEmpty = !node.hasChildNodes() && !node.shadowRoot && isFlat(node);
    return (isEmpty || this.#isCutAway(node)) && !inputKindOf(node);
  }

  #isCutAway(node: Element | null): boolean {
    if (!node || node === document.body || node === document.documentElement) return false;
    let isCut = this.#cutAway.get(node);
    if (isCut === undefined) {
      isCut =
        (isFlat(node) && !hasNoBox(node) && getComputedStyle(node).overflow !== 'visible') ||
        (this.#isCutAway(drawnParent(node)) && !this.#escapes(node));
      this.#cutAway.set(node, isCut);
    }
    return isCut;
  }

  #escapes(node: Element): boolean {
    const { position } = getComputedStyle(node);
    if (position !== 'absolute') return position === 'fixed';
    return !(node instanceof HTMLElement && this.#isCutAway(node.offsetParent));
  }

  #isBehindDialog(node: Element): boolean {
    const dialog = this.#dialog === undefined ? (this.#dialog = topDialog()) : this.#dialog;
    if (!dialog || lineageOf(node).includes(dialog)) return false;
    if (dialog.matches(':modal')) return true;
    const isShutOut = dialog.ariaModal === 'true' || node.closest('[aria-hidden=true]') !== null;
    // A list that the dialog opens is often drawn outside it.
    return isShutOut && !isOnTop(node);
  }
}

function isFlat(node: Element): boolean {
  const [, , width, height] = frameOf(node);
  return width === 0 || height === 0;
}

function isOnTop(node: Element): boolean {
  const [top] = nodesAt(centreOf(frameOf(node)));
  return top !== undefined && lineageOf(top).includes(node);
}

function topDialog(): Element | null {
  const focus = focusedNode();
  // Only the focus leads to one in a shadow root.
  const around = focus ? lineageOf(focus).filter((node) => node.matches(DIALOGS)) : [];
  return (
    [...document.querySelectorAll(DIALOGS), ...around.reverse()].findLast(
      (dialog) =>
        isShown(dialog) &&
        (isOnTop(dialog) || (around.includes(dialog) && dialog.matches(':modal'))),
    ) ?? null
  );
}
