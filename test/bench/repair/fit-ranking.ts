// Rewrites the ranking's weights from the built tuning corpus: `node test/bench/repair/fit-ranking.ts`.
import { writeFileSync } from 'node:fs';
import { loadTrials } from './cases.ts';
import { crossValidated, firstOf, learn } from './ranking-model.ts';
import { rankingTable } from './report.ts';

const FILE = new URL('../../../core/language/element/ranking/weights.ts', import.meta.url);

const trials = loadTrials('tuning').filter(({ removed }) => !removed);
const weights = learn(trials);
writeFileSync(
  FILE,
  `// Written by test/bench/repair/fit-ranking.ts.
import type { Sign } from './signs.ts';

export const WEIGHTS: Partial<Record<Sign, number>> = {
${Object.entries(weights)
  .map(([sign, weight]) => `  ${sign}: ${weight},`)
  .join('\n')}
};
`,
);

const rankedBy = (given) =>
  trials.map((trial) => ({ ...trial, reins: firstOf(trial, given)?.fate ?? 'broken' }));
const groups = Object.entries({
  'tuning, no weights': rankedBy({}),
  'tuning, cross-validated by app': crossValidated(trials),
  'tuning, fitted': rankedBy(weights),
}).flatMap(([half, own]) =>
  [...Map.groupBy(own, ({ source }) => source)].map(([source, trials]) => ({
    half,
    source,
    trials,
  })),
);
console.log(rankingTable(groups));
