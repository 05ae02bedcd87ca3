// Which field of a thing an input refers to it by.
import { wordsOf } from '../../../base/wording.ts';
import type { Input, Operation, Output } from '../discover/graph.ts';
import { isIdName, isSameResource, squashed } from './naming.ts';

const NAMES = ['slug', 'login', 'username', 'key', 'name', 'code'];
const IDS = ['id', 'uuid', 'guid', 'uid', 'sid', 'gid', 'identifier'];
const SYNONYMS = new Map([
  ['index', ['number']],
  ['number', ['index']],
  ['username', ['login', 'name']],
  ['login', ['username']],
]);

/** A field of the answer, or else one that was sent to create the thing. */
export type Key = { output: Output; input?: undefined } | { input: Input; output?: undefined };

type Wanted = Pick<Input, 'name' | 'type' | 'byName'> & Partial<Pick<Input, 'in'>>;

/** The names that the field may have, the surest first. */
function namesFor({ name, type, byName }: Wanted, resource: string, isSole: boolean): string[] {
  const whole = type === 'array' ? name.replace(/s$/, '') : name;
  const [own, thing, last = ''] = [squashed(whole), squashed(resource), wordsOf(whole).at(-1)];
  const rest = own.startsWith(thing) ? own.slice(thing.length) : last;
  const ofThing = (words: string[]): string[] => words.flatMap((word) => [word, `${thing}${word}`]);
  const exact = [own, ...ofThing([rest, last, ...(SYNONYMS.get(own) ?? [])].filter(Boolean))];
  const nested = [...NAMES, ...IDS].map((key) => `${own}${key}`);
  if (isIdName(whole)) return [...exact, ...ofThing(IDS)];
  // As the `repo` of /repos/{owner}/{repo}, which does not say what it is.
  const isBare = isSole || isSameResource(whole, resource);
  const usual = byName ? ['name', ...NAMES, ...IDS] : [...IDS, ...NAMES];
  return [...exact, ...nested, ...(isBare ? ofThing(usual) : [])];
}

/** `isSole`: the input is all that a path has to name the thing by. */
export function keyOf(maker: Operation, wanted: Wanted, isSole = false): Key | undefined {
  const type = wanted.type === 'array' ? undefined : wanted.type;
  const names = namesFor(wanted, maker.resource, isSole);
  const find = <Field extends Output | Input>(
    fields: Field[],
    takesDigits: boolean,
  ): Field | undefined => {
    const fitting = fields.filter(
      (one) =>
        !/^(object|array|boolean)$/.test(one.type ?? '') &&
        (!type ||
          !one.type ||
          one.type === type ||
          takesDigits ||
          (one.type !== 'string' && type !== 'string')),
    );
    const byName = Map.groupBy(fitting, ({ name }) => squashed(name));
    return names
      .values()
      .map((name) => byName.get(name)?.[0])
      .find(Boolean);
  };
  // An id may be a number in the answer and text in the path. A name is never a number.
  const output = find(maker.outputs, isIdName(wanted.name));
  if (output) return { output };
  const sent = maker.inputs.filter((one) =>
    one.in === 'path'
      ? maker.path.endsWith(`{${one.name}}`)
      : one.in === 'body' && (one.required || one.usual),
  );
  const input = maker.effect === 'create' ? find(sent, false) : undefined;
  if (input) return { input };
  const loose = find(maker.outputs, true);
  return loose && { output: loose };
}
