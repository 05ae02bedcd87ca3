import type { Driver } from '../../engine/driver.ts';
import { describeElement } from '../../language/element/describe.ts';
import type { Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import { type Step } from '../../language/steps/step.ts';
import type { Approach } from './input/approach.ts';
import type { Journal } from './journal.ts';
import type { Located, Locator } from './locate.ts';
import type { SecretStore } from '../../services/studio/secret-store.ts';
import type { StepWriter, Writing } from './step-writer.ts';
import type { Suggestions } from './suggestions.ts';

/** What the parts of the recorder share. */
export interface RecordingContext {
  app: Driver;
  masker: Masker;
  secrets: SecretStore;
  steps: StepWriter;
  approach: Approach;
  journal: Journal;
  /** The seconds that a step waits by itself. */
  timeout: number;
  locator: Locator;
  suggestions: Suggestions;
}

/** An element that a step is about to be written for. */
export interface Subject extends Located {
  /** The best selector, as a scenario spells it. */
  selector: Selector;
  /** Writes the hovers and the scroll that have to come first, once, and then the step. */
  write(step: Step, writing?: Writing): void;
}

/** Must be called before the input, while the screen is as the step will find it. */
export async function subjectOf(
  located: Located | undefined,
  { approach, secrets, steps, masker, journal, timeout }: RecordingContext,
  { mustBeInView = false, warns = true } = {},
): Promise<Subject | undefined> {
  if (!located) return undefined;
  // A replay looks for the element before its pointer is there.
  const steady = located.selectors.filter(
    ({ selector: { name, label, labelMatches } }) => (name ?? label ?? labelMatches) === undefined,
  );
  const isRenamed = approach.hovers.renamedByHover.has(located.element.ref) && steady.length > 0;
  const selectors = (isRenamed ? steady : located.selectors).map((one) => ({
    ...one,
    selector: secrets.phraseSelector(one.selector),
  }));
  const selector = selectors[0]?.selector;
  if (!selector) {
    if (warns)
      steps.warn(
        `No selector names ${describeElement(located.element, masker.text)} alone, so that was not recorded.`,
      );
    return undefined;
  }
  const leadIn = await approach.stepsTo(located, mustBeInView);
  const turn = approach.scrolls.turnOfWheel;
  const waited = journal.waitedFor(located.element);
  const patience = waited > timeout * 0.8 && { timeout: Math.ceil(waited / 2.5) * 5 };
  const element = approach.hovers.renamedByHover.has(located.element.ref)
    ? undefined
    : located.element;
  const write: Subject['write'] = (step, writing) => {
    if (leadIn.length > 0) approach.reset();
    for (const earlier of leadIn.splice(0))
      steps.append(earlier, {
        isAside: true,
        forms: earlier.scroll && turn.length > 0 ? [turn] : [],
      });
    steps.write({ ...step, ...patience }, { element, selectors, ...writing });
  };
  return { ...located, selectors, selector, write };
}

/** The element that the user's next input is for. */
export async function inputSubject(
  ref: string | undefined,
  context: RecordingContext,
  warns = true,
): Promise<Subject | undefined> {
  const located = await context.locator.locate(ref);
  if (located) noteScreen(located.tree, context);
  return subjectOf(located, context, { warns });
}

/** Takes the screen as it is before an input. */
function noteScreen(tree: ElementTree, { suggestions, journal }: RecordingContext): void {
  suggestions.startFrom(tree);
  journal.noteBefore(tree.snapshot);
}

/** For input that has no element. It writes the scroll or the hover that came before it. */
export async function prepareInput(context: RecordingContext): Promise<void> {
  const { app, approach, steps } = context;
  const tree = new ElementTree(await app.snapshot({ detail: true }));
  noteScreen(tree, context);
  for (const step of await approach.leftOver(tree)) steps.append(step, { isAside: true });
}
