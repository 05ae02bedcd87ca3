import { Document, Scalar } from 'yaml';

/** A value as one line of YAML, the way that a person writes it in a step. */
export function inlineYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineYaml).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return inlineScalar(value);
  const pairs = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${inlineScalar(key)}: ${inlineYaml(item)}`);
  return pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}';
}

function inlineScalar(value: unknown): string {
  const node = new Scalar(value ?? null);
  if (typeof value === 'string' && /[\p{C}\p{Zl}\p{Zp}]|^\s|\s$|^<<$/u.test(value)) {
    node.type = Scalar.QUOTE_DOUBLE;
  }
  // Written inside a list, a string is quoted as it must be between braces too.
  return new Document([node], { flow: true })
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .trim()
    .slice(1, -1)
    .trim();
}
