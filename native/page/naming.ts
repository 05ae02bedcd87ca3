import { LABEL_LENGTH } from '../../core/language/element/element.ts';
import { drawnChildren, isShown } from './dom.ts';

/** Icon fonts draw their pictures at private-use code points. */
const BLANK = /^[\s\p{Co}\u200b]*$/u;
const NO_TEXT = 'script, style, template, noscript, textarea, select';

/** Reads the text and labels of one moment. */
export class Namer {
  /** `input.labels` searches the document each time, so the scan collects these once. */
  readonly labels = new Map<Element, HTMLLabelElement[]>();
  /** Nodes with a shadow root or a slot at or below them, whose `innerText` misses part of their text. */
  readonly composed = new Set<Element>();

  visibleText(node: Element): string {
    if (!(node instanceof HTMLElement)) return textNodesOf(node);
    return this.composed.has(node) ? this.#assemble(node, () => true) : node.innerText;
  }

  labelOf(node: Element): string | null {
    const isButtonInput = node.matches('input:is([type=button], [type=submit], [type=reset])');
    const sources: (() => string | null | undefined)[] = [
      () => node.getAttribute('aria-label'),
      () => this.#labelledBy(node),
      () => this.#tiedLabel(node),
      () => this.visibleText(node),
      () => (node.matches(NO_TEXT) ? null : textNodesOf(node)),
      () => (isButtonInput ? (node as HTMLInputElement).value : null),
      () => node.getAttribute('alt'),
      () => node.getAttribute('title'),
      () => node.getAttribute('placeholder'),
      () => (node.matches('a, button, [role=button]') ? pictureName(node) : null),
    ];
    for (const source of sources) {
      const text = source();
      if (text && !BLANK.test(text)) {
        return text
          .replace(/\p{Co}/gu, '')
          .trim()
          .slice(0, LABEL_LENGTH)
          .toWellFormed();
      }
    }
    return null;
  }

  #labelledBy(node: Element): string | undefined {
    const root = node.getRootNode() as Document | ShadowRoot;
    return node
      .getAttribute('aria-labelledby')
      ?.split(/\s+/)
      .flatMap((id) => root.getElementById(id) ?? [])
      .map((part) => part.getAttribute('aria-label') ?? this.visibleText(part))
      .join(' ');
  }

  #tiedLabel(node: Element): string | undefined {
    // A label that wraps a list would otherwise include every option.
    const textOf = (label: HTMLLabelElement): string =>
      label.contains(node)
        ? this.#assemble(label, (child) => child !== node, node)
        : this.visibleText(label);
    return this.labels.get(node)?.map(textOf).join(' ');
  }

  #assemble(node: Element, keep: (child: Element) => boolean, around?: Element): string {
    return drawnChildren(node)
      .map((child) => {
        if (child instanceof Text) return child.data.replace(/\s+/g, ' ');
        if (!(child instanceof Element) || !keep(child) || !isShown(child)) return '';
        const text =
          around && child.contains(around)
            ? this.#assemble(child, keep, around)
            : this.visibleText(child);
        const isInline = /^(inline|contents)/.test(getComputedStyle(child).display);
        return isInline && child.localName !== 'br' ? text : `\n${text}\n`;
      })
      .join('');
  }
}

function textNodesOf(node: Element): string {
  return drawnChildren(node)
    .map((child) => {
      if (child instanceof Text) return child.data;
      return child instanceof Element && !child.matches(NO_TEXT) ? textNodesOf(child) : '';
    })
    .join('');
}

/** An icon button is named by its icon. */
function pictureName(node: Element): string | null | undefined {
  const picture = node.querySelector('img[alt], [aria-label], [title]');
  return ['alt', 'aria-label', 'title'].map((name) => picture?.getAttribute(name)).find(Boolean);
}
