// Which schema each value of a discriminator stands for.
import { isMap } from '../../../language/steps/schema/fields.ts';
import { flattened, partsOf, type Schema } from './shape.ts';

export interface Variants {
  property: string;
  /** By the property's value. */
  schemas: Map<string, Schema>;
}

const names = new WeakMap<object, string>();
const heirs = new WeakMap<object, Set<Schema>>();

const nameIn = (reference: string): string => reference.replace(/^.*[/#]|\.(json|ya?ml)$/g, '');

/** A discriminator goes by names, which are gone once each `$ref` is replaced. */
export function noteName(reference: string, schema: unknown): void {
  if (isMap(schema) && !names.has(schema)) names.set(schema, nameIn(reference));
}

/** Notes the document's schemas, also those that only a discriminator leads to. */
export function noteComponents(schemas: unknown): void {
  for (const [name, schema] of Object.entries(isMap(schemas) ? schemas : {})) {
    if (!isMap(schema)) continue;
    names.set(schema, name);
    for (const { discriminator } of partsOf(schema))
      if (isMap(discriminator))
        heirs.set(discriminator, (heirs.get(discriminator) ?? new Set<Schema>()).add(schema));
  }
}

function tagsOf(schema: Schema, property: string, mapping: unknown): string[] {
  const name = names.get(schema);
  const mapped = Object.entries(isMap(mapping) ? mapping : {})
    .filter(([, reference]) => nameIn(String(reference)) === name)
    .map(([tag]) => tag);
  if (mapped.length > 0) return mapped;
  const own = flattened(flattened(schema).properties?.[property]);
  const allowed = own.const === undefined ? own.enum : [own.const];
  const implied = schema['x-discriminator-value'] ?? schema['x-ms-discriminator-value'] ?? name;
  const tags = !Array.isArray(allowed) || allowed.includes(implied) ? [implied] : allowed;
  return tags.filter((tag) => typeof tag === 'string');
}

function variantsAmong(schemas: Schema[], discriminator: unknown): Variants | undefined {
  if (!isMap(discriminator) || typeof discriminator.propertyName !== 'string') return undefined;
  const property = discriminator.propertyName;
  const tagged = schemas.map((schema) =>
    tagsOf(schema, property, discriminator.mapping).map((tag) => [tag, schema] as const),
  );
  const byTag = new Map(tagged.flat());
  const tellsApart = new Set(byTag.values()).size === schemas.length;
  return tellsApart && byTag.size > 0 ? { property, schemas: byTag } : undefined;
}

export function branchesOf({ oneOf, anyOf }: Schema): Schema[] {
  const branches = oneOf ?? anyOf;
  return Array.isArray(branches) ? branches.filter(isMap) : [];
}

/** Of a `oneOf` or `anyOf` whose discriminator tells all its branches apart. */
export function listedVariants(schema: Schema): Variants | undefined {
  return variantsAmong(branchesOf(schema), schema.discriminator);
}

/** With no list of branches: a base stands for the schemas that extend it, and such a one for itself. */
export function inheritedVariants(schema: Schema): Variants | undefined {
  const parts = partsOf(schema);
  const base = parts.find(({ discriminator }) => isMap(discriminator));
  if (!base) return undefined;
  const family = [...(heirs.get(base.discriminator as object) ?? [])];
  const named = parts.findLast((part) => names.has(part) && partsOf(part).includes(base));
  const others = family.filter((one) => one.discriminator !== base.discriminator);
  const members = named && named !== base ? [named] : others.length > 0 ? others : [base];
  const [first, ...rest] = members.flatMap((one) => variantsAmong([one], base.discriminator) ?? []);
  return (
    first && { ...first, schemas: new Map([first, ...rest].flatMap((one) => [...one.schemas])) }
  );
}
