import { explainError, UserError } from '../element/errors.ts';
import { inlineYaml } from '../element/inline-yaml.ts';
import { resolveOne } from '../element/match.ts';
import type { Selector } from '../element/selector.ts';
import type { ElementTree } from '../element/tree.ts';
import { type Assertion, assertionSelectors, openAssertion } from './assertion.ts';
import type { AssertionContext, AssertionResult, StepContext } from './definition.ts';
import { ambiguousFailure, missingFailure } from './failures.ts';
import { Unmet } from './screen.ts';
import { mapStrings } from './tokens.ts';

/** An assertion's selector names no element, or several. */
class Unresolved extends Error {
  readonly selector: Selector;

  constructor(selector: Selector) {
    super('unresolved selector');
    this.selector = selector;
  }
}

/** Judges the list on one snapshot, again and again until all of it holds or time is up. */
export async function awaitAssertions(list: Assertion[], context: StepContext): Promise<void> {
  const { screen, report } = context;
  const selectors = list.flatMap(assertionSelectors).map(({ selector }) => selector);
  const record = (reasons: (string | undefined)[]): AssertionResult[] =>
    list.map((entry, at) => {
      const { kind, args } = openAssertion(entry);
      const reason = reasons[at] ?? null;
      const detail = `${kind} ${inlineYaml(mapStrings(args, screen.conceal))}`;
      return { ok: reason === null, kind, detail, reason };
    });

  await screen.poll(async () => {
    const tree = await screen.read({ only: selectors });
    const verdicts = await Promise.all(list.map((entry) => judge(entry, tree, context)));
    if (verdicts.every((verdict) => verdict === undefined)) {
      report.assertions = record([]);
      return undefined;
    }
    return new Unmet('the assertions to hold', async () => {
      const reasons = await Promise.all(
        verdicts.map(async (verdict) =>
          verdict instanceof Unresolved
            ? explainUnresolved(verdict.selector, context)
            : verdict && `${verdict}${screen.waited}.`,
        ),
      );
      report.assertions = record(reasons);
      const failed = report.assertions.filter(({ ok }) => !ok);
      const lines = failed.flatMap(({ detail, reason }) =>
        list.length > 1 ? [detail, reason?.replace(/^/gm, '  ')] : [reason],
      );
      return new UserError(lines.join('\n'));
    });
  });
}

async function judge(
  entry: Assertion,
  tree: ElementTree,
  { app, screen, report }: StepContext,
): Promise<string | Unresolved | undefined> {
  const { args, definition } = openAssertion(entry);
  const context: AssertionContext = {
    tree,
    app,
    conceal: screen.conceal,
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
    return await definition.judge(args, context);
  } catch (error) {
    if (error instanceof Unresolved) return error;
    throw error;
  }
}

async function explainUnresolved(selector: Selector, { screen }: StepContext): Promise<string> {
  const scene = await screen.scene([selector]);
  const found = resolveOne(scene.tree, selector);
  return explainError(
    found.outcome === 'ambiguous'
      ? ambiguousFailure(found.candidates, scene, { asker: 'this check', rewrite: inlineYaml })
      : missingFailure(selector, scene),
  );
}
