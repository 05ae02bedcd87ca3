// People put a space after the `#` of a comment, and none in `Order #12`, which YAML cuts short.
import { type Document, isPair, isScalar, visit } from 'yaml';

export interface Cut {
  offset: number;
  message: string;
}

/** Elsewhere, a word after a number or a flag is a remark, as in `timeout: 5 #seconds`. */
const TEXT_KEYS = /^(text|label|value|equals|contains|name|subject)$/;

function cutAt(offset: number, whole: string): Cut {
  const quoted = whole.includes("'") ? JSON.stringify(whole) : `'${whole}'`;
  return {
    offset,
    message: `This # starts a comment, which cuts the text short. Write ${/["\\]/.test(whole) ? quoted : `"${whole}"`} with the quotes, or put a space after the # of a comment.`,
  };
}

export function cutTexts(text: string, document: Document.Parsed): Cut[] {
  if (!/[ \t]#+[^\s#]/.test(text)) return [];
  const cuts: Cut[] = [];
  const comment = /([ \t]*)(#+[^\s#].*?)(?=[ \t]+#\s|[ \t]*$)/my;
  visit(document, {
    Scalar(_key, { type, value, source = '', range }, path) {
      const end = (comment.lastIndex = range?.[1] ?? 0);
      const [, gap = '', rest] = (type === 'PLAIN' && comment.exec(text)) || [];
      if (rest === undefined) return;
      const pair = path.at(-1);
      const key = isPair(pair) && isScalar(pair.key) ? String(pair.key.value) : '';
      const isText = typeof value === 'string' || value === null || TEXT_KEYS.test(key);
      if (isText || /^#\d/.test(rest))
        cuts.push(cutAt(end + gap.length, (source + gap + rest).trim()));
    },
  });
  return cuts;
}

/** Between braces the comment swallows the closing one, so the lines do not parse at all. */
export function cutInBraces(lines: string): Cut | undefined {
  const [found, before = '', rest = ''] =
    /: ((?:[^\s"'#:{}[\],][^\n"#:{}[\],]* )?)(#[^\s,}\]][^\n,}\]]*)(?=.*[}\]])/.exec(lines) ?? [];
  if (found === undefined) return undefined;
  return cutAt(lines.indexOf(found) + ': '.length + before.length, (before + rest).trim());
}
