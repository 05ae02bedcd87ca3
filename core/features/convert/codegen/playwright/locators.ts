import type { Selector } from '../../../../language/element/selector.ts';
import { cssOfTrait, FIELD_ROLES, NAMED_BY_CONTENT } from '../web.ts';
import { call, Code, glob, number, quote, regex, text } from './values.ts';

export interface Wish {
  isField?: boolean;
  /** Playwright also finds what is hidden, which Reins does not. */
  hiddenWillDo?: boolean;
  /** All matches count, and not just one. */
  isCounted?: boolean;
}

export function locator(selector: Selector, wish: Wish = {}): Code {
  const { within, near, index } = selector;
  let found = own(selector, within ? locator(within).source : 'page', wish);
  if (near) {
    const nearest = `near(${own(selector, 'page', wish)}, ${locator(near).source})`;
    found = within ? `${nearest}.and(${found})` : nearest;
  }
  if (index === undefined) return new Code(found);
  return new Code(
    index === 0
      ? `${found}.first()`
      : index === -1
        ? `${found}.last()`
        : call(`${found}.nth`, number(index)),
  );
}

function anyOf(locators: string[]): string[] {
  return locators.length > 0 ? [locators.reduce((all, one) => `${all}.or(${one})`)] : [];
}

function own(
  selector: Selector,
  scope: string,
  { isField, hiddenWillDo, isCounted }: Wish,
): string {
  const {
    id = [],
    idMatches = [],
    role,
    label,
    labelMatches,
    css,
    traits = [],
    value,
    index,
  } = selector;
  const byId = (wanted: unknown): string => call(`${scope}.getByTestId`, wanted);
  const [name, ...otherNames] = [label, labelMatches && regex(labelMatches)].filter(
    (one) => one !== undefined,
  );
  const byName = (wanted: unknown): string =>
    call(isField ? 'field' : 'labelled', new Code(scope), wanted);
  const parts = [
    ...anyOf([id].flat().map(byId)),
    ...anyOf([idMatches].flat().map((one) => byId(glob(one)))),
    ...(selector.name === undefined
      ? []
      : [call('called', new Code(scope), selector.name, role ?? (isField ? 'field' : undefined))]),
    ...(name === undefined ? [] : [role ? byRole(role, name, scope) : byName(name)]),
    ...(role && (name ?? selector.name) === undefined ? [byRole(role, undefined, scope)] : []),
    ...otherNames.map(byName),
    // Without the prefix, Playwright would take some texts for XPath.
    ...(css ? [call(`${scope}.locator`, /^[\w#[]|^\.\w/.test(css) ? css : `css=${css}`)] : []),
    ...traits.map((trait) => `${scope}.locator(${quote(cssOfTrait(trait))})`),
    ...(value === undefined ? [] : [`${scope}.locator('holds=' + JSON.stringify(${text(value)}))`]),
  ];
  const [first = call(`${scope}.getByText`, selector.text), ...rest] = parts;
  const all = rest.reduce((both, one) => `${both}.and(${one})`, first);
  const found =
    parts.length > 0 && selector.text !== undefined
      ? call(`${all}.filter`, { hasText: selector.text })
      : all;
  const isOneId = [id].flat().length === 1 && !isCounted && index === undefined;
  const isNamed = (role || (name ?? selector.name) !== undefined) && index === undefined;
  return isNamed || hiddenWillDo || isOneId ? found : `${found}.filter({ visible: true })`;
}

function byRole(role: string, name: string | Code | undefined, scope: string): string {
  const get = (options: object): string =>
    call(`${scope}.getByRole`, role === 'presentation' ? 'none' : role, options) +
    // To Reins, the options of a native list are its value, and no elements.
    (role === 'option' ? ".and(page.locator(':not(option)'))" : '');
  if (name === undefined) return get({});
  if (role === 'button' || role === 'link') return call('control', new Code(scope), role, name);
  const whole = typeof name === 'string' ? new Code(call('named', name)) : name;
  const byName = get({ name: whole });
  return NAMED_BY_CONTENT.includes(role) || FIELD_ROLES.includes(role)
    ? byName
    : `${byName}.or(${call(`${get({})}.filter`, { hasText: whole })})`;
}
