import { describeElement } from '../../element/describe.ts';
import { findAll } from '../../element/match.ts';
import type { Selector } from '../../element/selector.ts';
import { atKeys, atRoot, defineAssertion } from '../definition.ts';
import { either, fields, flag, isMap, nothing } from '../schema/fields.ts';
import { selector, selectorIn, selectorWith } from '../schema/selector-schema.ts';
import { boundShape, compareCount, hasUpperBound, oneBound } from './compare.ts';

const negate = flag.optional();

function subjectOf(args: Selector | { sel: Selector }): Selector {
  return 'sel' in args ? args.sel : selectorIn(args);
}

export const exists = defineAssertion({
  description: 'Some element matches; with `negate: true`, none does.',
  example: '{ label: Thank you }',
  schema: either(
    (value) => isMap(value) && 'sel' in value,
    fields({ sel: selector, negate }),
    selectorWith({ negate }),
  ),
  selectors: (args) => ('sel' in args ? atKeys('sel')(args) : atRoot(args)),
  needsQuiet: (args) => args.negate === true,
  judge(args, context) {
    const [match] = findAll(context.tree, subjectOf(args));
    if (!args.negate) return match ? undefined : context.missing(subjectOf(args));
    return match && `Expected no match, but ${describeElement(match, context.conceal)} is there`;
  },
});

export const count = defineAssertion({
  description: 'The number of matches `equals` a figure, or is `atLeast` or `atMost` it.',
  example: '{ sel: { idMatches: cart.row.* }, equals: 2 }',
  schema: fields({ sel: selector, ...boundShape }).superRefine(oneBound),
  selectors: atKeys('sel'),
  needsQuiet: hasUpperBound,
  judge: (args, { tree }) => compareCount(findAll(tree, args.sel).length, args),
});

export const intact = defineAssertion({
  description:
    'The app has not crashed: its screen is not blank and, on web, no exception has gone uncaught and the page did not come with a 5xx status.',
  example: '{}',
  schema: nothing,
  needsWholeTree: true,
  needsQuiet: () => true,
  judge: (_args, { tree, services }) => services.crashOn(tree.snapshot),
});
