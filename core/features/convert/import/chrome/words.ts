// The steps of Chrome's Recorder, and their selectors.
import { z } from 'zod';
import type { Selector } from '../../../../language/element/selector.ts';
import { selector as selectorSchema } from '../../../../language/steps/schema/selector-schema.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import type { PageScript, Query } from '../page-script.ts';
import { namesInPath } from '../secrets.ts';
import { fromCss, fromXpath } from '../web-selectors.ts';

export const recording = z.object({
  title: z.string().optional(),
  timeout: z.number().optional(),
  steps: z.array(z.looseObject({ type: z.string() })).min(1),
});

export const command = z
  .object({
    type: z.string(),
    target: z.string(),
    frame: z.array(z.number()),
    timeout: z.number(),
    selectors: z.array(z.union([z.string().transform((one) => [one]), z.array(z.string()).min(1)])),
    assertedEvents: z.array(z.unknown()),
    url: z.string(),
    value: z.string(),
    key: z.string(),
    button: z.string(),
    expression: z.string(),
    operator: z.enum(['>=', '==', '<=']),
    visible: z.boolean(),
    isMobile: z.boolean(),
    hasTouch: z.boolean(),
    deviceScaleFactor: z.number(),
    attributes: z.record(z.string(), z.string()),
    properties: z.record(z.string(), z.unknown()),
    duration: z.number(),
    offsetX: z.number(),
    offsetY: z.number(),
    x: z.number(),
    y: z.number(),
    count: z.number().int().min(0),
    width: z.number(),
    height: z.number(),
    download: z.number(),
    upload: z.number(),
    latency: z.number(),
  })
  .partial();
export type Command = z.output<typeof command>;

/** From the outermost element inwards. */
export type Chain = string[];

/** Puppeteer's own additions to CSS. */
const NO_CSS = />>>|::-p-/;

function opened(part: string): { kind: 'aria' | 'text' | Query['kind']; text: string } {
  const [, kind = 'css', text = part] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(part) ?? [];
  return { kind: kind as 'css', text };
}

/** Whether it goes by the markup alone, and so by none of the element's words. */
export const isStructural = (chain: Chain): boolean =>
  chain.every((part) => !/^(aria|text)\//.test(part) && !NO_CSS.test(part));

function partOf(part: string, idAttribute: string, key: 'name' | 'label'): Selector | undefined {
  const { kind, text } = opened(part);
  if (kind === 'xpath') return fromXpath(text, idAttribute);
  if (kind === 'text') return text.trim() ? { text: text.trim() } : undefined;
  if (kind !== 'aria') return NO_CSS.test(text) ? undefined : fromCss(text, idAttribute);
  const attribute = /\[\s*(role|name)\s*=\s*(["'])(.*?)\2\s*\]/g;
  const given = new Map([...text.matchAll(attribute)].map((match) => [match[1], match[3]]));
  // Icon fonts put their code points into Chrome's names, and Chrome has roles that ARIA has not.
  const words = (given.get('name') ?? text.replace(attribute, '')).replace(/\p{Co}/gu, '').trim();
  const role = given.get('role')?.replace(/^image$/, 'img') ?? '';
  const isAria =
    /^[a-z]+$/.test(role) && role !== 'generic' && selectorSchema.safeParse({ role }).success;
  return words || isAria ? { ...(isAria && { role }), ...(words && { [key]: words }) } : undefined;
}

/** `key` says whether an accessible name must be spelled as it was. */
export function selectorOf(
  chain: Chain,
  idAttribute: string,
  key: 'name' | 'label',
): Selector | undefined {
  const parts = chain.map((part) => partOf(part, idAttribute, key));
  if (parts.includes(undefined)) return undefined;
  return asLiteral(parts.reduce((within, part) => ({ ...part, within })));
}

/** An expression for the matches of the first of these structural chains that has any. */
export function matchesOf(chains: Chain[], script: PageScript): string {
  const each = chains.map((chain) =>
    chain.reduce((outer, part) => {
      const query = asLiteral(opened(part)) as Query;
      return outer
        ? `${outer}.flatMap((host) => ${script.all(query, '(host.shadowRoot ?? host)')})`
        : script.all(query);
    }, ''),
  );
  return each.length > 1
    ? `[\n  ${each.join(',\n  ')},\n].find((all) => all.length > 0) ?? []`
    : each.join('');
}

/** The recording does not say what kind of element it is, though a selector may. */
export function isOneOf({ selectors = [] }: Command, kinds: string): boolean {
  return selectors.some((chain) => {
    const { kind, text } = opened(chain.at(-1) ?? '');
    if (kind === 'aria') return new RegExp(`role=["'](${kinds})["']`).test(text);
    return kind !== 'text' && new RegExp(`^(${kinds})(:|$)`).test(namesInPath(text)[0] ?? '');
  });
}

export function namesOf({ selectors = [] }: Command): string[] {
  return selectors.flatMap((chain) => {
    const { kind, text } = opened(chain.at(-1) ?? '');
    return kind === 'aria' ? text : kind === 'text' ? [] : namesInPath(text);
  });
}
