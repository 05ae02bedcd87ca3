import type { Grade } from './candidates.ts';
import type { Selector } from '../selector.ts';
import { holdsFigures, looksGenerated } from './volatility.ts';

export interface Graded {
  grade: Grade;
  reason: string;
}

const WORST_FIRST: Grade[] = ['fragile', 'moderate', 'stable'];
const CSS_STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g;
const CSS_ATTRIBUTE = /\[[^\]]*\]/g;
const CSS_NAME = /(?<=[.#])(?:\\.|[\p{L}\d_-])+/gu;
const CSS_POSITION = /:(nth|first|last|only)-|[+~]/;

const moderate = (reason: string): Graded => ({ grade: 'moderate', reason });
const fragile = (reason: string): Graded => ({ grade: 'fragile', reason });

/** The grade of a selector as written, with no screen to try it on. It is that of its weakest part. */
export function gradeSelector(selector: Selector): Graded {
  const parts = gradeParts(selector);
  const [weakest] = WORST_FIRST.flatMap((worst) => parts.filter(({ grade }) => grade === worst));
  return weakest ?? moderate('Its kind');
}

function gradeParts(selector: Selector): Graded[] {
  const { id, idMatches, role, label, labelMatches, value, text, css, near, within, index } =
    selector;
  const parts = [
    index !== undefined && fragile('Its position among look-alikes'),
    ...[id ?? []].flat().map(gradeId),
    css !== undefined && gradeCss(css),
    idMatches !== undefined && moderate('A part of its id'),
    label !== undefined && gradeWords('Its label', label),
    labelMatches !== undefined && moderate('The words of its label'),
    text !== undefined && gradeWords('A text that it shows', text),
    value !== undefined && moderate('What it holds'),
    id === undefined && moderate(role === undefined ? 'Its kind' : 'Its role'),
    within && scope('Its container', gradeSelector(within)),
    near && scope('Its neighbour', gradeSelector(near)),
    near && moderate('What stands beside it'),
  ];
  return parts.filter((part) => typeof part === 'object');
}

function gradeId(id: string): Graded {
  return looksGenerated(id)
    ? fragile('Its id, which looks generated')
    : { grade: 'stable', reason: 'Its test id' };
}

function gradeWords(name: string, words: string): Graded {
  return moderate(holdsFigures(words) ? `${name}, which holds a figure that may change` : name);
}

function gradeCss(css: string): Graded {
  const attributes = css.replace(CSS_STRING, '').match(CSS_ATTRIBUTE) ?? [];
  const outline = css.replace(CSS_STRING, '').replace(CSS_ATTRIBUTE, '');
  const names = outline.match(CSS_NAME) ?? [];
  if (CSS_POSITION.test(outline) || names.length + attributes.length === 0)
    return fragile('Its place in the markup');
  if ([...names, ...(css.match(CSS_STRING) ?? [])].some((name) => looksGenerated(unquoted(name))))
    return fragile('A name in its markup, which looks generated');
  return moderate('Its markup');
}

function unquoted(name: string): string {
  return name.replace(/^["']|["']$/g, '').replace(/\\(?:[\da-f]+ |(.))/gi, '$1');
}

function scope(name: string, { grade, reason }: Graded): Graded {
  return { grade, reason: `${name}, found by ${reason.replace(/^./, (one) => one.toLowerCase())}` };
}
