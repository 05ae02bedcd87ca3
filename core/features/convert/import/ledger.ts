import { loadStep } from '../../../language/scenario/load.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { cut } from '../../../results/reports/text.ts';
import {
  type Entry,
  giveUp,
  NESTED,
  NoEquivalent,
  type Position,
  type Remark,
} from './conversion.ts';
import type { Secrets } from './secrets.ts';

const LONGEST_QUOTE = 2000;

/** Counts commands, lists what they lose, and turns each that cannot be converted into a `manual` step. */
export class Ledger {
  readonly secrets: Secrets;
  readonly #commands = new Set<string>();
  readonly #unconverted = new Map<string, Remark>();
  readonly #losses = new Map<string, Remark>();
  readonly #general = new Set<string>();

  constructor(secrets: Secrets) {
    this.secrets = secrets;
  }

  get commands(): number {
    return this.#commands.size;
  }

  get unconverted(): Remark[] {
    return this.#listed(this.#unconverted);
  }

  get losses(): Remark[] {
    return this.#listed(this.#losses);
  }

  /** The comments that head the file. */
  get heading(): string[] {
    return [...this.#general].map((reason) => `Lost: ${this.secrets.conceal(reason)}`);
  }

  /** For a loss that belongs to no one step. The file says it once. */
  lose(at: Position, command: string, reason: string): void {
    this.#losses.set(JSON.stringify([at, command, reason]), { ...at, command, reason });
    this.#general.add(reason);
  }

  /** `key` tells commands of one line apart. */
  convert(at: Position, key: string, command: string, work: () => Entry | Entry[]): Entry[] {
    this.#commands.add(at.file + key);
    const label = cut(command, LONGEST_QUOTE);
    try {
      const entries = [work()].flat();
      entries.filter((entry) => !lossIn(entry)).forEach(requireLoadable);
      return entries.map((entry) => {
        const reason = lossIn(entry);
        if (!reason) return entry;
        this.#losses.set(at.file + key + reason, { ...at, command: label, reason });
        return `Lost: ${reason}`;
      });
    } catch (error) {
      if (!(error instanceof NoEquivalent)) throw error;
      this.#unconverted.set(at.file + key, { ...at, command: label, reason: error.message });
      const bypass = `Write a step for line ${at.line} of ${at.file.replace(/.*[/\\]/, '')}. ${error.message}`;
      return [{ manual: asLiteral({ label, bypass }) }];
    }
  }

  #listed(remarks: Map<string, Remark>): Remark[] {
    return [...remarks.values()].map((one) => ({
      ...one,
      command: this.secrets.conceal(one.command),
      reason: this.secrets.conceal(one.reason),
    }));
  }
}

function lossIn(entry: Entry): string | undefined {
  return isMap(entry) ? (entry.lost as string | undefined) : undefined;
}

function requireLoadable(entry: Entry): void {
  if (typeof entry === 'string') return;
  // Inner steps were checked as they were converted. Only a component may name its params.
  const bare = JSON.stringify(entry, (key, value: unknown) =>
    NESTED.includes(key) ? [{ back: {} }] : value,
  ).replaceAll('${params.', '${vars.');
  const { step, problems } = loadStep(bare);
  if (!step) giveUp(`As a step it would not load: ${problems[0]?.message}`);
}
