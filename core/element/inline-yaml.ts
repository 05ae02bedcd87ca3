import { Document, Scalar, visit } from 'yaml';

/** A value as one line of YAML, the way that a person writes it in a step. */
export function inlineYaml(value: unknown): string {
  // Written inside a list, a lone string is quoted as it must be between braces too.
  const document = new Document([value], { flow: true, aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && /[\p{C}\p{Zl}\p{Zp}]|^\s|\s$/u.test(node.value)) {
        node.type = Scalar.QUOTE_DOUBLE;
      }
    },
  });
  return document
    .toString({ collectionStyle: 'flow', lineWidth: 0, doubleQuotedAsJSON: true })
    .trim()
    .slice(1, -1)
    .trim();
}
