// A scenario's rows with one column more, or one fewer.
import { UserError } from '../../../base/errors.ts';
import { tokensOf } from '../../steps/schema/tokens.ts';
import type { Row } from '../csv.ts';
import { type Scenario, scenarioData } from '../scenario.ts';

export function withColumn(scenario: Scenario | undefined, name: string, value: string): Row[] {
  if (!scenario) throw new UserError('A component has no rows.', 'give it `params`');
  const { data = [], dataFile } = scenario;
  if (!/^[\p{L}_][\p{L}\d_-]*$/u.test(name))
    throw new UserError("A column's name is one word, such as email.");
  if (dataFile)
    throw new UserError(
      `The rows are in ${dataFile}.`,
      `add the column there, and write \${row.${name}} in the step`,
    );
  if (data.some((row) => Object.hasOwn(row, name)))
    throw new UserError(`The rows have a column ${name} already.`);
  return (data.length > 0 ? data : [{}]).map((row) => ({ ...row, [name]: value }));
}

/** Without its last column there are no rows. */
export function withoutColumn(scenario: Scenario | undefined, name: string): Row[] | undefined {
  const tokens = tokensOf(scenario && scenarioData(scenario));
  if (tokens.some((token) => token.namespace === 'row' && token.name === name))
    throw new UserError(
      `The scenario still uses \${row.${name}}.`,
      'change the steps that use it first',
    );
  const rows = (scenario?.data ?? []).map((row) =>
    Object.fromEntries(Object.entries(row).filter(([key]) => key !== name)),
  );
  return rows.some((row) => Object.keys(row).length > 0) ? rows : undefined;
}
