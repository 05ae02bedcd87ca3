import type { z } from 'zod';
import { describeElement } from '../../element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { findAll } from '../../element/match.ts';
import type { Selector } from '../../element/selector.ts';
import { counted } from '../../../base/wording.ts';
import { type Assertion, assertion, assertionNeeds, assertionSelectors } from '../assertion.ts';
import { atKeys, defineStep, type StepDefinition, under } from '../definition.ts';
import {
  either,
  fields,
  filledText,
  isMap,
  list,
  mapOf,
  number,
  positiveCount,
  text,
} from '../schema/fields.ts';
import { holdsOnceQuiet } from '../waiting/judge.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { assertionSubject } from './checks.ts';

type Steps = object[];

interface Containers {
  if: StepDefinition<{ condition: Assertion; then?: Steps; else?: Steps }>;
  forEach: StepDefinition<{ sel: Selector; as: string; steps?: Steps }>;
  group: StepDefinition<{ name: string; steps: Steps }>;
  web: StepDefinition<{ within: Selector; steps: Steps }>;
}

/** The steps that hold steps. They are given the schema of a step, of which they are a part. */
export function containers(step: z.ZodType<object>): Containers {
  const steps = list(step);
  return {
    if: defineStep({
      description: 'Judges `condition` once the app is quiet, and runs `then` or `else`.',
      example: '{ condition: { exists: { label: Accept } }, then: [{ tap: { label: Accept } }] }',
      schema: fields({ condition: assertion, then: steps.optional(), else: steps.optional() }),
      nested: ['then', 'else'],
      needs: ({ condition }) => assertionNeeds(condition),
      selectors: ({ condition }) => under(['condition'], assertionSelectors(condition)),
      subject: ({ condition }) => assertionSubject(condition),
      async run({ condition }, context) {
        const key = (await holdsOnceQuiet(condition, context)) ? 'then' : 'else';
        context.report.decision = `took ${key}`;
        context.report.branches = [{ key, title: key }];
      },
    }),
    forEach: defineStep({
      description:
        'Finds every match once the app is quiet, and runs `steps` for each with its id in the variable that `as` names.',
      example:
        '{ sel: { idMatches: cart.remove.* }, as: item, steps: [{ tap: { id: "${vars.item}" } }] }',
      schema: fields({ sel: selector, as: filledText, steps: steps.optional() }),
      nested: ['steps'],
      selectors: atKeys('sel'),
      sets: ({ as }) => [as],
      async run({ sel, as }, { screen, report }) {
        const matches = await screen.poll(async (isLast) => {
          const { busy } = await screen.activity('judge', isLast);
          if (busy) return busy;
          const tree = await screen.read({ only: [sel] });
          const blind = screen.blindSpot(tree, [sel]);
          return blind ? new Unmet('an iframe', () => blind) : findAll(tree, sel);
        });
        report.decision = counted(matches.length, 'match', 'matches');
        report.branches = matches.map((match) => {
          const id = match.identifier;
          if (id) return { key: 'steps', title: `${as} = ${id}`, vars: { [as]: id } };
          const name = describeElement(match, screen.conceal);
          throw new UserError(
            `${name} matches, but has no id to go by.`,
            '`idMatches` in the selector',
          );
        });
      },
    }),
    group: defineStep({
      description: 'Names some steps, which reports then fold.',
      example: '{ name: Pay, steps: [{ tap: { label: Pay } }] }',
      isScreenless: true,
      schema: fields({ name: filledText, steps: steps.min(1, 'must not be empty') }),
      nested: ['steps'],
      subject: ({ name }) => name,
    }),
    web: defineStep({
      description:
        'Runs `steps` in the page of one WebView of a native app. Input there is limited to taps, `type` and `fill`.',
      example: '{ within: { id: help }, steps: [{ tap: { label: Contact } }] }',
      schema: fields({
        within: selector.refine(({ id }) => id !== undefined, 'needs an id'),
        steps,
      }),
      nested: ['steps'],
      needs: () => ['webView'],
      selectors: atKeys('within'),
      async run({ within }, { screen, report }) {
        const webView = await screen.poll(() => screen.findOne(within));
        report.branches = [{ key: 'steps', title: `web ${webView.identifier}`, webView }];
      },
    }),
  };
}

export const componentCall = { component: filledText, with: mapOf(text).optional() };

export const use = defineStep({
  description:
    "Stands for a component's steps: a key of this file's `components`, or a file. `with` gives exactly its params.",
  example: '{ component: components/sign-in.yaml, with: { email: qa@example.com } }',
  isScreenless: true,
  schema: fields(componentCall, { example: '{ component: signIn }' }),
  subject: ({ component }) => component,
});

export const sleep = defineStep({
  description: 'Pauses for up to 30 seconds, and shows the reason in the report. Prefer `wait`.',
  example: '{ seconds: 2, reason: The server limits retries }',
  isScreenless: true,
  schema: fields({
    seconds: number((n) => n.gt(0, 'must be more than 0').max(30, 'must be at most 30')),
    reason: text.regex(/\S/, 'must say why'),
  }),
  subject: ({ seconds, reason }) => `${seconds} s: ${reason}`,
  run: ({ seconds }, { progress }) => progress.sleep(seconds),
});

export const manual = defineStep({
  description: 'Marks what only a person can do. It always fails.',
  example: '{ label: Solve the captcha, bypass: Turn it off on staging }',
  isScreenless: true,
  schema: fields({ label: filledText, bypass: filledText.optional() }),
  subject: ({ label }) => label,
  async run({ label, bypass }) {
    throw new UserError(`This step needs a person: ${label}`, bypass);
  },
});

export const explore = defineStep({
  description:
    'Leaves a goal to a model. Only `reins explore` takes it, and with `--pin` replaces it by steps. `{ goal, maxTurns }` limits the turns (12).',
  example: 'Put a green tea in the cart',
  schema: either(
    isMap,
    fields({ goal: filledText, maxTurns: positiveCount.optional() }),
    filledText,
  ),
  subject: (args) => goalOf(args),
});

export function goalOf(args: string | { goal: string }): string {
  return typeof args === 'string' ? args : args.goal;
}
