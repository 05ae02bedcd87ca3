// A value that a request may send: the contract's example, mended if need be, or one made from the schema.
import { isDeepStrictEqual } from 'node:util';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { examplesOf, retyped, type Examples } from './examples.ts';
import { numbersFor, textsFor } from './scalars.ts';
import { breachesOf } from './schemas.ts';
import { flattened, merged, partsOf, requiredOf, typeOf, type Schema } from './shape.ts';
import { branchesOf, inheritedVariants, listedVariants, type Variants } from './variants.ts';

const DEEPEST = 16;
const MOST_TRIES = 20_000;
const LARGEST = 100_000;
const ANY: Schema = {};

export interface Sample {
  value?: unknown;
  /** The value comes from an example. */
  isExample?: boolean;
  /** With no value: the way to the part for which none was found, such as `.owner.tags[0]`. */
  fault?: string;
}

/** The same each time. It has what the schema requires, and what an example adds. */
export function sampleOf(holder: Examples): Sample {
  const [schema, sampler] = [holder.schema ?? ANY, new Sampler()];
  const examples = examplesOf(holder);
  const sound = examples.find((example) => fits(example, schema));
  return sampler.sample(schema, sound ?? examples[0], 0);
}

const fits = (value: unknown, schema: Schema): boolean =>
  !isMap(schema) || breachesOf(value, schema, 'request').length === 0;

const made = new WeakMap<Schema, Sample>();

class Sampler {
  #tries = 0;

