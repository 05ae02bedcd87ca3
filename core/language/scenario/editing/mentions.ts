// Where else a scenario holds the text that one of its steps enters.
import { escapeRegex } from '../../element/patterns.ts';
import { isMap, type Path } from '../../steps/schema/fields.ts';
import { SELECTOR_KEYS } from '../../steps/schema/selector-schema.ts';
import { type Namespace, tokensIn } from '../../steps/schema/tokens.ts';
import type { Step } from '../../steps/step.ts';
import type { LoadedFile } from '../load.ts';
import { dataOf, pathInFile } from './file-data.ts';
import { valueAt } from '../../steps/schema/json.ts';
import { type Place, stepsAt } from './places.ts';

/** In the order in which they first run. */
const SECTIONS = ['interrupts', 'setup', 'steps', 'expect', 'cleanup'];
/** Keys whose text is a word of the format or a name in the file, and never the user's data. */
const FORMAL_KEYS =
  /^(role|traits|component|eval|script|var|as|prop|method|on|press|keys|charset|direction|capture|modifiers|baseline|schema|op|compare|timeout|target|saveBody)$/;
const ADDRESS_KEYS = /^(navigate|url|path)/;
const CODE_KEYS = /^(id|idMatches|css)$/;
/** A shorter value is often there by chance. */
const SHORTEST_DISTINCT = 4;

export interface Mention {
  /** From the scenario, to the text. */
  path: Path;
  text: string;
  /** It is the text that the step itself enters. */
  isOwn: boolean;
  /** It probably stands for the value, and is no chance likeness such as "Add task" is for "task". */
  isLikely: boolean;
}

/** The text that the step enters or picks, if it is written out, comes from a row, or is either with a variable. */
export function literalOf(step: Step | undefined): string | undefined {
  const text = (step?.fill ?? step?.type)?.text ?? step?.selectOption?.label;
  if (typeof text !== 'string' || ownPartOf(text).trim() === '') return undefined;
  return tokensIn(text).every(({ namespace }) => /^(row|vars)$/.test(namespace)) ? text : undefined;
}

/** What stands before the first variable. */
export function ownPartOf(literal: string): string {
  return literal.split(/(?<!\$)\$\{\s*vars\./)[0] ?? '';
}

const holds = (text: string, wanted: Namespace): boolean =>
  tokensIn(text).some(({ namespace }) => namespace === wanted);

export function mayBecomeUnique(step: Step): boolean {
  const literal = literalOf(step);
  return literal !== undefined && !step.selectOption && !holds(literal, 'vars');
}

export function mayBecomeColumn(step: Step): boolean {
  const literal = literalOf(step);
  return literal !== undefined && !holds(literal, 'row');
}

/** Not inside a token or a longer word: "tea" is not what "steam" shows. Chinese and the like have no spaces. */
export function respelled(
  { path, text }: Pick<Mention, 'path' | 'text'>,
  literal: string,
  spelled: string,
): string {
  const isPattern = /^(?!id)\w*matches$/i.test(keyOf(path));
  const forms = [...(isPattern ? [escapeRegex(literal)] : []), literal].map(escapeRegex).join('|');
  const areJoined = (left = '', right = ''): boolean => /^[\p{LC}\d]{2}$/u.test(left + right);
  return text.replace(
    new RegExp(`(${forms})|\\$\\{[^{}]*\\}`, 'g'),
    (found, own: unknown, at: number) =>
      own === undefined ||
      areJoined(text[at - 1], found[0]) ||
      areJoined(found.at(-1), text[at + found.length])
        ? found
        : spelled,
  );
}

const keyOf = (path: Path): string => path.findLast((part) => typeof part === 'string') ?? '';

function* textsIn(value: unknown, path: Path): Generator<Pick<Mention, 'path' | 'text'>> {
  if (typeof value === 'string') yield { path, text: value };
  if (Array.isArray(value))
    for (const [at, item] of value.entries()) yield* textsIn(item, [...path, at]);
  if (isMap(value))
    for (const [key, item] of Object.entries(value)) yield* textsIn(item, [...path, key]);
}

/** In the order in which they run. None, if the step enters no text that is written out. */
export function mentionsOf(
  loaded: LoadedFile,
  position: number,
  { list, index }: Place,
): Mention[] {
  const step = stepsAt(loaded, position, list)[index]?.value;
  const literal = literalOf(step);
  if (!step || literal === undefined) return [];
  const stepPath = [...list, index];
  const own = [
    ...stepPath,
    ...(step.selectOption ? ['selectOption', 'label'] : [step.fill ? 'fill' : 'type', 'text']),
  ].join();
  const data = valueAt(dataOf(loaded), pathInFile(loaded, position, []));
  const found = SECTIONS.flatMap((section) => [
    ...textsIn(valueAt(data, [section]), [section]),
  ]).filter((one) => {
    const key = keyOf(one.path);
    // A step's own `name` and `from` only describe it.
    const isTitle =
      /^(name|from)$/.test(key) &&
      typeof one.path.at(-2) === 'number' &&
      /^(setup|steps|then|else|expect|assert)$/.test(String(one.path.at(-3)));
    const isPayload = one.path.some((part) =>
      /^(json|form|query|params|args|env|with)$/.test(String(part)),
    );
    return (
      (isPayload || !(FORMAL_KEYS.test(key) || isTitle)) && respelled(one, literal, '') !== one.text
    );
  });
  const ownAt = found.findIndex(({ path }) => path.join() === own);
  const isShort = literal.length < SHORTEST_DISTINCT;
  const isDistinct = !isShort && !/^\p{Ll}+$/u.test(literal);
  return found.map((one, at) => {
    const key = keyOf(one.path);
    const isInOwnStep = stepPath.every((part, depth) => one.path[depth] === part);
    const isInSelector = SELECTOR_KEYS.includes(key) && !one.path.includes('json');
    const fits =
      at < ownAt
        ? isDistinct && !isInSelector
        : isDistinct ||
          (!isShort && (ADDRESS_KEYS.test(key) || (one.text === literal && !CODE_KEYS.test(key))));
    return { ...one, isOwn: at === ownAt, isLikely: at === ownAt || (fits && !isInOwnStep) };
  });
}
