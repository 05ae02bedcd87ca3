// An `eval` step, for what a selector cannot say: hidden elements, any XPath, a property.
import type { Selector } from '../../../language/element/selector.ts';
import type { Entry } from './conversion.ts';

/** Another tool's way to find elements. `text` is spelled as in a scenario. */
export interface Query {
  kind: 'css' | 'xpath' | 'pierce' | 'link' | 'partialLink';
  text: string;
}

const HELPERS: Partial<Record<Query['kind'], string>> = {
  xpath: `const byXpath = (root, path) => {
  const found = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
};`,
  pierce: `const piercing = (root, css) =>
  [...root.querySelectorAll('*')].flatMap((one) => [
    ...(one.matches(css) ? [one] : []),
    ...(one.shadowRoot ? piercing(one.shadowRoot, css) : []),
  ]);`,
};

export class PageScript {
  readonly #args = new Map<string, unknown>();
  readonly #lines: string[] = [];
  #waits = false;

  /** How the script reads this value. */
  arg(wanted: string, value: unknown): string {
    const stem = wanted.replace(/\W/g, '_').replace(/^(?=\d|__|$)/, 'v');
    let name = stem;
    for (let count = 2; this.#args.has(name) && this.#args.get(name) !== value; count++)
      name = stem + count;
    this.#args.set(name, value);
    return `args.${name}`;
  }

  add(...lines: string[]): this {
    this.#lines.push(...lines);
    return this;
  }

  /** An expression for the array of matches. */
  all({ kind, text }: Query, root = 'document'): string {
    const [helper, given] = [HELPERS[kind], this.arg(kind, text)];
    if (helper && !this.#lines.includes(helper)) this.#lines.unshift(helper);
    const links = `[...${root}.querySelectorAll('a')].filter((a) => a.checkVisibility() && a.innerText`;
    return {
      css: `[...${root}.querySelectorAll(${given})]`,
      xpath: `byXpath(${root}, ${given})`,
      pierce: `piercing(${root}, ${given})`,
      link: `${links}.trim() === ${given})`,
      partialLink: `${links}.includes(${given}))`,
    }[kind];
  }

  /** Waits for the first of these matches, which the script then knows as `element`. */
  find(all: string): this {
    return this.add(`const [element] = ${all};`).failIf('!element', "'No element matches'");
  }

  /** The step then waits until it does not fail. */
  failIf(condition: string, message: string): this {
    this.#waits = true;
    return this.add(`if (${condition}) throw new Error(${message});`);
  }

  step(into?: string): Exclude<Entry, string> {
    return {
      eval: {
        script: this.#lines.join('\n'),
        args: this.#args.size > 0 ? Object.fromEntries(this.#args) : undefined,
        into: into === undefined ? undefined : { var: into },
        retry: this.#waits || undefined,
      },
    };
  }

  /** A step that finds where the first of these matches is, and the selector that then goes there. */
  locate(all: string, variable: string): [Entry, Selector] {
    this.find(all).add(
      'const pathTo = (one, parent = one.parentElement) =>',
      "  parent ? `${pathTo(parent)} > :nth-child(${[...parent.children].indexOf(one) + 1})` : ':root';",
      'return pathTo(element);',
    );
    return [this.step(variable), { css: `\${vars.${variable}}` }];
  }
}
