// Signs on a run's screens.
import { parse } from 'yaml';
import { describeElement, describeInPlace } from '../../../language/element/describe.ts';
import type { Snapshot } from '../../../language/element/element.ts';
import type { Fingerprint } from '../../../language/element/fingerprint.ts';
import { findDistinct } from '../../../language/element/match.ts';
import { cssOf, type Selector } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import type { FingerprintRecord, StepRecord } from '../../../engine/evidence/manifest.ts';
import { treeOf } from '../../../results/history/attempt.ts';
import { purposeOf } from '../purpose.ts';
import { judgeCandidates } from '../repair/candidates.ts';
import { valueThatDiffers, wrongScreen } from '../repair/objections.ts';
import type { FailedSample, Sample, Samples, Sign } from './evidence.ts';

function printIn(
  samples: Sample[],
  { selector, occurrence }: { selector: string; occurrence: number },
): Fingerprint | undefined {
  return samples
    .flatMap(({ fingerprints }) => fingerprints)
    .find((one) => one.selector === selector && one.occurrence === occurrence)?.fingerprint;
}

function nameIn({ screen, ref }: Fingerprint): string {
  const tree = new ElementTree(screen);
  const element = tree.get(ref);
  return element ? describeInPlace(tree, element) : 'an element';
}

export function cover(
  { culprit, step, screen }: FailedSample,
  passing: Sample[],
): Sign | undefined {
  if (culprit?.cover)
    return { name: 'cover', text: `${culprit.cover} lay over the target`, step: step?.index };
  // A dialog can take the focus or make the page inert without lying over anything.
  const isDialog = ({ role }: { role: string | null }): boolean =>
    role === 'dialog' || role === 'alertdialog';
  const seen = passing.flatMap(({ fingerprints }) =>
    fingerprints.flatMap((one) => one.fingerprint.screen.elements.filter(isDialog)),
  );
  const dialog = screen?.elements
    .filter(isDialog)
    .find(
      ({ label }) =>
        !seen.some((one) => one.label?.slice(0, 20) === label?.replace(/\s+/g, ' ').slice(0, 20)),
    );
  return (
    dialog && { name: 'cover', text: `${describeElement(dialog)} was open`, step: step?.index }
  );
}

/** The element was there, but the selector did not name it alone. */
export function misnamed(
  { culprit, step, screen }: FailedSample,
  passing: Sample[],
): Sign | undefined {
  if (!culprit || !screen) return undefined;
  const { selector, bound, problem, path } = culprit;
  const tree = new ElementTree(screen);
  if (problem === 'ambiguous') {
    const count = cssOf([bound]).length === 0 ? findDistinct(tree, bound).length : 'several';
    return { name: 'twins', text: `${selector} matched ${count} elements`, step: step?.index };
  }
  const print = printIn(passing, culprit);
  if (problem !== 'missing' || !print || wrongScreen(print, screen)) return undefined;
  const { outcome, candidates } = judgeCandidates(tree, bound, print);
  const element = outcome === 'proposed' ? candidates[0]?.element : undefined;
  // Where a check finds other words, the app has done something else.
  if (!element || (purposeOf(path) !== 'action' && valueThatDiffers(tree, element, print, culprit)))
    return undefined;
  const text = `${selector} found nothing. The element, ${nameIn(print)} when it passed, was ${describeInPlace(tree, element)}`;
  return { name: 'renamed', text, step: step?.index };
}

/** A selector found an element, but not the one that it finds in passing runs. */
export function mistaken(sample: FailedSample, passing: Sample[]): Sign | undefined {
  const { fingerprints, record, screen, step } = sample;
  const findsAnother = (
    use: Pick<FingerprintRecord, 'selector' | 'occurrence'>,
    { screen: now, ref }: Fingerprint,
  ): string | undefined => {
    const print = printIn(passing, use);
    const tree = new ElementTree(now);
    const judgement = print && judgeCandidates(tree, {}, print);
    const meant = judgement?.outcome === 'proposed' ? judgement.candidates[0]?.element : undefined;
    if (!meant || meant.ref === ref) return undefined;
    return `${use.selector} found ${nameIn({ screen: now, ref })}, and not ${describeInPlace(tree, meant)} as when it passed`;
  };
  for (const use of fingerprints) {
    const text = findsAnother(use, use.fingerprint);
    const at = record.steps.filter(({ title }) => title.includes(use.selector))[
      Math.max(use.occurrence, 0)
    ];
    if (text) return { name: 'mistaken', text, step: at?.index };
  }
  // The failing check itself has no fingerprint, but its element is on the kept screen.
  const title = step?.title ?? record.expect_results.find(({ ok }) => !ok)?.detail ?? '';
  const kept = new Set(fingerprints.map((one) => `${one.occurrence} ${one.selector}`));
  const use = passing[0]?.fingerprints.find(
    (one) => !kept.has(`${one.occurrence} ${one.selector}`) && title.includes(one.selector),
  );
  const found = use && screen && foundBy(use.selector, screen);
  const text = use && screen && found && findsAnother(use, { screen, ref: found });
  return text ? { name: 'mistaken', text, step: step?.index } : undefined;
}

function foundBy(written: string, screen: Snapshot): string | undefined {
  const selector = parse(written) as Selector;
  if (cssOf([selector]).length > 0) return undefined;
  const [only, another] = findDistinct(new ElementTree(screen), selector);
  return another ? undefined : only?.ref;
}

/** The first action that changes the screen in passing runs, and left it as it was in the failing ones. */
export async function idleInput({ passing, failing }: Samples): Promise<Sign | undefined> {
  const contentOf = (screen: Snapshot | undefined): string | undefined =>
    screen &&
    JSON.stringify(
      screen.elements.map(({ label, value, traits }) => [label?.replace(/\d/g, ''), value, traits]),
    );
  const hadEffect = async (sample: Sample, { index }: StepRecord): Promise<boolean | undefined> => {
    const { steps } = sample.record;
    const next = steps.find((one) => one.index > index && one.ok && one.actuations.length > 0);
    const until = next ? steps.filter((one) => one.index < next.index) : [...steps, sample.record];
    const [before, after] = await Promise.all(
      [
        steps.find((one) => one.index === index - 1),
        until.findLast(({ artifacts }) => artifacts.some(({ kind }) => kind === 'elements')),
      ].map(async (part) => contentOf(part && (await treeOf(sample, part.artifacts)))),
    );
    const print = index === 0 ? sample.fingerprints[0]?.fingerprint.screen : undefined;
    if (before === undefined && print && after !== undefined) {
      const words = (screen: Snapshot): string =>
        screen.elements.map(({ text }) => text.slice(0, 60).replace(/\d/g, '').trim()).join();
      const last = await treeOf(
        sample,
        (next ? until.at(-1) : (steps.find(({ ok }) => !ok) ?? sample.record))?.artifacts ?? [],
      );
      return last && words(last) !== words(print);
    }
    return before === undefined || after === undefined ? undefined : before !== after;
  };
  for (const step of failing[0]?.record.steps.filter(
    ({ ok, actuations }) => ok && actuations.length > 0,
  ) ?? []) {
    const effects = (samples: Sample[]): Promise<(boolean | undefined)[]> =>
      Promise.all(samples.map((one) => hadEffect(one, step)));
    if (
      (await effects(failing)).every((one) => one === false) &&
      (await effects(passing)).every(Boolean)
    )
      return {
        name: 'idle',
        text: `${step.title} (line ${step.line}) changed nothing on the screen`,
        step: step.index,
      };
  }
  return undefined;
}
