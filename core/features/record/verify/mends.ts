// The other ways to write the steps that a replay may have gone wrong at.
import { isDeepStrictEqual } from 'node:util';
import { isSameSelector, type Selector } from '../../../language/element/selector.ts';
import {
  openStep,
  type Step,
  stepSelectors,
  withMainSelector,
  withTarget,
} from '../../../language/steps/step.ts';
import type { Entry } from '../journal.ts';
import { acts } from './recorded-flow.ts';

const SELECTORS_TRIED = 2;
const EARLIER_STEPS = 2;

export interface Mend {
  position: number;
  steps: Step[];
}

/** Likeliest first. With `isMissing`, the step at `position` found no element. `lost` selectors are not tried. */
export function mendsFor(
  entries: Entry[],
  first: number,
  position: number,
  isMissing: boolean,
  lost: Selector[] = [],
): Mend[] {
  const formsAt = (at: number): Mend[] => {
    const { step, forms = [] } = entries[at] ?? {};
    const { timeout, dialog, target } = step ?? {};
    return forms
      .filter(
        (steps) =>
          !isDeepStrictEqual(
            steps.map((one) => withTarget(one, target)),
            [step],
          ) && !dialog,
      )
      .map((steps) => ({
        position: at,
        steps: steps.map((one) => withTarget({ ...one, ...(timeout && { timeout }) }, target)),
      }));
  };
  const acting = entries
    .keys()
    .filter((at) => at <= position && acts(entries[at]?.step ?? {}))
    .toArray();
  const suspects = acting
    .filter((at, order) => at >= first || order >= acting.indexOf(first) - EARLIER_STEPS)
    .reverse();
  const [own, ...earlier] = suspects.map(formsAt);
  const renamed = acting.at(-1) === position ? withOtherSelectors(entries, position, lost) : [];
  return isMissing
    ? [...renamed, ...earlier.flat(), ...(own ?? [])]
    : [...(own ?? []), ...earlier.flat(), ...renamed];
}

function withOtherSelectors(entries: Entry[], position: number, lost: Selector[]): Mend[] {
  const { step = {}, selectors = [] } = entries[position] ?? {};
  const written = stepSelectors(step)[0]?.selector ?? {};
  // One that rests on the same words or the same position would fail for the same reason.
  const kindOf = (selector: typeof written): string =>
    JSON.stringify([
      selector.name ?? selector.label,
      selector.text,
      selector.id,
      selector.css,
      selector.labelMatches,
    ]);
  const others = selectors.filter(
    ({ selector }) => ![written, ...lost].some((one) => isSameSelector(selector, one)),
  );
  const kinds = Map.groupBy(others, ({ selector }) => kindOf(selector));
  return [...kinds]
    .sort(([a], [b]) => Number(a === kindOf(written)) - Number(b === kindOf(written)))
    .flatMap(([, [best]]) =>
      best ? [{ position, steps: [withMainSelector(step, best.selector)] }] : [],
    )
    .slice(0, SELECTORS_TRIED);
}

/** The entries with that mend made. Its last step has the effect. */
export function mended(entries: Entry[], { position, steps }: Mend): Entry[] {
  const entry = entries[position] as Entry;
  const isSameAction =
    steps.length === 1 && steps[0] && openStep(steps[0]).action === openStep(entry.step).action;
  const parts = steps.map((step, at): Entry => {
    const bare = {
      ...entry,
      step,
      forms: [],
      isRenamed: true,
      ...(!isSameAction && { element: undefined, selectors: [] }),
    };
    return at === steps.length - 1 ? bare : { ...bare, effect: undefined, runsOn: true };
  });
  return entries.toSpliced(position, 1, ...parts);
}
