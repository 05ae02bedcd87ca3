import type { Comparison } from '../../../../language/steps/assertions/compare.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import type { RequestMatcher } from '../../../../language/steps/requests.ts';
import { selectorIn } from '../../../../language/steps/schema/selector-schema.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { type CheckWriters, fixed, type Place } from '../language.ts';
import { storedJson } from '../stored.ts';
import { SELECTED } from '../web.ts';
import { locator } from './locators.ts';
import { call, Code, data, expected, maybe, number, PAGE, quote, regex } from './values.ts';
import { type Bound, boundOf, operatorOf } from '../operands.ts';

const MATCHERS = { '==': 'toBe', '>=': 'toBeGreaterThanOrEqual', '<=': 'toBeLessThanOrEqual' };

/** To Playwright, 0 means for ever. */
export const limit = ({ timeout }: Pick<Place, 'timeout'>): { timeout?: Code } => ({
  timeout: maybe(timeout, (seconds) => number(seconds || 0.1, 1000)),
});

const expect = (subject: Code, matcher: string, place: Place, ...values: unknown[]): string =>
  `await ${call(`expect(${subject.source}).${matcher}`, ...values, limit(place))};`;
const poll = (read: string, place: Place): string =>
  `await ${call('expect.poll', new Code(`() => ${read}`), limit(place))}`;

function counted(read: string, bound: Bound, place: Place): string {
  const [operator, figure] = boundOf(bound);
  return `${poll(read, place)}.${call(MATCHERS[operator], number(figure))};`;
}

function compared(read: string, wanted: Comparison, place: Place): string {
  const [operator, operand] = operatorOf(wanted);
  const name = { equals: 'toBe', contains: 'toContain', matches: 'toMatch' }[operator];
  return `${poll(read, place)}.${call(name, operator === 'matches' ? regex(operand) : operand)};`;
}

export function matcher({
  url,
  urlMatches,
  path,
  pathMatches,
  bodyMatches,
  method,
  status,
  query,
  body,
}: Omit<RequestMatcher, 'count'>): object {
  const part = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(part);
    if (!isMap(value)) return value;
    if ('$matches' in value) return regex(String(value.$matches));
    if ('$exists' in value) return new Code(value.$exists ? '/(?:)/' : 'undefined');
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name.replace(/^\$\$/, '$'), part(item)]),
    );
  };
  const patterns = {
    urlMatches: maybe(urlMatches, regex),
    pathMatches: maybe(pathMatches, regex),
    bodyMatches: maybe(bodyMatches, regex),
  };
  return {
    method,
    url,
    path,
    ...patterns,
    query: part(query),
    body: part(body),
    status: maybe(status, number),
  };
}

export const requestCount = (
  wanted: Omit<RequestMatcher, 'count'>,
  bound: Bound,
  place: Place,
): string => counted(`${call('answered', matcher(wanted))}.length`, bound, place);

