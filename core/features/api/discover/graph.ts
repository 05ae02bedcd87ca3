// What is known about an app, and on whose word.
import { z } from 'zod';
import { PLACES } from '../declared-operations.ts';

/** Strongest first. */
export const AUTHORITIES = ['declared', 'contract', 'runtime', 'observed', 'source'] as const;

const witness = z.strictObject({ authority: z.enum(AUTHORITIES), origin: z.string() });

const input = z.strictObject({
  name: z.string(),
  in: z.enum([...PLACES, 'cookie', 'wholeBody']),
  required: z.boolean().default(true),
  type: z.string().optional(),
  resource: z.string().optional().describe('What it names one of.'),
  example: z.unknown().optional(),
  sample: z.unknown().optional().describe('A value made from its schema.'),
  generate: z
    .enum(['string', 'uuid', 'email'])
    .optional()
    .describe('A random value of this kind will do.'),
  choice: z.boolean().optional().describe('Its sample is no guess, even for a key.'),
  byName: z.boolean().optional().describe('Its description asks for a name, and not an id.'),
  usual: z.boolean().optional().describe('It is optional, but a plan sends it.'),
  file: z.boolean().optional(),
  unfit: z.string().optional().describe('The path of the field for which no valid value is known.'),
});

const output = z.strictObject({
  name: z.string(),
  type: z.string().optional(),
  at: z
    .string()
    .optional()
    .describe('Its JSONPath, if it is nested. `@` is the answer, or an item of a list.'),
});

const facts = {
  id: z.string(),
  method: z.string(),
  path: z.string().startsWith('/'),
  verb: z.string(),
  resource: z.string(),
  effect: z.enum(['read', 'create', 'update', 'delete']),
  tags: z.array(z.string()),
  inputs: z.array(input),
  mediaType: z.string().optional().describe("Of the request's body."),
  outputs: z.array(output),
  items: z
    .string()
    .optional()
    .describe('For a list, its JSONPath. The outputs are then those of an item.'),
  statuses: z.array(z.union([z.int(), z.string()])),
  after: z.array(z.string()).optional().describe('What must have been done first.'),
  undo: z.string().optional(),
  emits: z.array(z.string()),
};

const operation = z.strictObject({
  ...facts,
  ...witness.shape,
  evidence: z.array(witness),
  blocked: z.string().optional(),
  op: z.string().optional().describe('Its name in a step, if the contract has it.'),
  breakable: z.boolean().describe('A `negative` step finds a rule to break.'),
});

const element = z.strictObject({
  id: z.string(),
  verb: z.string(),
  resource: z.string(),
  steps: z.array(z.looseObject({})).describe("From the app's start, with the action last."),
  landmark: z.looseObject({}).optional().describe('A selector of what the action brings up.'),
});

/** What a plugin's `evidence` gives. */
export const fragmentSchema = z.strictObject({
  operations: z
    .array(z.strictObject(facts).partial().required({ method: true, path: true }))
    .default([]),
  channels: z.array(z.strictObject({ topic: z.string() })).default([]),
  pages: z.array(z.strictObject({ path: z.string() })).default([]),
  elements: z.array(element).default([]),
});

const place = { file: z.string(), line: z.int() };

export const graphSchema = z.strictObject({
  operations: z.array(operation),
  channels: z.array(witness.extend({ topic: z.string() })),
  pages: z.array(witness.extend({ path: z.string() })),
  elements: z.array(element.extend(witness.shape)),
  unresolved: z.array(z.strictObject({ ...place, text: z.string() })),
  drift: z.array(
    z.strictObject({
      status: z.enum(['matched', 'undocumented', 'unimplemented']),
      method: z.string(),
      path: z.string(),
      ...place,
    }),
  ),
});

export type Graph = z.output<typeof graphSchema>;
export type Operation = Graph['operations'][number];
export type Input = Operation['inputs'][number];
export type Output = z.output<typeof output>;
export type Witness = z.output<typeof witness>;

/** What one witness says of an operation. */
export type Fact = Partial<Operation> & Pick<Operation, 'method' | 'path'> & Witness;
