import { escapeRegex } from '../../../language/element/patterns.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';

const COMPARISON =
  /^\s*([\w.${}]+)\s*([!=])==?\s*(?:"([^"\\$]*)"|'([^'\\$]*)'|(-?\d+|true|false))\s*;?\s*$/;

/** An assertion for the one kind of script that needs no engine: a variable against a constant. */
export function comparisonOf(
  script: string,
  textOfVariable: (written: string) => string | undefined,
): object | undefined {
  const [, variable = '', operator, double, single, bare] = COMPARISON.exec(script) ?? [];
  const [constant, text] = [double ?? single ?? bare, operator && textOfVariable(variable)];
  if (constant === undefined || !text) return undefined;
  return {
    compare: {
      text,
      ...asLiteral(
        operator === '=' ? { equals: constant } : { matches: `^(?!${escapeRegex(constant)}$)` },
      ),
    },
  };
}
