import { explainError, UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { findAll, resolveOne } from '../../element/match.ts';
import { cssOf, type Selector } from '../../element/selector.ts';
import type { ElementTree } from '../../element/tree.ts';
import { type Assertion, assertionNeeds, assertionSelectors, openAssertion } from '../assertion.ts';
import type { AssertionContext, AssertionResult, Exhibits, StepContext } from '../definition.ts';
import { ambiguousFailure, missingFailure } from './failures.ts';
import { type Blame, Unmet } from './screen.ts';
import { mapStrings } from '../schema/tokens.ts';

const NO_KIT =
  'The app reports its requests only with the kit in its debug build, and none has reported';

/** An assertion's selector names no element, or several. */
class Unresolved extends Error {
  readonly selector: Selector;

  constructor(selector: Selector) {
    super('unresolved selector');
    this.selector = selector;
  }
}

interface Verdict {
  entry: Assertion;
  objection: string | Unresolved | undefined;
  exhibits: Exhibits;
  tree: ElementTree;
  blamed?: [Selector, Blame];
}

/** Ends an objection's first line with how long it was waited out. */
export function withWait(objection: string, waited: string): string {
  return objection.replace(/$/m, `${waited}.`);
}

/** One look, with no waiting. */
export async function holdsNow(entry: Assertion, context: StepContext): Promise<boolean> {
  const [verdict] = await judgeAll([entry], context);
  return verdict?.objection === undefined;
}

/** Whether it holds of the quiet app. */
export function holdsOnceQuiet(entry: Assertion, context: StepContext): Promise<boolean> {
  const { screen } = context;
  return screen.poll(async (isLast) => {
    const { busy } = await screen.activity('judge', isLast);
    const [verdict] = busy ? [] : await judgeAll([entry], context);
    if (!verdict) return busy ?? false;
    const holds = verdict.objection === undefined;
    // What was found is there, whatever else an unread iframe holds.
    const isSure = entry.exists?.negate ? !holds : holds && !countsAbsent(entry);
    const blind = isSure ? undefined : screen.blindSpot(verdict.tree, selectorsOf([entry]));
    return blind ? new Unmet('an iframe', () => blind) : holds;
  });
}

function needsQuiet(entry: Assertion): boolean {
  const { args, definition } = openAssertion(entry);
  return definition.needsQuiet?.(args) ?? false;
}

/** Whether it would hold wrongly if some elements went unread. */
function countsAbsent(entry: Assertion): boolean {
  return Boolean(entry.exists ?? entry.count) && needsQuiet(entry);
}

function saysNone({ exists, count }: Assertion): boolean {
  return exists?.negate === true || (count?.equals ?? count?.atMost) === 0;
}

function selectorsOf(list: Assertion[]): Selector[] {
  return list.flatMap(assertionSelectors).map(({ selector }) => selector);
}

/**
 * Judges the list on one snapshot, again and again until all of it holds or time is up. With
 * `mindsAlerts`, an alert that the last action raised fails a check of absence at once.
 */
export async function awaitAssertions(
  list: Assertion[],
  context: StepContext,
  mindsAlerts = false,
): Promise<void> {
  const { screen, report } = context;
  const resultOf = async (verdict: Verdict, waited: string): Promise<AssertionResult> => {
    const { entry, objection, exhibits, blamed } = verdict;
    if (blamed) screen.blame(...blamed);
    const { kind, args } = openAssertion(entry);
    const detail = `${kind} ${inlineYaml(mapStrings(args, screen.conceal))}`;
    const reason =
      objection instanceof Unresolved
        ? await explainUnresolved(objection.selector, context)
        : objection && withWait(objection, waited);
    return { ok: !reason, kind, detail, reason: reason ?? null, from: entry.from, ...exhibits };
  };

  // In order, as the first selector that failed is the step's culprit.
  const conclude = async (verdicts: Verdict[], waited = ''): Promise<void> => {
    report.assertions = [];
    for (const verdict of verdicts) {
      for (const { selector } of assertionSelectors(verdict.entry)) {
        const found = resolveOne(verdict.tree, selector);
        if (found.outcome === 'found') await screen.noteFound(selector, found.element);
      }
      report.assertions.push(await resultOf(verdict, waited));
    }
  };

  const failure = async (
    verdicts: Verdict[],
    waited: string,
    remedy?: string,
  ): Promise<UserError> => {
    await conclude(verdicts, waited);
    const failed = report.assertions.filter(({ ok }) => !ok);
    const lines = failed.flatMap(({ detail, reason }) =>
      list.length > 1 ? [detail, reason?.replace(/^/gm, '  ')] : [reason],
    );
    return new UserError(lines.join('\n'), remedy);
  };

  const awaitsQuiet = list.some(needsQuiet);
  // A request that was sent counts, whatever comes of it.
  const needsOutcome = list
    .filter(needsQuiet)
    .some((entry) => !assertionNeeds(entry).includes('network'));
  await screen.poll(async (isLast) => {
    const { busy, raised } = awaitsQuiet
      ? await screen.activity('judge', isLast, needsOutcome)
      : {};
    const verdicts = await judgeAll(list, context);
    const unwanted = verdicts.flatMap(({ entry, tree }) =>
      mindsAlerts && saysNone(entry)
        ? selectorsOf([entry]).flatMap((selector) => findAll(tree, selector))
        : [],
    );
    // An error that dismisses itself must not be waited out.
    if (unwanted.some(({ ref }) => raised?.includes(ref)))
      throw await failure(
        verdicts,
        '',
        '`wait: { until: { gone } }` if it is meant to come and go',
      );
    if (verdicts.every(({ objection }) => objection === undefined)) {
      const blind = verdicts
        .filter(({ entry }) => countsAbsent(entry))
        .map(({ entry, tree }) => screen.blindSpot(tree, selectorsOf([entry])))
        .find(Boolean);
      if (busy || blind) return blind ? new Unmet('an iframe', () => blind) : busy;
      context.services.confirmHeld({
        absent: mindsAlerts ? selectorsOf(list.filter(saysNone)) : [],
        findsNothing: list.every(saysNone),
      });
      await conclude(verdicts);
      return undefined;
    }
    return new Unmet('the assertions to hold', () => failure(verdicts, screen.waited));
  });
}

async function judgeAll(list: Assertion[], context: StepContext): Promise<Verdict[]> {
  const selectors = selectorsOf(list);
  const isWhole = list.some((entry) => openAssertion(entry).definition.needsWholeTree);
  const tree = await context.screen.read(isWhole ? { css: cssOf(selectors) } : { only: selectors });
  const verdicts = [];
  // One at a time, as two pictures would undo each other's blacking out.
  for (const entry of list) verdicts.push(await judge(entry, list, tree, context));
  return verdicts;
}

async function judge(
  entry: Assertion,
  list: Assertion[],
  tree: ElementTree,
  { app, screen, services, report }: StepContext,
): Promise<Verdict> {
  const { kind, args, definition } = openAssertion(entry);
  const exhibits: Exhibits = {};
  let blamed: Verdict['blamed'];
  const context: AssertionContext = {
    tree,
    app,
    services,
    conceal: screen.conceal,
    peers: list.flatMap((other) => (kind in other ? [other[kind]] : [])),
    exhibit: (more) => void Object.assign(exhibits, more),
    covered: (selector, cover) => void (blamed = [selector, { problem: 'unfit', cover }]),
    missing(selector) {
      throw new Unresolved(selector);
    },
    one(selector) {
      const found = resolveOne(tree, selector);
      if (found.outcome !== 'found') throw new Unresolved(selector);
      report.target ??= found.element;
      return found.element;
    },
  };
  try {
    const isUnseen = assertionNeeds(entry).includes('network') && !(await app.seesRequests());
    const objection = isUnseen ? NO_KIT : await definition.judge(args, context);
    return { entry, exhibits, tree, objection, blamed };
  } catch (error) {
    if (error instanceof Unresolved) return { entry, exhibits, tree, objection: error };
    throw error;
  }
}

async function explainUnresolved(selector: Selector, { screen }: StepContext): Promise<string> {
  const scene = await screen.scene([selector]);
  const found = resolveOne(scene.tree, selector);
  screen.blame(selector, { problem: found.outcome === 'found' ? 'late' : found.outcome });
  return explainError(
    found.outcome === 'ambiguous'
      ? ambiguousFailure(found.candidates, scene, { asker: 'this check', rewrite: inlineYaml })
      : missingFailure(selector, { ...scene, isCheck: true }),
  );
}
