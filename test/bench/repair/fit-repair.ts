// Writes repair's weights from the built tuning pages. First it scores each app with weights
// that were learned without it.
import { writeFileSync } from 'node:fs';
import { fingerprintOf } from '../../../core/language/element/fingerprint.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { judgeContenders } from '../../../core/features/lab/repair/candidates.ts';
import { Looks } from '../../../core/features/lab/repair/matching/looks.ts';
import { contendersFor } from '../../../core/features/lab/repair/matching/signs.ts';
import { loadTrials, SOURCES } from './cases.ts';
import { learn } from './repair-model.ts';
import { score, withChecks } from './scores.ts';

const FILE = new URL('../../../core/features/lab/repair/matching/weights.json', import.meta.url);
const FOLDS = 5;

/** Start Bootstrap's themes share their markup. */
const appOf = ({ page }) => (page === 'agency' ? 'sb' : page.split('-')[0]);

/** Real breaks count most, and removals, of which releases have few. */
function weightOf({ source, selector, truth }) {
  if (source === 'release') return selector ? 4 : 0.5;
  return truth.length > 0 ? 0.4 : 3;
}

const screens = new Map();
const examples = loadTrials('tuning')
  .filter(({ source, selector }) => selector || source === 'release')
  .map((trial) => {
    const { tree, ref, truth } = trial;
    const fingerprint = fingerprintOf(trial.before, ref);
    const before = new Looks(new ElementTree(fingerprint.screen));
    if (!screens.has(tree)) screens.set(tree, new Looks(tree));
    const contenders = contendersFor(
      before.of(before.tree.get(ref)),
      before,
      screens.get(tree),
    ).map((one) => ({ ...one, isRight: truth.includes(one.element.ref) }));
    return { ...trial, fingerprint, contenders, weight: weightOf(trial) };
  });

const apps = [...new Set(examples.map(appOf))];
const foldOf = (one) => apps.indexOf(appOf(one)) % FOLDS;
const without = Array.from({ length: FOLDS }, (_, fold) =>
  learn(examples.filter((one) => foldOf(one) !== fold)),
);
for (const source of SOURCES) {
  const cases = examples.filter((one) => one.source === source && one.selector);
  const repairer = (one) =>
    withChecks(one, judgeContenders(one.tree, one.contenders, without[foldOf(one)]));
  console.log(`${source}: ${cases.length} cases`, score(cases, repairer));
}
writeFileSync(FILE, `${JSON.stringify(learn(examples), null, 2)}\n`);
