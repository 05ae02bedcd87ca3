import { describeInPlace, quote, REDACTED } from '../../../language/element/describe.ts';
import type { Frame, Size, Snapshot, UiElement } from '../../../language/element/element.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { trimmed } from '../../../language/element/fingerprint.ts';
import type { RankedSelector } from '../../../language/element/ranking/rank.ts';
import { type Selector, wordsIn } from '../../../language/element/selector.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { holdsFigures } from '../../../language/element/ranking/volatility.ts';
import { attemptsOf, type Culprit } from '../../../engine/evidence/manifest.ts';
import type { History, StoredFingerprint } from '../../../results/history/history.ts';
import { gist } from '../../../results/reports/text.ts';
import { tokenValues, withTokens } from '../../../language/scenario/editing/selector-sites.ts';
import type { Attempt } from '../../../results/history/attempt.ts';
import {
  diffOf,
  type FileEdit,
  type ProjectSelectors,
} from '../../../project/project-selectors.ts';
import { purposeOf, substitutesFor } from '../purpose.ts';
import { activityOf, type Breakage, breakageOf } from './breakage.ts';
import { judgeCandidates } from './candidates.ts';
import { doubtAbout } from './doubt.ts';
import { leftovers, stepIn, wasSwapped } from './leftovers.ts';
import { faultsOfTheApp, sharedWords, valueThatDiffers, wrongScreen } from './objections.ts';
import { areLayers } from './matching/pairing.ts';

/** An edit of an earlier use of the same selector shifts the count of the later ones. */
const OCCURRENCES_TRIED = 8;
const RESET = 'Reset the data of the app, and repair again.';

/** An element in a stored picture. */
export interface Pictured {
  picture: string | null;
  viewport: Size;
  frame: Frame | null;
}

export interface Repair {
  scenario: string;
  file: string;
  line: number;
  outcome: 'proposed' | 'declined' | 'not-a-selector';
  from: Selector | null;
  to: Selector | null;
  reason: string;
  /** Why a proposal may be another action. It is then written only if a person accepts it, or its effect is the same. */
  doubt: string | null;
  evidence: string[];
  changes: { field: string; before: string | null; after: string | null }[];
  candidates: { ref: string; element: string; frame: Frame; score: number; stoodBeside: boolean }[];
  /** The element in the run that passed. */
  before: (Pictured & { runUuid: string }) | null;
  after: Pictured | null;
  diff: string | null;
  otherUses: { file: string; line: number }[];
}

export interface RepairMeans {
  history: History;
  /** The name under which the history has the run's target. */
  target: string;
  selectors: ProjectSelectors;
  /** For a replay: the failed runs before it, which may have left their data in the app. */
  earlier?: Attempt[];
}

export type RepairEdit = FileEdit & Partial<Pick<Repair, 'doubt'>>;

export interface Diagnosis {
  repair: Repair;
  edit?: RepairEdit;
  /** With an edit: the run in which the step last passed, and its screen. */
  passed?: { attempt: Attempt; screen: Snapshot };
}

/** What can be done about a failed attempt. With `picked`, a person has said which element is meant. */
export async function diagnose(
  attempt: Attempt,
  means: RepairMeans,
  picked?: string,
): Promise<Diagnosis> {
  return diagnoseBreakage(await breakageOf(attempt), means, picked);
}

