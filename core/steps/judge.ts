import { explainError, UserError } from '../element/errors.ts';
import { inlineYaml } from '../element/inline-yaml.ts';
import { resolveOne } from '../element/match.ts';
import { cssOf, type Selector } from '../element/selector.ts';
import type { ElementTree } from '../element/tree.ts';
import { type Assertion, assertionSelectors, openAssertion } from './assertion.ts';
import type { AssertionContext, AssertionResult, Exhibits, StepContext } from './definition.ts';
import { ambiguousFailure, missingFailure } from './failures.ts';
import { type Blame, Unmet } from './screen.ts';
import { mapStrings } from './tokens.ts';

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

/** Judges the list on one snapshot, again and again until all of it holds or time is up. */
export async function awaitAssertions(list: Assertion[], context: StepContext): Promise<void> {
  const { screen, report } = context;
  const resultOf = async (verdict: Verdict): Promise<AssertionResult> => {
    const { entry, objection, exhibits, blamed } = verdict;
    if (blamed) screen.blame(...blamed);
    const { kind, args } = openAssertion(entry);
    const detail = `${kind} ${inlineYaml(mapStrings(args, screen.conceal))}`;
    const reason =
      objection instanceof Unresolved
        ? await explainUnresolved(objection.selector, context)
        : objection && withWait(objection, screen.waited);
    return { ok: !reason, kind, detail, reason: reason ?? null, from: entry.from, ...exhibits };
  };

  // In order, as the first selector that failed is the step's culprit.
  const conclude = async (verdicts: Verdict[]): Promise<void> => {
    report.assertions = [];
    for (const verdict of verdicts) {
      for (const { selector } of assertionSelectors(verdict.entry)) {
        const found = resolveOne(verdict.tree, selector);
        if (found.outcome === 'found') await screen.noteFound(selector, found.element);
      }
      report.assertions.push(await resultOf(verdict));
    }
  };

  await screen.poll(async () => {
    const verdicts = await judgeAll(list, context);
    if (verdicts.every(({ objection }) => objection === undefined)) {
      await conclude(verdicts);
      return undefined;
    }
    return new Unmet('the assertions to hold', async () => {
      await conclude(verdicts);
      const failed = report.assertions.filter(({ ok }) => !ok);
      const lines = failed.flatMap(({ detail, reason }) =>
        list.length > 1 ? [detail, reason?.replace(/^/gm, '  ')] : [reason],
      );
      return new UserError(lines.join('\n'));
    });
  });
}

async function judgeAll(list: Assertion[], context: StepContext): Promise<Verdict[]> {
  const selectors = list.flatMap(assertionSelectors).map(({ selector }) => selector);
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
    const objection = await definition.judge(args, context);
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
      : missingFailure(selector, scene),
  );
}
