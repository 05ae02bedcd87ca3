import { gradeSelector } from '../../../core/language/element/ranking/grade.ts';
import { idOrText, reins, score } from './scores.ts';

const RULES = `Release pairs are model-labelled. A proposal for a removed target is wrong.
An element counts as the target if it is the target, a wrapper that shows nothing else, the target's only content, or inside the link or button that is.`;

const percent = (share) => (Number.isNaN(share) ? '–' : `${(share * 100).toFixed(1)}%`);
const count = (items, test) => items.filter(test).length;

function table(title, heads, rows) {
  const lines = [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return [`### ${title}`, '', ...lines].join('\n');
}

function corpusRow({ half, source, cases }) {
  const firstChoices = count(cases, ({ isFirstChoice }) => isFirstChoice);
  const pages = new Set(cases.map(({ page }) => page)).size;
  return [
    half,
    source,
    pages,
    cases.length,
    count(cases, ({ truth }) => truth.length === 0),
    firstChoices,
    cases.length - firstChoices,
  ];
}

function repairRows({ half, source, cases, scored }) {
  return Object.entries({
    Reins: scored,
    'Without its checks': score(cases, reins),
    'Id or text': score(cases, idOrText),
  }).map(([name, one]) => [
    half,
    source,
    name,
    ...[one.rankedFirst, one.proposedRightly, one.wrongShare].map(percent),
    one.right,
    one.wrong,
    one.declined,
  ]);
}

function rankingRows({ half, source, trials }) {
  const surviving = trials.filter(({ removed }) => !removed);
  return Object.entries({ Reins: 'reins', Playwright: 'playwright' }).map(([name, tool]) => [
    half,
    source,
    name,
    surviving.length,
    ...['right', 'broken', 'other'].map((fate) => {
      const met = count(surviving, (trial) => trial[tool] === fate);
      return `${percent(met / surviving.length)} (${met})`;
    }),
  ]);
}

export function rankingTable(groups) {
  return table(
    'First selector of a surviving target',
    ['Half', 'Source', 'Generator', 'Targets', 'Still finds it', 'Breaks', 'Finds another'],
    groups.flatMap(rankingRows),
  );
}

export const shareOf = (trials, tool, fate) =>
  count(trials, (trial) => trial[tool] === fate) / trials.length;

function gradeRows({ half, source, trials }) {
  const named = trials.filter(({ removed, first }) => first && !removed);
  const byGrade = Map.groupBy(named, ({ first }) => gradeSelector(first).grade);
  return [...byGrade].map(([grade, own]) => [
    half,
    source,
    grade,
    own.length,
    percent(shareOf(own, 'reins', 'right')),
  ]);
}

function removalRow({ half, source, trials }) {
  const gone = trials.filter(({ removed }) => removed);
  const shares = ['reins', 'playwright'].map((tool) => percent(shareOf(gone, tool, 'other')));
  return [half, source, gone.length, ...shares];
}

/** Markdown, from one group for each half and source. */
export function reportOf(groups) {
  const lead = ['Half', 'Source'];
  return [
    table(
      'Corpus',
      [...lead, 'Pages', 'Cases', 'Removed', 'First selector broke', 'A later one broke'],
      groups.map(corpusRow),
    ),
    table(
      'Repair',
      [
        ...lead,
        'Repairer',
        'Survivors ranked first',
        'Survivors proposed',
        'Proposals wrong',
        'Right',
        'Wrong',
        'Declined',
      ],
      groups.flatMap(repairRows),
    ),
    rankingTable(groups),
    table(
      'By its grade',
      [...lead, 'Grade', 'Targets', 'Still finds it'],
      groups.flatMap(gradeRows),
    ),
    table(
      'First selector of a removed target',
      [...lead, 'Targets', 'Reins finds another', 'Playwright does'],
      groups.map(removalRow),
    ),
    RULES,
  ].join('\n\n');
}