export async function diagnoseBreakage(
  breakage: Breakage,
  means: RepairMeans,
  picked?: string,
): Promise<Diagnosis> {
  const { scenario, key, file, line, failure, culprit, screen, picture } = breakage;
  const repair: Repair = {
    scenario,
    file,
    line,
    outcome: 'declined',
    from: culprit?.bound ?? null,
    to: null,
    reason: '',
    doubt: null,
    evidence: [],
    changes: [],
    candidates: [],
    before: null,
    after: null,
    diff: null,
    otherUses: [],
  };
  const end = (outcome: Repair['outcome'], reason: string, ...evidence: string[]): Diagnosis => ({
    repair: { ...repair, outcome, reason, evidence },
  });
  const [notASelector, declined] = [end.bind(null, 'not-a-selector'), end.bind(null, 'declined')];

  if (!culprit) return notASelector('No selector failed.', gist(failure));
  if (culprit.problem === 'unfit' && !picked)
    return notASelector('The selector found its element.', gist(failure));
  if (breakage.isLate && !picked)
    return notASelector('The element came, but after the timeout.', gist(failure));
  const { earlier = [] } = means;
  const steps = earlier.map((attempt) => stepIn(attempt, breakage.step));
  const held = earlier[steps.findIndex((step) => step?.ok && !wasSwapped(step))];
  if (held && !picked)
    return notASelector(
      `This step passed in run ${held.runId}, which may have left its data in the app.`,
      gist(failure),
      RESET,
    );
  if (!screen) return declined('The run did not keep the screen on which it failed.');

  const tree = new ElementTree(screen);
  const stored = await fingerprintFor(culprit, key, tree, means);
  const passing = stored && (await attemptOf(stored, key, means));
  const old = stored?.fingerprint.screen.elements.find(({ ref }) => ref === stored.fingerprint.ref);
  const judgement = judgeCandidates(tree, culprit.bound, stored?.fingerprint);
  const proposed = judgement.outcome === 'proposed' ? judgement.candidates[0]?.element : undefined;
  const element =
    picked === undefined ? await topLayer(proposed, tree, breakage) : tree.get(picked);
  repair.after = { picture, viewport: screen.viewport, frame: element?.frame ?? null };
  repair.before = stored
    ? {
        runUuid: stored.runUuid,
        picture: stored.picture,
        viewport: stored.fingerprint.screen.viewport,
        frame: old?.frame ?? null,
      }
    : null;
  repair.changes = old && element ? changesBetween(old, trimmed(element)) : [];

  // A step that failed in the first run too did so before anything was left.
  const isNewBreak = steps[0]?.ok !== false && picked === undefined;
  const left =
    stored && isNewBreak ? await leftovers(earlier, stored.fingerprint.screen, screen) : [];
  const leftNote = `An earlier run left ${left.map((text) => quote(text)).join(', ')} in the app.`;
  const words = JSON.stringify([culprit.bound, old?.label]);
  if (left.some((text) => culprit.problem === 'ambiguous' || words.includes(text)))
    return notASelector(leftNote, gist(failure), RESET);

  if (picked === undefined) {
    const faults = faultsOfTheApp(breakage.activity, passing && (await activityOf(passing)));
    if (faults.length > 0) return notASelector('The app failed first.', ...faults);
    const elsewhere = stored && wrongScreen(stored.fingerprint, screen);
    if (elsewhere) return notASelector('The app is on another screen.', elsewhere);
    const differing = element && valueThatDiffers(tree, element, stored?.fingerprint, culprit);
    if (differing)
      return notASelector(
        'A value differs.',
        differing,
        'If the app is right, edit the step, or pick the element in the Studio.',
      );
    repair.candidates = judgement.candidates.map(({ element: one, score, was }) => ({
      ref: one.ref,
      element: describeInPlace(tree, one),
      frame: one.frame,
      score: Math.round(score * 100) / 100,
      stoodBeside: was !== undefined,
    }));
  }
  if (!element && picked) return declined('That element is not on this screen.');
  if (!element) return declined(judgement.reason, ...(left.length > 0 ? [leftNote] : []));

  try {
    const place = await means.selectors.find(file, line, culprit.bound);
    const to = replacementFor(tree, element, culprit, place.selector);
    // A position that counts leftovers would not hold without them.
    if (to.index !== undefined && left.length > 0) return notASelector(leftNote, RESET);
    const edit = await means.selectors.replace(place, to);
    const otherUses = (await means.selectors.otherUses(place)).map((use) => ({
      file: use.file,
      line: use.line,
    }));
    const reason = picked ? `You picked ${describeInPlace(tree, element)}.` : judgement.reason;
    const proposal = { line: place.line, from: place.selector, to, diff: diffOf(edit), otherUses };
    const doubt = doubtAbout(tree, element, stored?.fingerprint, culprit) ?? null;
    return {
      repair: { ...end('proposed', reason).repair, ...proposal, doubt },
      edit: { ...edit, doubt },
      passed: passing && { attempt: passing, screen: stored.fingerprint.screen },
    };
  } catch (error) {
    if (error instanceof UserError) return declined(explainError(error));
    throw error;
  }
}

