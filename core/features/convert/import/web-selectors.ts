// CSS and XPath of other tools as selectors, and the choice among those that a source offers.
import { collapseSpace } from '../../../language/element/element.ts';
import { type Selector, selectorParts } from '../../../language/element/selector.ts';
import { looksGenerated } from '../../../language/element/ranking/volatility.ts';

const FRAMES = 'iframe, frame';
const STRING = String.raw`(?:"([^"]*)"|'([^']*)')`;
const XPATH_STEP = /\/\/?[\w*:-]+(?:\[(?:"[^"]*"|'[^']*'|[^\]])*\])*/g;
const PREDICATE = /\[((?:"[^"]*"|'[^']*'|[^\]])*)\]/g;

export const cssString = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\a ')}"`;
export const cssOfId = (id: string): string =>
  /^[A-Za-z][\w-]*$/.test(id) ? `#${id}` : `[id=${cssString(id)}]`;

export function fromCss(css: string, idAttribute: string): Selector {
  const [, name, double, single, bare] =
    new RegExp(String.raw`^[\w*]*\[([\w-]+)=(?:${STRING}|([\w-]+))\]$`).exec(css) ?? [];
  const id = double ?? single ?? bare;
  return name === idAttribute && id && !id.includes('\\') ? { id } : { css };
}

/** Undefined for an XPath that says more than tags, attributes, positions and a last text. */
export function fromXpath(xpath: string, idAttribute: string): Selector | undefined {
  const [, inner = xpath, nth] = /^\((.*)\)\[(\d+)\]$/s.exec(xpath) ?? [];
  const path = inner.replace(/^\./, '');
  const steps = path.match(XPATH_STEP) ?? [];
  if (steps.join('') !== path || path.includes('::') || steps.length === 0) return undefined;
  let [css, text]: [string, Selector | undefined] = ['', undefined];
  for (const step of steps) {
    const [, slashes, tag = '*'] = /^(\/+)([^[]+)/.exec(step) ?? [];
    if (text || tag.includes(':')) return undefined;
    let own = '';
    for (const [, predicate = ''] of step.matchAll(PREDICATE)) {
      if (/^\d+$/.test(predicate) && own === '')
        own += `:nth-${tag === '*' ? 'child' : 'of-type'}(${predicate})`;
      else
        for (const test of predicate.split(/ and (?=@|contains\()/)) {
          const [, call, subject = '', double, single] =
            new RegExp(
              String.raw`^\s*(?:(contains|starts-with)\()?\s*(@[\w-]+|\.|text\(\)|normalize-space\(\.?\))\s*[=,]\s*${STRING}\s*\)?\s*$`,
            ).exec(test) ?? [];
          const value = double ?? single;
          if (value === undefined || (!subject.startsWith('@') && (call === 'starts-with' || text)))
            return undefined;
          if (!subject.startsWith('@'))
            text = call ? { text: collapseSpace(value) } : { label: collapseSpace(value) };
          else
            own +=
              subject === '@id' && !call
                ? cssOfId(value)
                : `[${subject.slice(1)}${call ? (call === 'contains' ? '*' : '^') : ''}=${cssString(value)}]`;
        }
    }
    css += (css && (slashes === '/' ? ' > ' : ' ')) + ((tag === '*' ? '' : tag) + own || '*');
  }
  return {
    ...(css === '*' && text ? {} : fromCss(css, idAttribute)),
    ...text,
    ...(nth && { index: Number(nth) - 1 }),
  };
}

/** Lower is sturdier, in the order of Reins's own ranking. */
function frailty(selector: Selector): number {
  const own = ({ id, role, name, label = name, text, css }: Selector): number => {
    if (id) return looksGenerated(String(id)) ? 6 : 0;
    if (css === undefined) return label ? (role ? 1 : 2) : text ? 4 : 8;
    if (/:nth-|^\*?$|^(html|body)\b./.test(css)) return 7;
    if (looksGenerated(css)) return 6;
    return /^\w*(#[\w-]+|\[[^\]]+\])$/.test(css) ? 3 : 5;
  };
  const parts = selectorParts(selector).filter(({ css }) => css !== FRAMES);
  return Math.max(...parts.map(own));
}

export function sturdiest(offered: (Selector | undefined)[]): Selector | undefined {
  return offered.filter((one) => one !== undefined).sort((a, b) => frailty(a) - frailty(b))[0];
}

/** The other tools take the first match. */
export function first(selector: Selector): Selector {
  return /^\w*(#[\w-]+|\[id=.*\])$/.test(selector.css ?? '')
    ? selector
    : { ...selector, index: selector.index ?? 0 };
}

export const FRAMES_COUNTED =
  'The position of its frame now counts the visible frames, nested ones too.';

export const frameAt = (index: number): Selector => ({ css: FRAMES, index });

/** The frames go from the outermost inwards. */
export function inside(selector: Selector, frames: Selector[]): Selector {
  const frame = frames.at(-1);
  if (!frame) return selector;
  const { within } = selector;
  return {
    ...selector,
    within: within ? inside(within, frames) : inside(frame, frames.slice(0, -1)),
  };
}