export const CHECKS: CheckWriters = {
  exists(args, place) {
    const found = locator('sel' in args ? args.sel : selectorIn(args), { isCounted: true });
    return expect(found, fixed(args.negate) ? 'toHaveCount' : 'not.toHaveCount', place, 0);
  },
  count({ sel, ...bound }, place) {
    const found = locator(sel, { isCounted: true });
    return bound.equals === undefined
      ? counted(`${found.source}.count()`, bound, place)
      : expect(found, 'toHaveCount', place, number(bound.equals));
  },
  value: ({ sel, ...wanted }, place) =>
    expect(locator(sel, { isField: true }), 'toHaveValue', place, expected(wanted)),
  label: ({ sel, equals, contains, matches }, place) =>
    compared(
      call('labelOf', locator(sel)),
      {
        equals: equals?.replace(/\s+/g, ' ').trim(),
        contains: contains?.replace(/\s+/g, ' '),
        matches,
      },
      place,
    ),
  text({ sel, contains, ...wanted }, place) {
    const subject = `expect(${locator(sel).source}).${contains === undefined ? 'toHaveText' : 'toContainText'}`;
    return `await ${call(subject, contains ?? expected(wanted), { useInnerText: true, ...limit(place) })};`;
  },
  enabled: (sel, place) => expect(locator(sel), 'toBeEnabled', place),
  disabled: (sel, place) => expect(locator(sel), 'toBeDisabled', place),
  focused: (sel, place) => expect(locator(sel), 'toBeFocused', place),
  visible: (sel, place) => expect(locator(sel, { isCounted: true }), 'toBeInViewport', place),
  selected: (sel, place) =>
    ['checkbox', 'radio', 'switch'].includes(sel.role ?? '')
      ? expect(locator(sel), 'toBeChecked', place)
      : expect(
          new Code(`${locator(sel).source}.and(page.locator(${quote(SELECTED)}))`),
          'toBeAttached',
          place,
        ),
  attribute: ({ sel, name, absent, ...wanted }, place) =>
    absent
      ? expect(locator(sel), 'not.toHaveAttribute', place, name)
      : expect(locator(sel), 'toHaveAttribute', place, name, expected(wanted)),
  url: (wanted, place) => expect(PAGE, 'toHaveURL', place, expected(wanted)),
  title: (wanted, place) => expect(PAGE, 'toHaveTitle', place, expected(wanted)),
  download: ({ nameMatches, contains = '' }, place) =>
    `${poll(call('downloaded', regex(nameMatches)), place)}.${call('toContainEqual', new Code(call('expect.stringContaining', contains)))};`,
  request({ count, ...wanted }, place) {
    // Entries of a list that say the same each need a request of their own.
    const twins = place.step.assert?.filter(
      ({ request }) => JSON.stringify(request) === JSON.stringify(wanted),
    ).length;
    return requestCount(
      wanted,
      count === undefined ? { atLeast: twins || 1 } : { equals: count },
      place,
    );
  },
  event: ({ count = { atLeast: 1 }, ...wanted }, place) => requestCount(wanted, count, place),
  requestSequence: (all, place) =>
    `${poll(call('cameInOrder', all.map(matcher)), place)}.toBe(true);`,
  responseSchema({ request, schema: name }, place) {
    const { $schema: draft = '', ...schema } = storedJson('schemas', name, place) as {
      $schema?: string;
    };
    const validator = draft.includes('draft-04')
      ? 'AjvDraft04'
      : /draft-0[67]/.test(draft)
        ? 'Ajv'
        : draft.includes('2019')
          ? 'Ajv2019'
          : 'Ajv2020';
    const compiled = `new ${validator}({ strict: false, validateFormats: false }).compile(${data(asLiteral(schema))})`;
    return [
      requestCount(request, { atLeast: 1 }, place),
      `expect(${call('await breachesOf', matcher(request), new Code(compiled))}).toEqual([]);`,
    ];
  },
  visual({ baseline, element, exclude = [], threshold = 0, colorTolerance, compare }, place) {
    const mask = exclude.map((one) =>
      'selector' in one
        ? locator(one.selector)
        : new Code(
            call('await region', PAGE, ...[one.x, one.y, one.w, one.h].map((n) => number(n))),
          ),
    );
    const isExact =
      (compare ?? (colorTolerance === undefined ? place.target.visualCompare : '')) === 'exact';
    const options = {
      mask: mask.length > 0 ? mask : undefined,
      threshold: number(isExact ? 0 : (colorTolerance ?? 0.1)),
      maxDiffPixelRatio: number(threshold, 0.01),
    };
    return `await ${call(`expect(${(element ? locator(element) : PAGE).source}).toHaveScreenshot`, baseline.replace(/(\.png)?$/i, '.png'), { ...options, ...limit(place) })};`;
  },
  compare: ({ text, ...wanted }) =>
    `${call('expect', text)}.${call(wanted.equals === undefined ? 'toMatch' : 'toBe', expected(wanted))};`,
  intact: (_args, place) => `${poll('crashesOf(page)', place)}.toEqual([]);`,
  clipboard: () => "throw new Error('A browser has no device clipboard.');",
};
