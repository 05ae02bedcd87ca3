// What a test is to do, with no route, selector, status or shape of a payload in it.
import type { z } from 'zod';
import { compileGlob } from '../../../language/element/patterns.ts';
import { errorsIn, LoadError } from '../../../language/scenario/problem.ts';
import { YamlSource } from '../../../language/scenario/yaml-source.ts';
import { fields, filledText, isMap, list, oneOf } from '../../../language/steps/schema/fields.ts';
import { jsonValue } from '../../../language/steps/schema/json.ts';
import type { Graph } from '../discover/graph.ts';

export const EXPECTATIONS = ['success', 'invalid', 'denied', 'missing'] as const;

const wish = fields(
  {
    verb: filledText,
    resource: filledText,
    actor: filledText.optional(),
    values: (
      jsonValue.refine(isMap, 'must be a map') as z.ZodType<Record<string, unknown>>
    ).optional(),
    expect: oneOf(EXPECTATIONS).optional(),
    fields: list(filledText).optional(),
  },
  { example: '{ verb: create, resource: tray }' },
);

export const intentSchema = list(
  fields(
    { name: filledText, steps: list(wish).min(1, 'must not be empty') },
    { example: '{ name: …, steps: […] }' },
  ),
).min(1, 'must not be empty');

/** `operation` is an id, where the intent comes from the graph itself. */
export type Wish = z.output<typeof wish> & { operation?: string };

export interface Intent {
  name: string;
  steps: Wish[];
}

export function parseIntent(text: string, file: string): Intent[] {
  const source = new YamlSource(text, file);
  const intent =
    source.problems.length === 0 ? source.parse(intentSchema, source.value, []) : undefined;
  if (!intent || errorsIn(source.problems).length > 0) throw new LoadError(source.sortedProblems());
  return intent;
}

export function skippedIn({ operations }: Graph, skip: string[]): Set<string> {
  const globs = skip.map(compileGlob);
  return new Set(
    operations
      .filter(({ id, tags }) => globs.some((glob) => [id, ...tags].some((name) => glob.test(name))))
      .map(({ id }) => id),
  );
}

/** A success for each operation of the contract, and a `negative` for each that has a rule to break. */
export function intentForAll(graph: Graph, skip: string[]): Intent[] {
  const skipped = skippedIn(graph, skip);
  return graph.operations
    .filter(({ op, id }) => op && !skipped.has(id))
    .flatMap(({ id, verb, resource, effect, breakable }) => {
      const wanted = { verb, resource, operation: id };
      const negative: Intent = {
        name: `${id} refuses bad input`,
        steps: [{ ...wanted, expect: 'invalid' }],
      };
      // Once one request has deleted the thing, the next would rightly get 404.
      return [
        { name: `${id} succeeds`, steps: [wanted] },
        ...(breakable && effect !== 'delete' ? [negative] : []),
      ];
    });
}

/** What an intent may say. */
export function vocabularyOf({ operations, elements }: Graph): string[] {
  const names = (list: { name: string }[]): string => list.map(({ name }) => name).join(', ');
  return [
    ...new Set([
      ...operations.map(
        ({ verb, resource, inputs, outputs }) =>
          `${verb} ${resource} (values: ${names(inputs)}; fields: ${names(outputs)})`,
      ),
      ...elements.map(({ verb, resource }) => `${verb} ${resource}`),
    ]),
  ];
}