async function topLayer(
  element: UiElement | undefined,
  tree: ElementTree,
  breakage: Breakage,
): Promise<UiElement | undefined> {
  const layers = tree.elements.filter(
    (one) => element && one !== element && areLayers(one, element),
  );
  const cover = element && layers.length > 0 ? await breakage.coverOf?.(element) : undefined;
  return layers.find(({ ref }) => ref === cover?.ref) ?? element;
}

function replacementFor(
  tree: ElementTree,
  element: UiElement,
  { bound, path }: Culprit,
  written: Selector,
): Selector {
  const values = tokenValues(written, bound) ?? new Map<string, string>();
  const ranked = substitutesFor(tree, element, { written: bound, purpose: purposeOf(path) });
  const keysOf = (selector: Selector): string => Object.keys(selector).sort().join();
  const hasFigures = holdsFigures(wordsIn(bound) ?? '');
  // A label that holds a price also checks it. Otherwise the best is the one that changes the least.
  const merit = ({ selector, grade }: RankedSelector): number =>
    2 * Number(hasFigures && wordsIn(selector) === element.label) +
    Number((hasFigures || grade === ranked[0]?.grade) && keysOf(selector) === keysOf(written));
  const usable = ranked
    .toSorted((a, b) => merit(b) - merit(a))
    .flatMap(({ selector }) => withTokens(selector, values) ?? [])
    .find((selector) => !JSON.stringify(selector).includes(REDACTED));
  if (usable) return usable;
  const name = describeInPlace(tree, element);
  const tokens = [...values.keys()].join(' and ');
  throw tokens && ranked.length > 0
    ? new UserError(
        `The element is now ${name}, and no selector for it uses ${tokens}.`,
        'if the app is right, change the value where it is given',
      )
    : new UserError(`No selector names ${name} alone and keeps what the step expects of it.`);
}

async function fingerprintFor(
  { selector, occurrence }: Culprit,
  key: string,
  { snapshot }: ElementTree,
  { history, target }: RepairMeans,
): Promise<StoredFingerprint | undefined> {
  let best: { stored: StoredFingerprint; shared: number } | undefined;
  for (let later = 0; later < OCCURRENCES_TRIED; later++) {
    const stored = await history.fingerprint({
      target,
      key,
      selector,
      occurrence: occurrence + later,
    });
    if (!stored) break;
    const shared = sharedWords(stored.fingerprint, snapshot);
    if (!best || shared > best.shared + 0.1) best = { stored, shared };
  }
  return best?.stored;
}

async function attemptOf(
  { runUuid }: StoredFingerprint,
  key: string,
  { history }: RepairMeans,
): Promise<Attempt | undefined> {
  const run = await history.get(runUuid);
  const record = run?.manifest.scenarios.flatMap(attemptsOf).findLast((one) => one.key === key);
  return run && record && { runId: run.manifest.runId, directory: run.directory, record };
}

function changesBetween(old: UiElement, current: UiElement): Repair['changes'] {
  const [before, after] = [old, current].map(({ identifier, role, label, attributes }) => {
    const { id: htmlId, ...others } = attributes;
    const rest = Object.entries(others).filter(([, value]) => value !== identifier);
    return new Map(
      Object.entries({
        id: identifier,
        role,
        label,
        'HTML id': htmlId,
        ...Object.fromEntries(rest),
      }),
    );
  });
  return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])]
    .map((field) => ({
      field,
      before: before?.get(field) ?? null,
      after: after?.get(field) ?? null,
    }))
    .filter((change) => change.before !== change.after);
}
