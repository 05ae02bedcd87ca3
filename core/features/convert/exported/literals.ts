// An exported test passes plain values, which a session would take for a scenario's text.
import { randomUUID } from 'node:crypto';
import { isScriptAt } from '../../../language/steps/schema/embedding.ts';
import { asLiteral, mapFields } from '../../../language/steps/schema/tokens.ts';

/** No text from an app can hold it. */
const MARK = randomUUID();

/** Stands for a placeholder, such as `vars.id`, whose value the step reads by itself. */
export function later(token: string): string {
  return MARK + token + MARK;
}

export function asWritten<Value>(value: Value): Value {
  return mapFields(value, (text, keys) =>
    isScriptAt(keys)
      ? text
      : text
          .split(MARK)
          .map((part, at) => (at % 2 === 0 ? asLiteral(part) : `\${${part}}`))
          .join(''),
  );
}
