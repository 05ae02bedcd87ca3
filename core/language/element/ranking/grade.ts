import { relationsOf, type Selector } from '../selector.ts';
import { riskOf } from './risk.ts';
import { ownSigns, type Sign } from './signs.ts';

export type Grade = 'stable' | 'moderate' | 'fragile';

export interface Graded {
  grade: Grade;
  reason: string;
}

/** One sign with this much risk makes a selector fragile. */
const FRAGILE_RISK = 2.5;
const WORST_FIRST: Grade[] = ['fragile', 'moderate', 'stable'];

const REASONS: Partial<Record<Sign, string>> = {
  position: 'Its position among look-alikes',
  structure: 'Its place in the markup',
  generatedId: 'Its id, which looks generated',
  generatedName: 'A name in its markup, which looks generated',
  styleClass: 'A class that only says how it looks',
  age: 'Words that say how long ago something was',
  recordKey: "A number in its markup, which may be a record's key",
  shortcut: 'Words with a shortcut, which each system spells in its own way',
};

const moderate = (reason: string): Graded => ({ grade: 'moderate', reason });

/** The grade of a selector as written, with no screen to try it on. It is that of its weakest part. */
export function gradeSelector(selector: Selector): Graded {
  const parts = gradeParts(selector);
  const [weakest] = WORST_FIRST.flatMap((worst) => parts.filter(({ grade }) => grade === worst));
  return weakest ?? moderate('Its kind');
}

function gradeParts(selector: Selector): Graded[] {
  const { id, idMatches, role, name, label, labelMatches, value, text, css, near, within, index } =
    selector;
  const parts = [
    index !== undefined && graded('Its position', ['position']),
    id !== undefined && graded('Its test id', ownSigns({ id })),
    css !== undefined && graded('Its markup', ownSigns({ css, within })),
    idMatches !== undefined && moderate('A part of its id'),
    name !== undefined && graded('Its name', ownSigns({ role, name })),
    label !== undefined && graded('Its label', ownSigns({ role, label })),
    labelMatches !== undefined && moderate('The words of its label'),
    text !== undefined && graded('A text that it shows', ownSigns({ text })),
    value !== undefined && moderate('What it holds'),
    id === undefined && moderate(role === undefined ? 'Its kind' : 'Its role'),
    within && scope('Its container', gradeSelector(within)),
    near && scope('Its neighbour', gradeSelector(near)),
    near && moderate('What stands beside it'),
    ...relationsOf(selector).flatMap(([, other]) => [
      scope('Its neighbour', gradeSelector(other)),
      moderate('Its place on the screen'),
    ]),
  ];
  return parts.filter((part) => typeof part === 'object');
}

function graded(part: string, signs: Sign[]): Graded {
  if (signs.every((sign) => sign === 'testId')) return { grade: 'stable', reason: part };
  const [worst] = signs.toSorted((a, b) => riskOf([b]) - riskOf([a]));
  const plain = signs.includes('figure') ? `${part}, which holds a figure that may change` : part;
  return {
    grade: worst && riskOf([worst]) >= FRAGILE_RISK ? 'fragile' : 'moderate',
    reason: (worst && REASONS[worst]) ?? plain,
  };
}

function scope(name: string, { grade, reason }: Graded): Graded {
  return { grade, reason: `${name}, found by ${reason.replace(/^./, (one) => one.toLowerCase())}` };
}
