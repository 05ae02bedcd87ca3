// Where a file's selectors are written, before any expansion.
import { escapeRegex } from '../../element/patterns.ts';
import type { Selector } from '../../element/selector.ts';
import { type Assertion, assertionSelectors } from '../../steps/assertion.ts';
import type { SelectorSite } from '../../steps/definition.ts';
import { isMap } from '../../steps/schema/fields.ts';
import { stepSelectors } from '../../steps/step.ts';
import {
  asLiteral,
  interpolate,
  mapStrings,
  type Token,
  tokensOf,
} from '../../steps/schema/tokens.ts';
import type { LoadedFile } from '../load.ts';
import type { Hooks, Located, LocatedStep } from '../scenario.ts';

/** Its path is from the root of the file's data. */
export interface WrittenSite extends SelectorSite {
  /** Of its step or assertion. */
  line: number;
}

export function sitesInFile({ scenarios, components, component }: LoadedFile): WrittenSite[] {
  const parts = [...(components?.values() ?? []), ...(component ? [component] : [])];
  return [
    ...parts.flatMap(({ steps }) => steps.flatMap(stepSites)),
    ...scenarios.flatMap((scenario) => [
      ...scenario.steps.flatMap(stepSites),
      ...scenario.expect.flatMap(assertionSites),
      ...sitesInHooks(scenario),
    ]),
  ];
}

export function sitesInHooks({ setup, cleanup, interrupts }: Hooks): WrittenSite[] {
  return [
    ...[{ steps: setup }, ...cleanup, ...interrupts].flatMap(({ steps }) =>
      steps.flatMap(stepSites),
    ),
    ...interrupts.flatMap(({ condition }) => assertionSites(condition)),
  ];
}

function stepSites(step: LocatedStep): WrittenSite[] {
  const inner = Object.values(step.nested ?? {}).flat();
  return [...placed(step, stepSelectors(step.value)), ...inner.flatMap(stepSites)];
}

function assertionSites(entry: Located<Assertion>): WrittenSite[] {
  return placed(entry, assertionSelectors(entry.value));
}

function placed({ at, path = [] }: Located<unknown>, sites: SelectorSite[]): WrittenSite[] {
  return sites.map((site) => ({ ...site, path: [...path, ...site.path], line: at.line }));
}

const GAP = '\0';
const spell = ({ namespace, name }: Token): string => `\${${namespace}.${name}}`;

/** The text that each token of `written` stands for in `filled`. Undefined if it is no filling of it. */
export function tokenValues(written: Selector, filled: Selector): Map<string, string> | undefined {
  const values = new Map<string, string>();
  const fits = (form: unknown, value: unknown): boolean => {
    if (typeof form === 'string' && typeof value === 'string') {
      const tokens = tokensOf(form).map(spell);
      if (tokens.length === 0 && form === value) return true;
      const pattern = escapeRegex(interpolate(form, () => GAP)).replaceAll(GAP, '(.*)');
      const [whole, ...parts] = new RegExp(`^${pattern}$`, 's').exec(value) ?? [];
      tokens.forEach((token, at) => values.set(token, parts[at] ?? ''));
      return whole !== undefined;
    }
    if (typeof form !== 'object' || !form) return form === value || tokensOf(form).length > 0;
    const [wanted, given] = [
      Object.entries(form),
      isMap(value) || Array.isArray(value) ? value : {},
    ];
    return (
      wanted.length === Object.keys(given).length &&
      wanted.every(([key, item]) => fits(item, (given as Record<string, unknown>)[key]))
    );
  };
  return fits(written, filled) ? values : undefined;
}

/**
 * A selector made from the screen, as it is written in place of one that holds tokens. Undefined if
 * it has no place for one of them, since it would then suit only this row or call.
 */
export function withTokens(selector: Selector, values: Map<string, string>): Selector | undefined {
  const tokens = new Map([...values].map(([token, value]) => [asLiteral(value), token]));
  const longestFirst = [...tokens.keys()].filter(Boolean).sort((a, b) => b.length - a.length);
  const whole = new RegExp(
    `(?<![\\p{L}\\d])(${longestFirst.map(escapeRegex).join('|')})(?![\\p{L}\\d])`,
    'gu',
  );
  const literal = asLiteral(selector);
  if (values.size === 0) return literal;
  const written = mapStrings(literal, (text) =>
    text.replace(whole, (found) => tokens.get(found) ?? found),
  );
  const kept = new Set(tokensOf(written).map(spell));
  return values.keys().every((token) => kept.has(token)) ? written : undefined;
}
