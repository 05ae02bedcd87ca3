// The fields of a form for a step, read from the step's own schema and example.
import { z } from 'zod';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { valueAt } from '../../core/language/steps/schema/json.ts';
import { YamlSource } from '../../core/language/scenario/yaml-source.ts';
import type { StepDefinition } from '../../core/language/steps/definition.ts';
import { isMap } from '../../core/language/steps/schema/fields.ts';

type Outline = z.core.JSONSchema.BaseSchema;

/** `figure` is a number or a flag, `lines` a list with an item to a line, and `pairs` a map with `name: value` on each. */
export type FieldKind = 'line' | 'figure' | 'text' | 'lines' | 'pairs' | 'yaml';

export interface StepField {
  /** From the step's arguments. Empty where they are one value. */
  keys: string[];
  kind: FieldKind;
  choices: string[];
  example: string;
  /** It is shown from the start. */
  isMain: boolean;
}

const MAIN_FIELDS = 2;
const LONG_TEXTS = ['script', 'body', 'stdin'];

/** The forms that a value may take. `parsedBy` puts one that accepts everything before them. */
function formsOf(outline: Outline | boolean | undefined, root: Outline): Outline[] {
  if (typeof outline !== 'object') return [];
  if (outline.$ref) return formsOf(root.$defs?.[outline.$ref.split('/').at(-1) ?? ''], root);
  return outline.anyOf?.flatMap((one) => formsOf(one, root)) ?? (outline.type ? [outline] : []);
}

const isScalar = ({ type }: Outline): boolean => type !== 'object' && type !== 'array';

function kindOf(forms: Outline[], root: Outline, key = ''): FieldKind {
  const [first] = forms;
  const holdsText = (inner: unknown): boolean => {
    const [form] = formsOf(inner as Outline, root);
    return form?.type === 'string';
  };
  if (first && first.type !== 'string' && forms.every(isScalar)) return 'figure';
  if (forms.length > 0 && forms.every(isScalar)) return LONG_TEXTS.includes(key) ? 'text' : 'line';
  if (forms.length > 1 || !first) return 'yaml';
  if (first.type === 'array') return holdsText(first.items) ? 'lines' : 'yaml';
  return holdsText(first.additionalProperties) ? 'pairs' : 'yaml';
}

export function fieldText(kind: FieldKind, value: unknown): string {
  if (value === undefined || value === null) return '';
  if (kind === 'lines' && Array.isArray(value)) return value.join('\n');
  if (kind === 'pairs' && isMap(value))
    return Object.entries(value)
      .map(([name, item]) => `${name}: ${String(item)}`)
      .join('\n');
  return typeof value === 'string' && kind !== 'yaml' ? value : inlineYaml(value);
}

/** Undefined for an empty field. It throws what is wrong with the text. */
export function fieldValue(kind: FieldKind, typed: string): unknown {
  if (typed.trim() === '') return undefined;
  const lines = typed.split('\n').filter((line) => line.trim() !== '');
  if (kind === 'lines') return lines;
  if (kind === 'pairs') return Object.fromEntries(lines.map(pairOf));
  if (kind === 'figure' && /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(typed))
    return JSON.parse(typed);
  if (kind !== 'yaml') return typed;
  const { problems, document } = new YamlSource(typed, 'field');
  if (problems[0]) throw new Error(problems[0].message);
  return document.toJS();
}

function pairOf(line: string): [string, string] {
  const [, name, value = ''] = /^\s*([^:=]*[^:=\s])\s*[:=]\s*(.*)$/.exec(line) ?? [];
  if (!name) throw new Error(`Write each line as name: value, which “${line}” is not.`);
  return [name, value];
}

/** None for a step that needs an element, holds steps or takes a list. */
export function fieldsOf(definition: StepDefinition): StepField[] {
  if (definition.selectors || definition.nested) return [];
  const root = z.toJSONSchema(definition.schema, { io: 'input', unrepresentable: 'any' });
  const example: unknown = new YamlSource(definition.example, 'example').document.toJS();
  const field = (keys: string[], forms: Outline[], isMain: boolean): StepField => {
    const kind = kindOf(forms, root, keys.at(-1));
    const shown = valueAt(example, keys);
    const choices = forms.flatMap((form) =>
      form.type === 'boolean' ? ['true', 'false'] : (form.enum ?? []).map(String),
    );
    return {
      keys,
      kind,
      choices,
      example: fieldText(kind, shown),
      isMain: isMain || shown !== undefined,
    };
  };
  const forms = formsOf(root, root);
  if (typeof example === 'string') return [field([], forms.filter(isScalar), true)];
  const { properties = {}, required = [] } =
    (isMap(example) && forms.find((form) => form.properties)) || {};
  return Object.entries(properties).map(([key, outline], at) => {
    const own = formsOf(outline, root);
    const isMain = at < MAIN_FIELDS || required.includes(key);
    // `into: { var }` is one value.
    const [only, other] = Object.entries((own.length === 1 && own[0]?.properties) || {});
    return only && !other
      ? field([key, only[0]], formsOf(only[1], root), isMain)
      : field([key], own, isMain);
  });
}
