import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Selector } from '../../element/selector.ts';
import type { App } from '../app.ts';
import {
  type Assertion,
  assertion,
  assertionNeeds,
  assertionSelectors,
  openAssertion,
} from '../assertion.ts';
import { countRequests } from '../assertions/network.ts';
import { defineStep, type StepContext, under } from '../definition.ts';
import { either, exactlyOne, fields, isMap, list, oneOf, seconds } from '../schema/fields.ts';
import { awaitAssertions, withWait } from '../waiting/judge.ts';
import type { RequestMatcher } from '../requests.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';

const EQUAL_READS_TO_SETTLE = 3;

export const assert = defineStep({
  description: 'Judges a list of assertions on one snapshot, again and again until all hold.',
  example: '[{ text: { sel: { id: cart.total }, equals: $14.50 } }]',
  schema: list(assertion).min(1, 'must not be empty'),
  needs: (entries) => entries.flatMap(assertionNeeds),
  selectors: (entries) => entries.flatMap((entry, at) => under([at], assertionSelectors(entry))),
  isCheck: true,
  subject: (entries) => entries.map(assertionSubject).join(', '),
  sets: (entries) => entries.flatMap(savedBy),
  run: (entries, context) => awaitAssertions(entries, context, context.followsAction),
});

function savedBy(entry: Assertion): string[] {
  const { args, definition } = openAssertion(entry);
  return definition.sets?.(args) ?? [];
}

/** The kind and what it is about. The expected value is left out, as it may be a credential. */
export function assertionSubject(entry: Assertion): string {
  const { kind, args, definition } = openAssertion(entry);
  const subject = kind === 'exists' ? args : (assertionSelectors(entry)[0]?.selector ?? args);
  return `${kind} ${definition.subject?.(args) ?? inlineYaml(subject)}`;
}

type Until = 'screenChanged' | 'settled' | { gone: Selector } | Assertion;

const until = either(
  isMap,
  either((value) => isMap(value) && 'gone' in value, fields({ gone: selector }), assertion),
  oneOf(['screenChanged', 'settled']),
);

export const wait = defineStep({
  description:
    'Waits `for` a selector to match, or `until` one is `gone`, an assertion holds (a `request`: at least `count` times), the screen has changed (`screenChanged`) or it has `settled`: the app is quiet, and shows the same in three reads.',
  example: '{ until: { gone: { label: Loading } }, timeout: 10 }',
  schema: fields(
    { for: selector.optional(), until: until.optional(), timeout: seconds.optional() },
    { example: '{ for: { label: Ready } }' },
  ).superRefine(exactlyOne('for', 'until')),
  isCheck: true,
  sets: (args) => (isAssertion(args.until) ? savedBy(args.until) : []),
  needs: (args) => (isAssertion(args.until) ? assertionNeeds(args.until) : []),
  selectors(args) {
    if (args.for) return [{ path: ['for'], selector: args.for }];
    if (isAssertion(args.until)) return under(['until'], assertionSelectors(args.until));
    return isMap(args.until) ? [{ path: ['until', 'gone'], selector: args.until.gone }] : [];
  },
  subject(args) {
    if (args.for) return `for ${inlineYaml(args.for)}`;
    return `until ${isAssertion(args.until) ? assertionSubject(args.until) : inlineYaml(args.until)}`;
  },
  async run({ for: wanted, until }, context) {
    if (until === 'screenChanged') return awaitChange(context);
    if (until === 'settled') return awaitStillness(context);
    if (isAssertion(until) && until.request) return awaitRequests(until.request, context);
    if (isAssertion(until)) return awaitAssertions([until], context);
    const exists = until ? { sel: until.gone, negate: true } : wanted;
    return awaitAssertions([{ exists }], context);
  },
});

function isAssertion(until: Until | undefined): until is Assertion {
  return isMap(until) && !('gone' in until);
}

/** Unlike the assertion, a wait is content with more than it asked for. */
async function awaitRequests(matcher: RequestMatcher, context: StepContext): Promise<void> {
  const { app, screen } = context;
  await screen.poll(async () => {
    const objection = countRequests(
      await app.exchanges(),
      matcher,
      { atLeast: matcher.count ?? 1 },
      screen.conceal,
    );
    if (objection === undefined) return undefined;
    return new Unmet('the request', () => new UserError(withWait(objection, screen.waited)));
  });
}

/** Equal for two screens that show the same. */
export async function contentOf(app: App): Promise<string> {
  return JSON.stringify((await app.snapshot()).elements, (key, value: unknown) =>
    key === 'ref' || key === 'parent' || key === 'focused' ? undefined : value,
  );
}

async function awaitChange(context: StepContext): Promise<void> {
  const { screen } = context;
  const first = await contentOf(context.app);
  await screen.poll(async () => {
    if ((await contentOf(context.app)) !== first) return undefined;
    return new Unmet('a change', () => new UserError(`The screen is the same${screen.waited}.`));
  });
}

async function awaitStillness({ app, screen }: StepContext): Promise<void> {
  let [previous, equalReads] = ['', 0];
  await screen.poll(async (isLast) => {
    const { busy } = await screen.activity('judge', isLast);
    for (let reads = isLast ? EQUAL_READS_TO_SETTLE : 1; reads > 0; reads--) {
      const content = await contentOf(app);
      equalReads = content === previous ? equalReads + 1 : 1;
      previous = content;
      if (reads > 1) await app.changed();
    }
    if (equalReads >= EQUAL_READS_TO_SETTLE) return busy;
    const fault = new UserError(
      `The screen is still changing${screen.waited}.`,
      'a wait `for` what comes last',
    );
    return new Unmet('a still screen', () => fault);
  });
}
