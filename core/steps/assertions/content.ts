import { describeElement, REDACTED } from '../../element/describe.ts';
import { collapseSpace, holdsCredential } from '../../element/element.ts';
import { atKeys, defineAssertion } from '../definition.ts';
import { fields } from '../fields.ts';
import { selector } from '../selector-schema.ts';
import { compareText, comparisonShape, oneOperator } from './compare.ts';

const elementComparison = fields(
  { sel: selector, ...comparisonShape },
  { example: '{ sel: { id: total }, equals: "12" }' },
).superRefine(oneOperator);

const pageComparison = fields(comparisonShape, { example: '{ contains: cart }' }).superRefine(
  oneOperator,
);

export const value = defineAssertion({
  description: 'The value of one field fits. An empty field equals `""`.',
  example: '{ sel: { label: Quantity }, equals: "2" }',
  schema: elementComparison,
  selectors: atKeys('sel'),
  judge(args, context) {
    const element = context.one(args.sel);
    // A credential that the app filled in by itself is not known to the masker.
    const conceal = (shown: string): string =>
      holdsCredential(element) && shown ? REDACTED : context.conceal(shown);
    return element.value === null
      ? `${describeElement(element, context.conceal)} has no value; \`text\` checks what it shows`
      : compareText('the value', element.value, args, conceal);
  },
});

export const label = defineAssertion({
  description: 'The label of one element fits.',
  example: '{ sel: { id: cart.checkout }, equals: Check out }',
  schema: elementComparison,
  selectors: atKeys('sel'),
  judge(args, context) {
    const element = context.one(args.sel);
    return element.label === null
      ? `${describeElement(element, context.conceal)} has no label`
      : compareText('the label', element.label, args, context.conceal, collapseSpace);
  },
});

export const text = defineAssertion({
  description: 'The whole visible text of one element fits.',
  example: '{ sel: { id: cart.total }, equals: $14.50 }',
  schema: elementComparison,
  selectors: atKeys('sel'),
  judge(args, context) {
    const seen = context.tree.visibleText(context.one(args.sel));
    return compareText('the text', seen, args, context.conceal, collapseSpace);
  },
});

export const url = defineAssertion({
  description: 'The address of the page fits.',
  example: '{ contains: /cart }',
  schema: pageComparison,
  needs: () => ['navigation'],
  judge: (args, { tree, conceal }) =>
    compareText('the URL', tree.snapshot.url ?? '', args, conceal),
});

export const title = defineAssertion({
  description: 'The title of the page fits.',
  example: '{ matches: ^Cart }',
  schema: pageComparison,
  needs: () => ['navigation'],
  judge: (args, { tree, conceal }) =>
    compareText('the title', tree.snapshot.title ?? '', args, conceal, collapseSpace),
});
