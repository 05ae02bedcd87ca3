import { quote } from '../../../language/element/describe.ts';
import type { UiElement } from '../../../language/element/element.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import { isInteractive, type Line, linesOf } from './screen-lines.ts';

const MOST_LINES = 150;
/** For checks that something is gone. Each holds a whole tree. */
const GONE_KEPT = 2000;

export interface SeenElement {
  element: UiElement;
  tree: ElementTree;
  isGone?: boolean;
}

export interface LookOptions {
  interactive?: boolean;
  within?: UiElement;
  full?: boolean;
}

/** The screens of one app as text, with refs that are never used twice. */
export class ScreenText {
  /** The number of the last ref. */
  issued: number;
  readonly #masker: Masker;
  readonly #seenElements = new Map<string, SeenElement>();
  readonly #gone = new Map<string, SeenElement>();
  readonly #refOfKey = new Map<string, string>();
  #keys = new Map<UiElement, string>();
  #tree: ElementTree | undefined;
  /** What the reader was last told. */
  #told: { heading: string; lines: Map<string, string>; refs: Map<string, string> } | undefined;

  constructor(masker: Masker, issued = 0) {
    this.issued = issued;
    this.#masker = masker;
  }

  /** Takes the screen as it is now. The refs of what has left it are dead from here on. */
  update(tree: ElementTree): void {
    [this.#tree, this.#keys] = [tree, keysOf(tree)];
    const elements = new Map(this.#keys.entries().map(([element, key]) => [key, element]));
    for (const [key, ref] of this.#refOfKey) {
      const element = elements.get(key);
      if (element) this.#seenElements.set(ref, { element, tree });
      else this.#bury(key, ref);
    }
  }

  /** For when the app starts again. */
  forgetAll(): void {
    for (const [key, ref] of this.#refOfKey) this.#bury(key, ref);
    this.#told = undefined;
  }

  seenAs(ref: string): SeenElement | undefined {
    return this.#seenElements.get(ref) ?? this.#gone.get(ref);
  }

  look({ interactive, within, full }: LookOptions = {}): string {
    const tree = this.#screen;
    const all = linesOf(tree, this.#masker, within);
    const isGroup = (at: number): boolean => (all[at + 1]?.depth ?? 0) > (all[at]?.depth ?? 0);
    const lines = all.filter(
      ({ element }, at) => !interactive || isInteractive(element, tree) || isGroup(at),
    );
    const shown = this.#window(lines, full);
    if (!within) this.#tell(all);
    return [this.#heading, ...shown].join('\n');
  }

  /** One line for each. */
  list(elements: UiElement[]): string[] {
    const lines = elements.flatMap((element) => {
      const [first] = linesOf(this.#screen, this.#masker, element);
      return first?.element === element ? first : { element, depth: 0, words: 'group' };
    });
    return this.#window(lines, false);
  }

  /** What has changed since the reader was last told, or the whole screen where that is shorter. */
  delta(): string {
    const [before, lines] = [this.#told, linesOf(this.#screen, this.#masker)];
    const keyOf = ({ element }: Line): string => this.#keys.get(element) ?? '';
    const now = new Set(lines.map(keyOf));
    // What left and came back has a new ref.
    const isKnown = (key: string): boolean =>
      before?.lines.has(key) === true && before.refs.get(key) === this.#refOfKey.get(key);
    const changed = lines.filter(
      (line) => !isKnown(keyOf(line)) || before?.lines.get(keyOf(line)) !== line.words,
    );
    const left = [...(before?.lines.keys() ?? [])].filter((key) => !now.has(key) || !isKnown(key));
    if (!before || changed.length > MOST_LINES || left.length === before.lines.size)
      return this.look();
    const goneRefs = left.flatMap((key) => before.refs.get(key) ?? []);
    const delta = [
      ...(before.heading === this.#heading ? [] : [this.#heading]),
      ...(goneRefs.length > 0 ? [`- ${goneRefs.join(' ')}`] : []),
      ...changed.map((line) => `${isKnown(keyOf(line)) ? '~' : '+'} ${this.#spell(line)}`),
    ].join('\n');
    const wholeLength = lines.reduce((sum, { words }) => sum + words.length + 5, 0);
    if (delta.length > wholeLength + this.#heading.length) return this.look();
    this.#tell(lines);
    return delta;
  }

  #tell(lines: Line[]): void {
    const told = lines.map(({ element, words }) => [this.#keys.get(element) ?? '', words] as const);
    this.#told = { heading: this.#heading, lines: new Map(told), refs: new Map(this.#refOfKey) };
  }

  get #screen(): ElementTree {
    if (!this.#tree) throw new Error('The screen has not been read.');
    return this.#tree;
  }

  get #heading(): string {
    const { url = '', title } = this.#screen.snapshot;
    const address = URL.parse(url);
    const place = address && this.#masker.text(address.pathname + address.search + address.hash);
    return ['screen', place?.slice(0, 200), title && quote(title, this.#masker.text, 80)]
      .filter(Boolean)
      .join(' ');
  }

  /** Of a long screen, the part from the top of the viewport on. */
  #window(lines: Line[], isFull: boolean | undefined): string[] {
    if (isFull || lines.length <= MOST_LINES) return lines.map((line) => this.#spell(line));
    const above = lines.filter(({ element: { frame } }) => frame[1] + frame[3] < 0).length;
    const start = Math.min(above, lines.length - MOST_LINES);
    const rest = lines.length - start - MOST_LINES;
    return [
      ...(start > 0 ? [`(${start} lines above)`] : []),
      ...lines.slice(start, start + MOST_LINES).map((line) => this.#spell(line)),
      ...(rest > 0 ? [`(${rest} more lines)`] : []),
    ];
  }

  #spell({ element, depth, words }: Line): string {
    const key = this.#keys.get(element) ?? element.ref;
    const ref = this.#refOfKey.get(key) ?? `e${++this.issued}`;
    this.#refOfKey.set(key, ref);
    this.#seenElements.set(ref, { element, tree: this.#screen });
    return `${' '.repeat(depth)}${ref} ${words}`;
  }

  #bury(key: string, ref: string): void {
    const last = this.#seenElements.get(ref);
    this.#refOfKey.delete(key);
    this.#seenElements.delete(ref);
    if (last) this.#gone.set(ref, { ...last, isGone: true });
    if (this.#gone.size > GONE_KEPT) this.#gone.delete(this.#gone.keys().next().value ?? '');
  }
}

/** A device knows a node only by its place, which another may take. So what it shows counts too. */
function keysOf(tree: ElementTree): Map<UiElement, string> {
  const { elements, snapshot } = tree;
  if (!snapshot.withinByFrame) return new Map(elements.map((one) => [one, one.ref]));
  const byId = Map.groupBy(elements, ({ identifier }) => identifier);
  const nameOf = ({ identifier, label, accepts }: UiElement): string =>
    `${identifier} ${accepts || (identifier && byId.get(identifier)?.length === 1) ? '' : label}`;
  const byName = Map.groupBy(elements, nameOf);
  const contextOf = (element: UiElement): string => {
    const hasTwins = (byName.get(nameOf(element))?.length ?? 0) > 1;
    const own = tree.visibleText(element);
    const row = hasTwins && tree.ancestorsOf(element).find((one) => tree.visibleText(one) !== own);
    return row && !element.accepts ? tree.visibleText(row) : '';
  };
  return new Map(elements.map((one) => [one, `${one.ref} ${nameOf(one)} ${contextOf(one)}`]));
}
