// Each step as a keyword of ReinsKeywords.py, with the step's own keys as its named arguments.
import { commandOf } from '../../../../language/steps/actions/code.ts';
import { type Assertion, openAssertion } from '../../../../language/steps/assertion.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { carriedStep } from '../carried.ts';
import { capitalised, indent, type Lines, type Place, refuse } from '../language.ts';
import { cell, named, row, wrapped } from './cells.ts';

/** The Browser library or BuiltIn has the step's own name, or that would say too little. */
// prettier-ignore
const RENAMED = new Map(Object.entries({
  tap: 'Tap On', hover: 'Hover Over', delete: 'Delete Text', select: 'Select All',
  wheel: 'Turn Wheel', navigate: 'Navigate To', back: 'Navigate Back', forward: 'Navigate Forward',
  reload: 'Reload Page', sleep: 'Pause', eval: 'Run Script', exec: 'Run Program',
  http: 'Send Request', email: 'Read Email',
}));

export const inWords = (name: string): string =>
  capitalised(name).replace(/(?<=\p{Ll})(?=[\p{Lu}\d])/gu, ' ');

export const keywordOf = (action: string): string => RENAMED.get(action) ?? inWords(action);

export const block = (lines: Lines): Lines =>
  indent(lines.some((line) => !line.startsWith('#')) ? lines : [...lines, 'No Operation'], 4);

/** A kind that comes again gets a number. */
function byKind(list: Assertion[]): object {
  const counts = new Map<string, number>();
  const entries = list.map(openAssertion).map(({ kind, args }) => {
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return [count > 1 ? kind + count : kind, args] as const;
  });
  return Object.fromEntries(entries);
}

export function writeStep(place: Place): Lines {
  const { step } = place;
  const { action, args } = carriedStep(step);
  const { target, timeout, force, dialog, extract } = step;
  const options = { target, timeout, force, dialog, extract };
  if (step.if) {
    const otherwise = place.nested('else');
    return [
      ...wrapped(row('${holds}=', 'Holds'), ...named({ ...step.if.condition, ...options })),
      row('IF', '$holds'),
      ...block(place.nested('then')),
      ...(otherwise.length > 0 ? ['ELSE', ...block(otherwise)] : []),
      'END',
    ];
  }
  if (step.forEach)
    return [
      ...wrapped(row('@{ids}=', 'Ids Of'), ...named({ ...step.forEach.sel, ...options })),
      row('FOR', '${id}', 'IN', '@{ids}'),
      ...block([row('Store', cell(step.forEach.as), '${id}'), ...place.nested('steps')]),
      'END',
    ];
  if (typeof args === 'string') return wrapped(keywordOf(action), cell(args), ...named(options));

  const own = step.assert
    ? byKind(step.assert)
    : step.exec
      ? commandOf(step.exec)
      : step.setMocks
        ? { mocks: step.setMocks }
        : args;
  const keys: Record<string, unknown> = isMap(own) ? own : {};
  if (extract && keys.extract) refuse('An `extract` beside this step');
  // A timeout among the step's own keys outranks the one beside them.
  const beside = Object.entries(options).filter(([key]) => keys[key] === undefined);
  const isRepeat = action === 'http' && timeout !== undefined && keys.timeout === undefined;
  if (isRepeat) refuse('A `timeout` beside an http step');
  return wrapped(keywordOf(action), ...named(keys), ...named(Object.fromEntries(beside)));
}