  sample(written: Schema | undefined, hint: unknown, depth: number): Sample {
    const schema = isMap(written) ? written : ANY;
    const known = hint === undefined ? made.get(schema) : undefined;
    if (known) return known;
    if (depth > DEEPEST) return { fault: '' };
    let fault = '';
    const hints = [
      hint === undefined ? [] : [retyped(hint, schema)],
      examplesOf({ schema }),
    ].flat();
    for (const one of [...hints, undefined])
      for (const candidate of this.#candidates(partsOf(schema), one, depth, new Set())) {
        if (++this.#tries > MOST_TRIES) return { fault };
        if (candidate.fault !== undefined) fault ||= candidate.fault;
        else if (fits(candidate.value, schema)) {
          const found = { value: candidate.value, isExample: one !== undefined };
          if (hint === undefined) made.set(schema, found);
          return found;
        }
      }
    return { fault };
  }

  /** `settled` holds the parts for which a branch has been chosen. */
  *#candidates(
    parts: Schema[],
    hint: unknown,
    depth: number,
    settled: Set<Schema>,
  ): Generator<Sample> {
    const fork = parts.find((part) => !settled.has(part) && branchesOf(part).length > 0);
    const inherited = fork || settled.size > 0 ? undefined : inheritedVariants({ allOf: parts });
    if (fork ?? inherited) {
      const variants = fork ? listedVariants(fork) : inherited;
      const choices = variants ? tagged(variants, hint) : branchesOf(fork ?? ANY);
      const meant = hint === undefined ? [] : choices.filter((choice) => fits(hint, choice));
      for (const choice of new Set([...meant, ...choices]))
        yield* this.#candidates(
          [...new Set([...parts, ...partsOf(choice)])],
          hint,
          depth,
          new Set([...settled, fork ?? ANY]),
        );
      return;
    }
    const schema = merged(parts);
    const type = typeOf(schema) ?? (schema.required?.length ? 'object' : undefined);
    if (isMap(hint)) {
      yield* this.#objects(schema, hint, depth);
      return;
    }
    if (Array.isArray(hint)) {
      yield* this.#lists(schema, hint, depth);
      return;
    }
    if (hint !== undefined) {
      yield { value: hint };
      return;
    }
    const listed = Array.isArray(schema.enum) ? schema.enum : [];
    for (const value of [schema.const, schema.default, ...listed])
      if (value !== undefined && value !== null && value !== '') yield { value };
    if (type === 'object') yield* this.#objects(schema, {}, depth);
    else if (type === 'array') yield* this.#lists(schema, [], depth);
    else if (type === 'boolean') yield* [{ value: true }, { value: false }];
    else
      for (const value of type === 'integer' || type === 'number'
        ? numbersFor(schema)
        : textsFor(schema))
        yield { value };
    if (schema.type === 'null') yield { value: null };
  }

  *#objects(schema: Schema, hint: Record<string, unknown>, depth: number): Generator<Sample> {
    const { properties = {}, additionalProperties: rest, dependentRequired } = schema;
    const partOf = (name: string): Schema | undefined =>
      Object.hasOwn(properties, name) ? properties[name] : isMap(rest) ? rest : undefined;
    const isSent = (name: string): boolean =>
      !flattened(partOf(name)).readOnly && (rest !== false || Object.hasOwn(properties, name));
    const value = new Map<string, unknown>();
    const add = (name: string): Sample => {
      const sample = this.sample(partOf(name), hint[name] ?? undefined, depth + 1);
      if (sample.fault === undefined) value.set(name, sample.value);
      return sample;
    };
    // An optional field that the example gets wrong is left out, and not made up.
    for (const name of Object.keys(hint).filter((one) => isSent(one) && hint[one] !== null))
      if (!add(name).isExample) value.delete(name);
    const needed = new Set([...value.keys(), ...requiredOf(schema, 'request')]);
    for (const name of needed) {
      const { fault } = value.has(name) ? {} : add(name);
      if (fault !== undefined) {
        yield { fault: `.${name}${fault}` };
        return;
      }
      const others = isMap(dependentRequired) ? dependentRequired[name] : undefined;
      if (Array.isArray(others)) for (const other of others) needed.add(String(other));
    }
    const least = new Map(value);
    yield { value: Object.fromEntries(value) };
    // More fields may meet a `minProperties` or a `then`, or tell the branches of a `oneOf` apart.
    const optional = [...Object.keys(properties), 'key'].filter(
      (one) => !least.has(one) && isSent(one),
    );
    for (const name of optional) {
      if (add(name).fault !== undefined) continue;
      yield { value: Object.fromEntries([...least, [name, value.get(name)]]) };
      yield { value: Object.fromEntries(value) };
    }
  }

  *#lists(schema: Schema, hint: unknown[], depth: number): Generator<Sample> {
    const tuple = [schema.prefixItems, schema.items].find(Array.isArray) as Schema[] | undefined;
    const least = Math.max(Number(schema.minItems ?? 0), hint.length, tuple?.length ?? 1);
    const value: unknown[] = [];
    let [fault, size] = ['', 0];
    while (value.length < Math.min(least, Number(schema.maxItems ?? least)) && size < LARGEST) {
      const [at, items] = [value.length, tuple?.[value.length] ?? schema.items];
      let item = this.sample(items, hint[at] ?? undefined, depth + 1);
      if (schema.uniqueItems && value.some((one) => isDeepStrictEqual(one, item.value))) {
        const other = { allOf: [items ?? ANY, { not: { enum: [...value] } }] };
        item = this.sample(
          other,
          typeof item.value === 'string' ? `${item.value}${at}` : at + 1,
          depth + 1,
        );
      }
      if (item.fault !== undefined) {
        fault = `[${at}]${item.fault}`;
        break;
      }
      size += JSON.stringify(item.value).length;
      value.push(item.value);
    }
    yield* [{ value }, { fault }];
  }
}

/** Each variant with its tag, or only the one that the example names. */
function tagged({ property, schemas }: Variants, hint: unknown): Schema[] {
  const named = isMap(hint) ? hint[property] : undefined;
  return [...schemas]
    .filter(([tag]) => tag === named || !schemas.has(named as string))
    .map(([tag, schema]) => ({
      allOf: [schema],
      required: [property],
      properties: { [property]: { const: tag } },
    }));
}
