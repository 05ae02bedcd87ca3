// A replay starts from whatever the runs before it left in the app. No selector is at fault for that.
import type { Snapshot } from '../../../language/element/element.ts';
import { isWrite, valuesIn } from '../../../engine/effect/requests.ts';
import type { StepRecord } from '../../../engine/evidence/manifest.ts';
import { type Attempt, requestsOf } from '../../../results/history/attempt.ts';
import type { StepName } from './breakage.ts';
import { withoutFigures } from './wording.ts';

/** Starts the warning of a step that ran with another selector than its title has. */
export const SWAPPED = 'Repair tried';

export function wasSwapped(step: StepRecord | undefined): boolean {
  return step?.warnings.some((text) => text.startsWith(SWAPPED)) ?? false;
}

export function stepIn({ record }: Attempt, name: StepName | undefined): StepRecord | undefined {
  return record.steps.filter(({ title }) => title === name?.title)[name?.round ?? 0];
}

/** The texts that the earlier runs wrote to the app, and that stand more often than when the step passed. */
export async function leftovers(
  earlier: Attempt[],
  then: Snapshot,
  now: Snapshot,
): Promise<string[]> {
  const requests = (await Promise.all(earlier.map(requestsOf))).flatMap((log) => log ?? []);
  // Apps tell a second record from the first by a figure, as in Untitled1.
  const written = new Set(
    requests
      .filter(({ method }) => isWrite(method))
      .flatMap(({ requestBody, responseBody }) => [requestBody, responseBody])
      .flatMap((body) => valuesIn(body ?? '').map(withoutFigures)),
  );
  const mostAlike = ({ elements }: Snapshot, words: string): number => {
    const saying = elements.filter(({ text }) => withoutFigures(text) === words);
    const kinds = Map.groupBy(saying, ({ attributes }) => `${attributes.tag} ${attributes.class}`);
    return Math.max(0, ...kinds.values().map(({ length }) => length));
  };
  const shown = Map.groupBy(now.elements, ({ text }) => withoutFigures(text));
  return [...shown]
    .filter(([words]) => /\p{L}{2}/u.test(words) && written.has(words))
    .filter(([words]) => mostAlike(now, words) > mostAlike(then, words))
    .flatMap(([, elements]) => [...new Set(elements.map(({ text }) => text.trim()))]);
}
