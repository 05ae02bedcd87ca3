import { UserError } from '../../../base/errors.ts';
import type { Selector } from '../../element/selector.ts';
import { selector, SELECTOR_KEYS } from '../../steps/schema/selector-schema.ts';
import { YamlSource } from '../yaml-source.ts';

/** In CSS no space follows a colon, and `label` is the only one of a selector's keys that is also a tag. */
function isCss(text: string): boolean {
  const [, key = '', rest = ''] = /^["']?(\w+)["']? *:(.*)/s.exec(text) ?? [];
  if (key === 'label') return /^(:|[a-z-]+\(|(first|last|only)-|hover|focus|empty)/.test(rest);
  return !text.startsWith('{') && !(key && (/^(\s|$)/.test(rest) || SELECTOR_KEYS.includes(key)));
}

/** Reads a selector as YAML, with or without braces, or as plain CSS. */
export function parseSelector(typed: string): Selector {
  const text = typed.trim();
  if (text && isCss(text)) return { css: text };
  const source = new YamlSource(
    text.startsWith('{') || text.includes('\n') ? text : `{ ${text} }`,
    'selector',
  );
  const written = source.problems.length > 0 ? undefined : source.parse(selector, source.value, []);
  if (written) return written;
  throw new UserError(source.problems[0]?.message ?? '', 'label: Save, within: { role: dialog }');
}
