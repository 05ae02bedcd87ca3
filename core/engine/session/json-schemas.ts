import type { Ajv, AnySchema, Options } from 'ajv';
import { messageOf, UserError } from '../../base/errors.ts';
import { isMap } from '../../language/steps/schema/fields.ts';

const BREACHES_LISTED = 10;
const OPTIONS: Options = { strict: false, allErrors: true, validateFormats: false, logger: false };

async function validatorFor(draft: string): Promise<Pick<Ajv, 'compile'>> {
  if (draft.includes('draft-04')) return new (await import('ajv-draft-04')).default(OPTIONS);
  if (/draft-0[67]/.test(draft)) return new (await import('ajv')).Ajv(OPTIONS);
  if (draft.includes('2019-09')) return new (await import('ajv/dist/2019.js')).Ajv2019(OPTIONS);
  return new (await import('ajv/dist/2020.js')).Ajv2020(OPTIONS);
}

/** How the JSON breaks the schema, if it does. `name` is the schema's file. */
export async function breachesOf(json: unknown, schema: unknown, name: string): Promise<string[]> {
  const validator = await validatorFor(isMap(schema) ? String(schema.$schema) : '');
  let validate;
  try {
    // The draft is settled, and its address has more spellings than the validator knows.
    // With `$async` the verdict would be a promise, which is always true.
    validate = validator.compile(
      (isMap(schema) ? { ...schema, $schema: undefined, $async: undefined } : schema) as AnySchema,
    );
  } catch (error) {
    const [fault] = messageOf(error).split(/, (?=data)/);
    throw new UserError(`${name} is not a usable JSON Schema: ${fault}.`);
  }
  if (validate(json)) return [];
  return (validate.errors ?? [])
    .slice(0, BREACHES_LISTED)
    .map(({ instancePath, message, params }) => {
      const stray = params.additionalProperty as string | undefined;
      return `${instancePath || 'the body'} ${message}${stray ? `: ${stray}` : ''}`;
    });
}
