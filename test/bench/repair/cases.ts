// Reads the built corpus. It imports nothing that needs Vite, so plain `node` can load it.
import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Snapshot } from '../../../core/language/element/element.ts';
import { type Fingerprint, fingerprintOf } from '../../../core/language/element/fingerprint.ts';
import type { Selector } from '../../../core/language/element/selector.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { labelsFile } from './labels.ts';
import { HALVES, PAGES } from './pages.ts';

export interface Case {
  id: string;
  page: string;
  source: 'release' | 'seeded';
  /** The seeded edits made to the target itself. */
  edits: string[];
  /** It found the target alone on the old page, and is missing or ambiguous on the new. */
  selector: Selector;
  isFirstChoice: boolean;
  before: Snapshot;
  fingerprint: Fingerprint;
  /** The new page. */
  tree: ElementTree;
  /** The refs in `tree` that count as the target. None if it was removed. */
  truth: string[];
}

export const CACHE = join(import.meta.dirname, '.cache');
export const SOURCES = ['release', 'seeded'];
const ROOT = join(import.meta.dirname, '..', '..', '..');
const INPUTS = [
  'test/bench/repair/{apps,host-pages,random,sampling,stage,trials}.ts',
  'test/bench/repair/{hosts/*.ts,in-page/*.ts,apps/package.json}',
  '{core/language/element,core/language/element/ranking,native/page}/*.ts',
  'core/features/record/locate.ts',
  'node_modules/playwright-core/package.json',
];

/** The package that a page comes from. Start Bootstrap's themes share their markup, so they are one app. */
function appOf({ app, next }) {
  return (
    app ??
    next
      .split('/')[0]
      .replace(/-[\d-]+$/, '')
      .replace(/^(sb-admin.*|agency)$/, 'start-bootstrap')
  );
}

/** A part is one page's release pair, or its seeded edits. Each has a file in the cache. */
export function partsOf(half) {
  if (!HALVES.includes(half))
    throw new Error(`No half "${half}". Choose from: ${HALVES.join(', ')}.`);
  return PAGES.filter((page) => page.half === half).flatMap((page) =>
    SOURCES.filter((source) => source === 'seeded' || page.old).map((source) => ({
      page,
      source,
      file: join(CACHE, `${page.name}.${source}.json`),
    })),
  );
}

/** A digest of all that a part is built from. */
export function keyOf({ page, source }) {
  const own =
    page.half === 'held-out' ? ['test/bench/repair/held-out/{*.ts,hosts/*.ts,package.json}'] : [];
  const files = globSync([...INPUTS, ...own], { cwd: ROOT })
    .sort()
    .map((file) => join(ROOT, file));
  if (source === 'release') files.push(labelsFile(page));
  const hash = createHash('sha256').update(JSON.stringify(page));
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest('hex');
}

export function readPart({ file }) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/** Every followed target, broken or not, as it was last built. */
export function loadTrials(half) {
  return partsOf(half).flatMap((part) => {
    const { page, source } = part;
    const built = readPart(part);
    if (!built) throw new Error(`${page.name} is not built. Run: npm run bench:repair`);
    return built.rounds.flatMap(({ after, trials }, round) => {
      const tree = new ElementTree(after);
      const shared = { page: page.name, app: appOf(page), source, before: built.before, tree };
      return trials.map((trial, at) => ({
        ...trial,
        ...shared,
        id: `${page.name}/${source}/${round}.${at}`,
      }));
    });
  });
}

export function loadCases(half: 'tuning' | 'held-out'): Case[] {
  return loadTrials(half)
    .filter(({ selector }) => selector)
    .map((trial) => ({ ...trial, fingerprint: fingerprintOf(trial.before, trial.ref) }));
}
