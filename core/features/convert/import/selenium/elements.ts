// Selenium's locators. A command goes by its own alone, in the chosen frame, and takes the first match.
import type { Selector } from '../../../../language/element/selector.ts';
import { type Entry, giveUp, lost } from '../conversion.ts';
import { PageScript, type Query } from '../page-script.ts';
import {
  cssOfId,
  cssString,
  first,
  frameAt,
  FRAMES_COUNTED,
  fromCss,
  fromXpath,
  inside,
} from '../web-selectors.ts';
import type { Variables } from './variables.ts';

export class Elements {
  readonly #variables: Variables;
  readonly #idAttribute: string;
  /** The locators that the test has acted on, whose elements so are not hidden. */
  readonly #used = new Set<string>();
  #frames: Selector[] = [];
  #hasFrames = false;
  #finding: Entry[] = [];

  constructor(variables: Variables, idAttribute: string) {
    [this.#variables, this.#idAttribute] = [variables, idAttribute];
  }

  get isInFrame(): boolean {
    return this.#frames.length > 0;
  }

  /** The steps that the selectors given since the last call need before them. */
  takeFinding(): Entry[] {
    return this.#finding.splice(0);
  }

  leaveFrames(): void {
    this.#frames = [];
  }

  selectFrame(locator: string): Entry[] {
    const written = this.#variables.text(locator);
    const indexes = /^index=(.*)$/.exec(written)?.[1]?.split('\\') ?? [];
    if (written === 'relative=top') this.leaveFrames();
    else if (/^relative=(parent|up)$/.test(written)) this.#frames.pop();
    else if (indexes.length === 0)
      this.#frames.push(first(this.#own(locator) ?? giveUp('Its locator has no equivalent.')));
    for (const index of indexes)
      if (index === '..') this.#frames.pop();
      else this.#frames.push(frameAt(/^\d+$/.test(index) ? +index : giveUp('It needs a number.')));
    this.#hasFrames = true;
    return indexes.some((index) => Number(index) > 0) ? [lost(FRAMES_COUNTED)] : [];
  }

  /** Of all its visible matches. Undefined where only a script can find them. */
  all(locator: string): Selector | undefined {
    const own = this.#own(locator);
    return own && inside(own, this.#frames);
  }

  /** Of its first match, which the test now acts on. */
  one(locator: string): Selector {
    this.#used.add(locator);
    const all = this.all(locator);
    if (all) return first(all);
    const script = this.script();
    const variable = `element${this.#finding.length || ''}`;
    const [finding, found] = script.locate(script.all(this.query(locator)), variable);
    this.#finding.push(finding);
    return found;
  }

  /** Of its first match, if an assertion sees what Selenium does, or in a frame must do. */
  checked(locator: string, mustShow: boolean): Selector | undefined {
    const all = this.all(locator);
    // A selector also looks into frames, and of nested elements with a text takes the innermost.
    const isSame = !this.#hasFrames && all?.text === undefined;
    return all && (this.isInFrame || (isSame && (mustShow || this.#used.has(locator))))
      ? first(all)
      : undefined;
  }

  script(): PageScript {
    return this.isInFrame
      ? giveUp('It needs a script, which runs in the page and not in its frames.')
      : new PageScript();
  }

  /** One that knows the first match as `element`. */
  scriptOn(locator: string): PageScript {
    const script = this.script();
    return script.find(script.all(this.query(locator)));
  }

  query(locator: string): Query {
    const written = this.#variables.text(locator);
    if (/^\(?\/\//.test(written)) return { kind: 'xpath', text: written };
    const [, kind, text = ''] = /^(\w+)=(.+)$/s.exec(written) ?? [];
    if (kind === 'id') return { kind: 'css', text: cssOfId(text) };
    if (kind === 'name') return { kind: 'css', text: `[name=${cssString(text)}]` };
    if (kind === 'link' || kind === 'linkText') return { kind: 'link', text };
    if (kind === 'partialLinkText') return { kind: 'partialLink', text };
    return kind === 'xpath' || (kind === 'css' && !text.includes(':contains('))
      ? { kind, text }
      : giveUp('Its locator has no equivalent.');
  }

  #own(locator: string): Selector | undefined {
    const { kind, text } = this.query(locator);
    if (kind === 'css') return fromCss(text, this.#idAttribute);
    if (kind !== 'xpath')
      return kind === 'link' ? { role: 'link', label: text } : { css: 'a', text };
    const selector = fromXpath(text, this.#idAttribute);
    // An XPath's position also counts what is hidden.
    return selector?.index && !this.isInFrame ? undefined : selector;
  }
}
