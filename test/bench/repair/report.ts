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
    table(
      'First selector of a surviving target',
      [...lead, 'Generator', 'Targets', 'Still finds it', 'Breaks', 'Finds another'],
      groups.flatMap(rankingRows),
    ),
    RULES,
  ].join('\n\n');
}
