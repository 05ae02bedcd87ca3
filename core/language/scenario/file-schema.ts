import { z } from 'zod';
import { withCommas } from '../../base/limits.ts';
import { assertion } from '../steps/assertion.ts';
import {
  fields,
  filledText,
  list,
  mapOf,
  oneOrMore,
  parsedBy,
  text,
} from '../steps/schema/fields.ts';
import { step } from '../steps/step.ts';
import { hooksShape } from './hooks.ts';
import { MAX_STEPS } from './scenario.ts';
import { scenarioSettings } from './settings.ts';

/** The loader reads these entries one by one, so that one error does not hide the rest from an editor. */
function readSingly(entry: z.ZodType): z.ZodArray<z.ZodType> {
  return list(parsedBy(entry, (value) => value));
}

function optional<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<Schema> {
  return schema.optional().describe(schema.description ?? '');
}

export const scenarioShape = {
  name: filledText.describe('Required.'),
  steps: readSingly(step)
    .max(MAX_STEPS, `is limited to ${withCommas(MAX_STEPS)} steps`)
    .describe('Required. The first step that fails ends them.'),
  expect: readSingly(assertion).optional().describe('Assertions, judged once all steps pass.'),
  tags: oneOrMore(filledText).optional().describe('For `--tag`, `--exclude` and `run.exclude`.'),
  setup: optional(hooksShape.setup),
  cleanup: optional(hooksShape.cleanup),
  interrupts: optional(hooksShape.interrupts),
  ...scenarioSettings.shape,
};

export const scenarioSchema = fields(scenarioShape, {
  example: '{ name: Sign in, steps: [] }',
  reserved: ['primaryTarget', 'hooks'],
}).refine(
  ({ data, dataFile }) => !data || !dataFile,
  'Rows come from `data` or `dataFile`, never both.',
);

export const componentSchema = fields(
  { params: list(filledText).optional(), description: text.optional(), steps: list(step) },
  { example: '{ params: [email], steps: [] }' },
);

export const fileSchema = fields({
  schema: z.unknown().optional(),
  description: text.optional(),
  components: mapOf(parsedBy(componentSchema, (value) => value)).optional(),
  scenarios: readSingly(scenarioSchema),
});
