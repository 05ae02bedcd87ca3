import { z } from 'zod';

export const outcomeSchema = z.strictObject({
  name: z.string(),
  outcome: z.enum(['compiled', 'ambiguous', 'needs-evidence', 'unsupported']),
  steps: z.array(z.looseObject({})).optional(),
  candidates: z.array(z.string()).optional(),
  reason: z.string().optional(),
  remedy: z.string().optional(),
});

export type Outcome = z.output<typeof outcomeSchema>;

/** Ends the compiling of one scenario. */
export class Unplanned extends Error {
  readonly about: Omit<Outcome, 'name'>;

  constructor(about: Omit<Outcome, 'name'>) {
    super(about.reason);
    this.about = about;
  }
}

export function needsEvidence(
  reason: string,
  remedy = 'add it to the contract, or to api.operations',
): never {
  throw new Unplanned({ outcome: 'needs-evidence', reason, remedy });
}

export function unsupported(reason: string): never {
  throw new Unplanned({ outcome: 'unsupported', reason });
}

/** The only candidate, or the only one that was chosen. */
export function theOne<Item extends { id: string }>(
  candidates: Item[],
  chosen: string[],
  what: string,
): Item | undefined {
  const picked = candidates.filter(({ id }) => chosen.includes(id));
  const [first, second] = picked.length > 0 ? picked : candidates;
  if (!second) return first;
  const ids = candidates.map(({ id }) => id);
  throw new Unplanned({
    outcome: 'ambiguous',
    candidates: ids,
    reason: `Each of these could ${what}: ${ids.join(', ')}.`,
    remedy: `--choose ${JSON.stringify(first?.id)}`,
  });
}
