import { isMap, isScalar, type ParsedNode, type YAMLMap } from 'yaml';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Selector } from '../../element/selector.ts';
import type { SelectorSite } from '../../steps/definition.ts';
import { keyMeantBy } from '../../steps/schema/fields.ts';
import { SELECTOR_KEYS } from '../../steps/schema/selector-schema.ts';
import { applyKeepingComments, contentEnd, lineEnd, lineStart, type Splice } from './splice.ts';
import { rewriteNode } from './rewrite.ts';
import { YamlSource } from '../yaml-source.ts';

interface Field {
  name: keyof Selector;
  value: ParsedNode;
  from: number;
  to: number;
  /** Where the field before it ends. */
  after: number;
}

/** Changes the selector's own fields. Keys beside them, comments and line ends stay as they are. */
export function replaceSelector(text: string, site: SelectorSite, wanted: Selector): string {
  const node = new YamlSource(text, 'file').nodeAt(site.path);
  const fields = isMap(node) ? fieldsOf(text, node) : [];
  if (!isMap(node) || fields.length !== Object.keys(site.selector).length) {
    throw new UserError(
      'This selector is merged from another place with <<, so Reins cannot change it safely.',
      'change it by hand',
    );
  }
  const isSameShape =
    fields.length === Object.keys(wanted).length && fields.every(({ name }) => name in wanted);
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = ' '.repeat(node.range[0] - lineStart(text, node.range[0]));
  const splices = isSameShape
    ? fields.flatMap(({ name, value }) =>
        rewriteNode(text, value, site.selector[name], wanted[name]),
      )
    : respelled(text, fields, site.selector, wanted, node.flow ? ', ' : lineBreak + indent);

  return applyKeepingComments(text, splices, node.range[0]);
}

function fieldsOf(text: string, map: YAMLMap.Parsed): Field[] {
  const ends = map.items.map(({ key, value }) => contentEnd(text, value ?? key));
  return map.items.flatMap(({ key, value }, at) => {
    const name = isScalar(key) ? keyMeantBy(key.source, SELECTOR_KEYS) : '';
    if (!value || !SELECTOR_KEYS.includes(name)) return [];
    const [from, to] = [key.range[0], ends[at] ?? 0];
    return [{ name: name as keyof Selector, value, from, to, after: ends[at - 1] ?? from }];
  });
}

/** The new fields take the first old one's place. One that does not change keeps its spelling. */
function respelled(
  text: string,
  fields: Field[],
  current: Selector,
  wanted: Selector,
  separator: string,
): Splice[] {
  const entries = Object.entries(wanted).map(([name, value]) => {
    const old = fields.find((field) => field.name === name);
    const isKept = old && JSON.stringify(current[old.name]) === JSON.stringify(value);
    const written = isKept ? text.slice(old.from, old.to) : '';
    return written && !written.includes('\n') ? written : `${name}: ${inlineYaml(value)}`;
  });
  return fields.map(({ from, to, after }, at) => {
    if (at === 0) return { from, to, insert: entries.join(separator) };
    return separator === ', '
      ? { from: after, to, insert: '' }
      : { from: lineStart(text, from), to: lineEnd(text, to), insert: '' };
  });
}
