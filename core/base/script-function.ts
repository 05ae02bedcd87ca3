import { Script } from 'node:vm';
import { messageOf, UserError } from './errors.ts';

function faultIn(source: string): string | undefined {
  try {
    new Script(source);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The source of an async function of `args`, from an expression or from statements. Nothing is run. */
export function functionOf(script: string): string {
  const expression = `async (args) => (\n${script.trimEnd().replace(/;$/, '')}\n)`;
  if (!faultIn(expression)) return expression;
  const body = `async (args) => {\n${script}\n}`;
  const fault = faultIn(body);
  if (fault) throw new UserError(`The script is not JavaScript: ${fault}.`);
  return body;
}
