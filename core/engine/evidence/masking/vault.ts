// The secrets that are known so far, and where they stand in a text.
import { secretPattern, spellingsOf } from './secret-patterns.ts';

export type Span = [start: number, end: number];

/** Letters and digits are the same in every escaped form, so a few in a row lead to a secret. */
const ANCHOR_LENGTH = 4;
const ANCHOR_MASK = 2 ** (6 * ANCHOR_LENGTH) - 1;
/** The most characters that one takes when it is escaped. */
const WIDEST_FORM = 24;
const ENCODED_NEIGHBOURS = 64;
const NONE: Entry[] = [];

interface Entry {
  spelling: string;
  isEncoded: boolean;
  /** How many secrets were known before it. */
  serial: number;
  pattern?: RegExp;
}

export interface Search {
  /** Only the secrets that came after so many. */
  since?: number;
  /** Only those that the user declared or typed. */
  givenOnly?: boolean;
}

/** Calls `visit` at the end of each run of letters and digits, with a number that stands for the run. */
function eachAnchor(text: string, visit: (anchor: number, end: number) => void): void {
  let [anchor, run] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const letter = (code | 32) - 96;
    const digit = code >= 48 && code <= 57 ? code - 21 : letter >= 1 && letter <= 26 ? letter : 0;
    run = digit === 0 ? 0 : run + 1;
    anchor = ((anchor << 6) | digit) & ANCHOR_MASK;
    if (run >= ANCHOR_LENGTH) visit(anchor, at + 1);
  }
}

/** Base64 mixes a secret's ends with its neighbours, so they go too. */
function wholeRun(text: string, [start, end]: Span): Span {
  const before = /[a-z\d+]*$/i.exec(text.slice(Math.max(start - ENCODED_NEIGHBOURS, 0), start));
  const after = /^[a-z\d+]*=*/i.exec(text.slice(end, end + ENCODED_NEIGHBOURS));
  return [start - (before?.[0].length ?? 0), end + (after?.[0].length ?? 0)];
}

/** A search takes no longer for a thousand secrets than for one, as each scenario may bring its own. */
export class Vault {
  readonly #serials = new Map<string, number>();
  readonly #given = new Set<number>();
  readonly #byAnchor = new Map<number, Entry[]>();
  readonly #unanchored: Entry[] = [];

  /** Grows with each new secret. */
  get size(): number {
    return this.#serials.size;
  }

  add(secret: string, isGiven: boolean): void {
    if (secret.trim() === '') return;
    const known = this.#serials.get(secret);
    const serial = known ?? this.size;
    if (isGiven) this.#given.add(serial);
    if (known !== undefined) return;
    this.#serials.set(secret, serial);
    this.#file({ spelling: secret, isEncoded: false, serial });
    for (const spelling of spellingsOf(secret)) this.#file({ spelling, isEncoded: true, serial });
  }

  find(text: string, { since = 0, givenOnly = false }: Search = {}): Span[] {
    const spans: Span[] = [];
    const look = (entry: Entry, start: number, end: number): void => {
      if (entry.serial < since || (givenOnly && !this.#given.has(entry.serial))) return;
      entry.pattern ??= secretPattern(entry.spelling, entry.isEncoded);
      for (const { index, 0: found } of text.slice(start, end).matchAll(entry.pattern)) {
        const span: Span = [start + index, start + index + found.length];
        spans.push(entry.isEncoded ? wholeRun(text, span) : span);
      }
    };
    if (since >= this.size) return spans;
    for (const entry of this.#unanchored) look(entry, 0, text.length);
    eachAnchor(text, (anchor, at) => {
      for (const entry of this.#byAnchor.get(anchor) ?? NONE) {
        const reach = entry.spelling.length * WIDEST_FORM;
        look(entry, Math.max(at - reach, 0), at + reach);
      }
    });
    return spans;
  }

  /** Under its least used anchor, as the tokens of one app all start alike. */
  #file(entry: Entry): void {
    let best: { anchor: number; load: number } | undefined;
    eachAnchor(entry.spelling, (anchor) => {
      const load = this.#byAnchor.get(anchor)?.length ?? 0;
      if (!best || load <= best.load) best = { anchor, load };
    });
    if (!best) return void this.#unanchored.push(entry);
    this.#byAnchor.set(best.anchor, [...(this.#byAnchor.get(best.anchor) ?? []), entry]);
  }
}
