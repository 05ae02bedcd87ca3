// The locators that a Playwright user would write for a selector. None asks less than it does.
import type { LocatorCall } from '../../../../drivers/web/locator-trial.ts';
import { collapseSpace, type UiElement } from '../../../../language/element/element.ts';
import { escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import { escaped } from '../../../../language/steps/schema/embedding.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import { call, Code } from './values.ts';

type Chain = LocatorCall[];

/** Playwright has nothing like the other keys, such as `near` and `above`. */
const SAYABLE = ['id', 'role', 'name', 'label', 'text', 'css', 'within', 'index'];
const EXACT = { exact: true };
const SHOWN: LocatorCall = ['filter', { visible: true }];

export const withAttribute = (name: string, value: string): string =>
  `[${name}="${escaped(value, 'cssString')}"]`;

/** The best first. `element` is what Reins found. */
export function candidatesFor(
  selector: Selector,
  idAttribute: string,
  element?: UiElement,
): Chain[] {
  const { within, index } = selector;
  if (Object.keys(selector).some((key) => !SAYABLE.includes(key))) return [];
  const scopes = within ? candidatesFor(within, idAttribute) : [[]];
  const own = ownCandidates(selector, idAttribute, element);
  const place: Chain =
    index === undefined ? [] : [index === 0 ? ['first'] : index === -1 ? ['last'] : ['nth', index]];
  // Reins counts only what is shown, and a hidden twin must not take the element's place.
  const tails = index === undefined ? [[], ...(element ? [[SHOWN]] : [])] : [[SHOWN, ...place]];
  return tails.flatMap((tail) =>
    scopes.flatMap((scope) => own.map((chain) => [...scope, ...chain, ...tail])),
  );
}

function ownCandidates(selector: Selector, idAttribute: string, element?: UiElement): Chain[] {
  const { id, role, name, label, text, css } = selector;
  const words = label ?? name;
  const ways = [id, css, role ?? words].filter((one) => one !== undefined);
  if (ways.length > 1 || Array.isArray(id) || (label !== undefined && name !== undefined))
    return [];
  const firsts: LocatorCall[] = [];
  if (id !== undefined)
    firsts.push(
      idAttribute === 'data-testid'
        ? ['getByTestId', id]
        : ['locator', withAttribute(idAttribute, id)],
    );
  // Without the prefix, Playwright would take some texts for XPath.
  if (css !== undefined) firsts.push(['locator', /^[\w#[]|^\.\w/.test(css) ? css : `css=${css}`]);
  if (words !== undefined) firsts.push(...byWords(words, role, element));
  else if (role !== undefined) firsts.push(['getByRole', role]);
  if (text === undefined) return firsts.map((first) => [first]);
  if (ways.length === 0) return [[['getByText', collapseSpace(text), EXACT]]];
  const hasText = new RegExp(escapeRegex(collapseSpace(text)));
  return firsts.map((first) => [first, ['filter', { hasText }]]);
}

function byWords(
  words: string,
  role: string | undefined,
  element: UiElement | undefined,
): LocatorCall[] {
  const spellings = new Set([words, element?.label ?? words].map(collapseSpace));
  const known = role ?? element?.role;
  const others = element?.accepts
    ? ['getByLabel', 'getByPlaceholder']
    : ['getByText', 'getByLabel', 'getByTitle', 'getByAltText'];
  // These say nothing of a role, which a container needs.
  const methods = role !== undefined && !element ? [] : others;
  return [...spellings].flatMap((name): LocatorCall[] => [
    ...(known ? [['getByRole', known, { name, ...EXACT }] satisfies LocatorCall] : []),
    ...methods.map((method): LocatorCall => [method, name, EXACT]),
  ]);
}

/** Such as `.getByRole('button')`. */
export function sourceOf(chain: Chain): string {
  const spelled = (value: unknown): unknown => {
    const { hasText } = value as { hasText?: RegExp };
    return hasText ? { hasText: new Code(String(hasText)) } : asLiteral(value);
  };
  return chain.map(([method, ...values]) => call(`.${method}`, ...values.map(spelled))).join('');
}
