import { describeElement, quote, REDACTED } from '../../element/describe.ts';
import { holdsCredential } from '../../element/credential.ts';
import { collapseSpace } from '../../element/element.ts';
import { compileRegex } from '../../element/patterns.ts';
import { atKeys, defineAssertion } from '../definition.ts';
import {
  exactlyOne,
  fields,
  filledText,
  flag,
  regex,
  text as plainText,
} from '../schema/fields.ts';
import { selector } from '../schema/selector-schema.ts';
import { compareText, comparisonShape, holdsOfNothing, oneOperator } from './compare.ts';

const elementComparison = fields(
  { sel: selector, ...comparisonShape },
  { example: '{ sel: { id: total }, equals: "12" }' },
).superRefine(oneOperator);

const pageComparison = fields(comparisonShape, { example: '{ contains: cart }' }).superRefine(
  oneOperator,
);

export const value = defineAssertion({
  description:
    'The value of one field `equals` or `contains` a text, or `matches` a regex. An empty field equals `""`. On a device, the text in the field counts as well as its value.',
  example: '{ sel: { label: Quantity }, equals: "2" }',
  schema: elementComparison,
  needsQuiet: holdsOfNothing,
  selectors: atKeys('sel'),
  judge(args, context) {
    const element = context.one(args.sel);
    // A credential that the app filled in by itself is not known to the masker.
    const conceal = (shown: string): string =>
      holdsCredential(element) && shown ? REDACTED : context.conceal(shown);
    const objections = [element.entered, element.value]
      .filter((held) => typeof held === 'string')
      .map((held) => compareText('the value', held, args, conceal));
    if (objections.length === 0)
      return `${describeElement(element, context.conceal)} has no value; \`text\` checks what it shows`;
    if (objections.includes(undefined)) return undefined;
    return context.app.device && element.traits.includes('secureTextField')
      ? 'A device shows a password field as bullets, so its value cannot be compared'
      : objections[0];
  },
});

export const label = defineAssertion({
  description: 'The label of one element fits, as for `value`.',
  example: '{ sel: { id: cart.checkout }, equals: Check out }',
  schema: elementComparison,
  needsQuiet: holdsOfNothing,
  selectors: atKeys('sel'),
  judge(args, context) {
    const element = context.one(args.sel);
    return element.label === null
      ? `${describeElement(element, context.conceal)} has no label`
      : compareText('the label', element.label, args, context.conceal, collapseSpace);
  },
});

export const text = defineAssertion({
  description: 'The whole visible text of one element fits, as for `value`.',
  example: '{ sel: { id: cart.total }, equals: $14.50 }',
  schema: elementComparison,
  needsQuiet: holdsOfNothing,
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

export const compare = defineAssertion({
  description: 'A `text`, such as a variable, fits, as for `value`.',
  example: '{ text: "${vars.plan}", equals: Pro }',
  isScreenless: true,
  schema: fields({ text: plainText, ...comparisonShape }).superRefine(oneOperator),
  judge: (args, { conceal }) => compareText('the text', args.text, args, conceal),
});

export const attribute = defineAssertion({
  description: 'An HTML attribute of one element fits, or with `absent: true` is not there.',
  example: '{ sel: { label: Menu }, name: aria-expanded, equals: "true" }',
  schema: fields({
    sel: selector,
    name: filledText,
    ...comparisonShape,
    absent: flag.refine((absent) => absent !== false, 'can only be true').optional(),
  }).superRefine(exactlyOne('equals', 'contains', 'matches', 'absent')),
  needs: () => ['attributes'],
  needsQuiet: holdsOfNothing,
  selectors: atKeys('sel'),
  async judge(args, context) {
    const element = context.one(args.sel);
    const seen = await context.app.attributeOf(element.ref, args.name);
    const name = describeElement(element, context.conceal);
    if (seen === null) return args.absent ? undefined : `${name} has no attribute ${args.name}`;
    if (args.absent) return `Expected ${name} to have no attribute ${args.name}, but it has`;
    const isCredential = holdsCredential(element) && args.name.toLowerCase() === 'value';
    return compareText(args.name, seen, args, isCredential ? () => REDACTED : context.conceal);
  },
});

export const download = defineAssertion({
  description:
    'A file whose name fits has finished downloading, and `contains` that text if given. It is kept as evidence.',
  example: '{ nameMatches: \\.csv$, contains: Sencha }',
  schema: fields({ nameMatches: regex, contains: filledText.optional() }),
  needs: () => ['files'],
  async judge({ nameMatches, contains = '' }, context) {
    const { app, conceal } = context;
    const all = await app.downloads();
    const begun = all.filter(({ name }) => compileRegex(nameMatches).test(name));
    const named = begun.flatMap(({ name, content }) => (content ? { name, content } : []));
    const match = named.findLast(({ content }) =>
      new TextDecoder().decode(content).includes(contains),
    );
    const kept = match ?? named.at(-1);
    if (kept) context.exhibit({ files: [{ ...kept, kind: 'download' }] });
    if (match) return undefined;
    const unfinished = begun.find(({ content }) => !content);
    if (unfinished) return `${quote(unfinished.name, conceal)} is still downloading`;
    if (kept) return `${quote(kept.name, conceal)} does not contain ${quote(contains, conceal)}`;
    const names = all.map(({ name }) => quote(name, conceal)).join(', ');
    return `Expected a download named /${nameMatches}/, but there is ${names ? `only ${names}` : 'none'}`;
  },
});

export const clipboard = defineAssertion({
  description: "A device's clipboard fits. On web it fails.",
  example: '{ equals: TEA-10 }',
  schema: fields({ equals: plainText.optional(), matches: regex.optional() }).superRefine(
    exactlyOne('equals', 'matches'),
  ),
  async judge(args, { app, conceal }) {
    return app.device
      ? compareText('the clipboard', await app.device.clipboard(), args, conceal)
      : 'This target has no device clipboard; `paste` into a field and check its `value`';
  },
});
