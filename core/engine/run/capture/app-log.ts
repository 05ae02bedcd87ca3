// The last lines that an app logged, within a budget.
import { counted } from '../../../base/wording.ts';
import { cutText } from '../../evidence/masking/cut.ts';
import type { Masked } from '../../evidence/masking/masked.ts';
import type { Masker } from '../../evidence/masking/masker.ts';

const LONGEST_LINE = 10_000;
const MOST_CHARACTERS = 2_000_000;

export class AppLog {
  readonly #masker: Masker;
  /** Oldest first. */
  readonly #lines = new Set<{ text: string }>();
  #characters = 0;
  #dropped = 0;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  add(level: string, said: string): void {
    // Cut only after masking, or the cut could fall inside a secret.
    const kept = said.length > LONGEST_LINE ? cutText(this.#masker.text(said), LONGEST_LINE) : said;
    const text = `${new Date().toISOString()} [${level}] ${kept}\n`;
    this.#lines.add({ text });
    this.#characters += text.length;
    this.#fit(MOST_CHARACTERS);
  }

  text(budget = MOST_CHARACTERS): Masked {
    this.#fit(budget);
    const lines = [...this.#lines].map(({ text }) => text);
    if (this.#dropped > 0) {
      const [time] = lines[0]?.split(' ', 1) ?? [];
      lines.unshift(`${time} [reins] [cut: ${counted(this.#dropped, 'earlier line')}]\n`);
    }
    return this.#masker.text(lines.join(''));
  }

  #fit(budget: number): void {
    for (const oldest of this.#lines) {
      if (this.#characters <= budget) return;
      this.#lines.delete(oldest);
      this.#characters -= oldest.text.length;
      this.#dropped++;
    }
  }
}
