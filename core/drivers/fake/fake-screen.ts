import {
  blankElement,
  type Frame,
  type InputKind,
  type Size,
  type UiElement,
} from '../../language/element/element.ts';

export const FAKE_VIEWPORT: Size = { width: 400, height: 600 };
const ROW_HEIGHT = 40;

/** A widget of the fake app. Its fields may be changed at any time. */
export interface FakeNode {
  role: 'button' | 'textbox' | 'checkbox' | 'combobox' | 'heading' | 'listitem';
  id?: string;
  label?: string;
  value?: string;
  options?: string[];
  checked?: boolean;
  disabled?: boolean;
  secure?: boolean;
  hidden?: boolean;
  /** Drawn over the whole viewport, and so over everything before it. */
  overlay?: boolean;
  children?: FakeNode[];
  onTap?: () => void;
}

const WIDGETS: Record<FakeNode['role'], { trait: string; control: boolean; accepts?: InputKind }> =
  {
    button: { trait: 'button', control: true },
    textbox: { trait: 'textField', control: true, accepts: 'text' },
    checkbox: { trait: 'switch', control: true, accepts: 'toggle' },
    combobox: { trait: 'button', control: true, accepts: 'options' },
    heading: { trait: 'staticText', control: false },
    listitem: { trait: 'cell', control: false },
  };

/** Lays the widgets out in one scrolling column, a row each. */
export class FakeScreen {
  focus: FakeNode | undefined;
  readonly #roots: FakeNode[];
  readonly #nodes: FakeNode[] = [];
  #scrolled = 0;
  #height = 0;

  constructor(roots: FakeNode[]) {
    this.#roots = roots;
  }

  nodeOf(ref: string): FakeNode | undefined {
    return this.#nodes[Number(ref)];
  }

  scrollBy(distance: number): void {
    const end = Math.max(this.#height - FAKE_VIEWPORT.height, 0);
    this.#scrolled = Math.min(Math.max(this.#scrolled + distance, 0), end);
  }

  elements(): UiElement[] {
    this.#height = 0;
    return this.#roots.flatMap((node) => this.#layOut(node, null));
  }

  #layOut(node: FakeNode, parent: string | null): UiElement[] {
    if (node.hidden) return [];
    if (!this.#nodes.includes(node)) this.#nodes.push(node);
    const ref = String(this.#nodes.indexOf(node));
    const top = this.#height;
    if (!node.overlay) this.#height += ROW_HEIGHT;
    const below = (node.children ?? []).flatMap((child) => this.#layOut(child, ref));
    const { width, height } = FAKE_VIEWPORT;
    const frame: Frame = node.overlay
      ? [0, 0, width, height]
      : [0, top - this.#scrolled, width, this.#height - top];
    const { trait, control, accepts } = WIDGETS[node.role];
    const states = {
      secureTextField: node.secure,
      notEnabled: node.disabled,
      selected: node.checked,
    };
    const element: UiElement = {
      ...blankElement(ref, parent),
      identifier: node.id ?? null,
      label: node.label ?? null,
      value: accepts ? (node.value ?? node.options?.[0] ?? '') : null,
      role: node.role,
      traits: [trait, ...Object.entries(states).flatMap(([state, holds]) => (holds ? state : []))],
      frame,
      text: accepts ? '' : (node.label ?? ''),
      control: control || node.id !== undefined,
      accepts,
      focused: node === this.focus,
    };
    return [element, ...below];
  }
}
