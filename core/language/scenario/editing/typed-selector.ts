import { UserError } from '../../../base/errors.ts';
import type { Selector } from '../../element/selector.ts';
import { selector } from '../../steps/schema/selector-schema.ts';
import { YamlSource } from '../yaml-source.ts';

/** Reads a selector as YAML, with or without braces. */
export function parseSelector(typed: string): Selector {
  const text = typed.trim();
  const source = new YamlSource(
    text.startsWith('{') || text.includes('\n') ? text : `{ ${text} }`,
    'selector',
  );
  const written = source.problems.length > 0 ? undefined : source.parse(selector, source.value, []);
  if (written) return written;
  throw new UserError(source.problems[0]?.message ?? '', 'label: Save, within: { role: dialog }');
}
