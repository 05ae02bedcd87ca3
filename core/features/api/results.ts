// The JSON that commands print, and that plugins give.
import { z } from 'zod';
import { manifestOutline } from '../../engine/evidence/run-folder.ts';
import { jsonSchemaOf } from '../../language/scenario/json-schema.ts';
import { findingSchema } from './conformance/conformance.ts';
import { fragmentSchema, graphSchema } from './discover/graph.ts';
import { intentSchema } from './plan/intent.ts';
import { outcomeSchema } from './plan/outcomes.ts';

const head = (kind: string): z.ZodRawShape => ({
  schema: z.literal(`reins.${kind}.v1`),
  ok: z.boolean(),
});
const run = manifestOutline.extend(head('run'));

const RESULTS = {
  run,
  discover: graphSchema.extend(head('discover')),
  plan: z.strictObject({
    ...head('plan'),
    scenarios: z.array(outcomeSchema),
    yaml: z.string().optional(),
    file: z.string().optional(),
    run: run.optional(),
  }),
  conformance: z.strictObject({
    ...head('conformance'),
    plugin: z.string(),
    findings: z.array(findingSchema),
  }),
  fragment: fragmentSchema,
};

export function resultJsonSchema(kind: keyof typeof RESULTS | 'intent'): object {
  if (kind === 'intent') return jsonSchemaOf(intentSchema, 'Reins intent');
  return { title: `Reins ${kind}`, ...z.toJSONSchema(RESULTS[kind], { io: 'input' }) };
}
