// Knip expects a workspace to use its own packages, but those of `tools` serve the root's files.
import tools from '../tools/package.json' with { type: 'json' };

/** @type {import('knip').Preprocessor} */
export default function countToolsAsListed(report) {
  const { issues, counters } = report;
  /** @type {Set<string>} */
  const used = new Set();
  /**
   * @param {'unlisted' | 'optionalPeerDependencies' | 'devDependencies'} kind
   * @param {(name: string) => boolean} isFine
   */
  const excuse = (kind, isFine) => {
    for (const inFile of Object.values(issues[kind]))
      for (const [key, { symbol }] of Object.entries(inFile)) {
        if (!Object.hasOwn(tools.devDependencies, symbol) || !isFine(symbol)) continue;
        used.add(symbol);
        delete inFile[key];
        counters[kind]--;
      }
  };
  excuse('unlisted', () => true);
  excuse('optionalPeerDependencies', () => true);
  excuse('devDependencies', (name) => used.has(name) || name.startsWith('@types/'));
  return report;
}
