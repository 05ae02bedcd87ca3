import type { Driver } from '../../engine/driver.ts';
import { describeElement } from '../../language/element/describe.ts';
import type { Selector } from '../../language/element/selector.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import { type Step, stepSelectors, withMainSelector } from '../../language/steps/step.ts';
import type { Approach } from './approach.ts';
import type { Located, Locator } from './locate.ts';
import type { SecretStore } from '../../services/studio/secret-store.ts';
import type { StepWriter } from './step-writer.ts';
import type { Suggestions } from './suggestions.ts';

/** What the parts of the recorder share. */
export interface RecordingContext {
  app: Driver;
  masker: Masker;
  secrets: SecretStore;
  steps: StepWriter;
  approach: Approach;
  locator: Locator;
  suggestions: Suggestions;
}

/** An element that a step is about to be written for. */
export interface Subject extends Located {
  /** The best selector, as a scenario spells it. */
  selector: Selector;
  /** Writes the hovers and the scroll that have to come first, once, and then the step. */
  write(step: Step, tag?: string): void;
}

/** Must be called before the input, while the screen is as the step will find it. */
export async function subjectOf(
  located: Located | undefined,
  { approach, secrets, steps, masker }: RecordingContext,
  mustBeInView = false,
): Promise<Subject | undefined> {
  if (!located) return undefined;
  // A replay looks for the element before its pointer is there.
  const steady = located.selectors.filter(
    ({ selector: { label, labelMatches } }) => (label ?? labelMatches) === undefined,
  );
  const isRenamed = approach.renamedByHover.has(located.element.ref) && steady.length > 0;
  const selectors = (isRenamed ? steady : located.selectors).map((one) => ({
    ...one,
    selector: secrets.phraseSelector(one.selector),
  }));
  const selector = selectors[0]?.selector;
  if (!selector) {
    steps.warn(
      `No selector names ${describeElement(located.element, masker.text)} alone, so that was not recorded.`,
    );
    return undefined;
  }
  const leadIn = (await approach.stepsTo(located, mustBeInView)).map((step) =>
    withMainSelector(step, secrets.phraseSelector(stepSelectors(step)[0]?.selector ?? {})),
  );
  const write: Subject['write'] = (step, tag) => {
    if (leadIn.length > 0) approach.reset();
    for (const earlier of leadIn.splice(0)) steps.append(earlier);
    steps.write(step, selectors, tag);
  };
  return { ...located, selectors, selector, write };
}

/** The element that the user's next input is for. */
export async function inputSubject(
  ref: string | undefined,
  context: RecordingContext,
): Promise<Subject | undefined> {
  const located = await context.locator.locate(ref);
  if (located) context.suggestions.startFrom(located.tree);
  return subjectOf(located, context);
}
