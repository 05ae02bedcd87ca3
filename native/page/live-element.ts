import {
  collapseSpace,
  type Frame,
  type InputKind,
  type UiElement,
} from '../../core/language/element/element.ts';
import type { Matchable } from '../../core/language/element/fits.ts';
import { cssPathOf } from './css-path.ts';
import { frameOf, lineageOf } from './dom.ts';
import { isEditor } from './widgets/face.ts';
import type { Namer } from './naming.ts';
import type { OutOfPlay } from './widgets/out-of-play.ts';
import { refOf } from './refs.ts';
import { firstTrait, inputKindOf, isEditableRegion, roleOf } from './roles.ts';
import { type Drawn, isHiddenBox } from './scan.ts';

const KEPT_ATTRIBUTES =
  /^(id|class|name|type|href|for|placeholder|title|alt|readonly|draggable|autocomplete|aria-autocomplete|aria-haspopup|data-.*)$/;
const ATTRIBUTE_LENGTH = 2000;

/** An element whose fields are read from the page only when a selector asks for them. */
export class LiveElement implements Matchable {
  readonly drawn: Drawn;
  readonly fitsCss: string[];
  readonly #node: Element;
  readonly #namer: Namer;
  readonly #idAttribute: string;
  #label: string | null | undefined;
  #innerText: string | undefined;
  #attributes: Record<string, string> | undefined;

  constructor(drawn: Drawn, namer: Namer, idAttribute: string, css: string[]) {
    this.drawn = drawn;
    this.#node = drawn.node;
    this.#namer = namer;
    this.#idAttribute = idAttribute;
    this.fitsCss = css.filter((selector) => drawn.node.matches(selector));
  }

  get unlisted(): boolean {
    return this.drawn.kind === undefined;
  }

  get identifier(): string | null {
    return (
      this.#node.getAttribute(this.#idAttribute) ?? this.#field.getAttribute(this.#idAttribute)
    );
  }

  get role(): string | null {
    return roleOf(this.#field);
  }

  get label(): string | null {
    if (this.#label === undefined) this.#label = this.#namer.labelOf(this.#node);
    return this.#label;
  }

  get innerText(): string {
    return (this.#innerText ??= this.#namer.visibleText(this.#node).trim());
  }

  get accepts(): InputKind | undefined {
    return inputKindOf(this.#field);
  }

  get attributes(): Record<string, string> {
    return (this.#attributes ??= this.#readAttributes());
  }

  get value(): string | null {
    const field = this.#field;
    if (isEditableRegion(field)) return this.innerText;
    // A list item's `value` is its number in the list, which no user would call its value.
    const hasValue = 'value' in field && !(field instanceof HTMLLIElement);
    if (hasValue) return String(field.value);
    return field.role === 'slider' ? field.ariaValueNow : null;
  }

  get traits(): string[] {
    const field = this.#field;
    const isDisabled =
      field.matches(':disabled') ||
      lineageOf(field).some((node) => node.getAttribute('aria-disabled') === 'true');
    const traits = {
      secureTextField: field instanceof HTMLInputElement && field.type === 'password',
      notEnabled: isDisabled,
      selected: field.matches('input:checked, [aria-selected=true], [aria-checked=true]'),
      staticText: this.drawn.kind === 'content' && this.drawn.ownText !== '',
    };
    const held = Object.entries(traits).filter(([, holds]) => holds);
    return [firstTrait(field), ...held.map(([trait]) => trait)];
  }

  /** The node that holds the state: a label answers for the hidden box that it draws. */
  get #field(): Element {
    const field = this.#node instanceof HTMLLabelElement ? this.#node.control : null;
    return field && isHiddenBox(field) ? field : this.#node;
  }

  /** `withPath` is for the few elements that a selector is to be made for. */
  serialise(parent: string | null, withPath: boolean, judge: OutOfPlay): UiElement {
    const { kind, ownText } = this.drawn;
    const { innerText, fitsCss, unlisted, accepts } = this;
    const outOfPlay = judge.of(this.#node);
    return {
      ref: refOf(this.#node),
      parent,
      identifier: this.identifier,
      label: this.label,
      value: this.value,
      role: this.role,
      traits: this.traits,
      frame: roundedFrame(this.#node),
      text: ownText,
      attributes: { ...this.attributes, ...(withPath && { cssPath: cssPathOf(this.#node) }) },
      control: kind === 'control',
      innerText,
      ...(accepts && { accepts }),
      ...(accepts === 'lines' && isEditor(this.#node) && { editor: true }),
      ...(outOfPlay && { outOfPlay }),
      ...(fitsCss.length > 0 && { fitsCss }),
      ...(unlisted && { unlisted }),
    };
  }

  visibleText(): string {
    return collapseSpace(this.innerText);
  }

  #readAttributes(): Record<string, string> {
    const node = this.#node;
    const kept = node
      .getAttributeNames()
      .filter((name) => KEPT_ATTRIBUTES.test(name))
      .map((name) => [name, node.getAttribute(name) ?? ''] as const)
      .filter(([, value]) => value.length <= ATTRIBUTE_LENGTH);
    return { tag: node.localName, ...Object.fromEntries(kept) };
  }
}

export function roundedFrame(node: Element): Frame {
  return frameOf(node).map((length) => Math.round(length * 100) / 100) as Frame;
}
