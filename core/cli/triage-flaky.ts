import { explainFlake, type FlakeReport } from '../analysis/flakes/cause.ts';
import { cureEdit } from '../analysis/flakes/cure.ts';
import { type Hunt, hunt } from '../analysis/flakes/hunt.ts';
import { diffOf, ProjectSelectors } from '../analysis/project-selectors.ts';
import { saveEdit } from '../analysis/repair/mend.ts';
import { explainError, UserError } from '../element/errors.ts';
import type { History } from '../history/history.ts';
import { counted, printable, printableJson } from '../report/text.ts';
import { stepLines } from '../scenario/format.ts';
import { openFailedRun, withHistory } from './failed-run.ts';
import { withReplays } from './replay-bench.ts';
import { withFlags } from './run-options.ts';
import { say, warn } from './output.ts';
import { findTarget, requireSuite } from './target-options.ts';
import type { TriageOptions } from './triage.ts';

const SEEDS_TRIED = 20;
const NAMES_LISTED = 10;

export function triageFlaky(run: string | undefined, options: TriageOptions): Promise<number> {
  if (options.hunt) return huntFor(options);
  if (options.write) throw new UserError('--flaky has nothing to write.', '--hunt --write');
  return withHistory(options, async (history) => {
    if (run !== undefined || options.runs) await openFailedRun(run, options, history, false);
    const report = await explainOne(history, options);
    if (options.json) console.log(printableJson({ schema: 'reins.flaky.v1', ok: true, ...report }));
    else say(describeFlake(report));
    return 0;
  });
}

/** Those of that very name, else those whose name holds the text. They must all be one scenario. */
function choose<Item>(
  items: Item[],
  nameOf: (item: Item) => string,
  typed: string | undefined,
  where: string,
): [Item, ...Item[]] {
  const wanted = typed?.trim().toLowerCase() ?? '';
  const exact = items.filter((item) => nameOf(item).toLowerCase() === wanted);
  const [first, ...rest] =
    exact.length > 0 ? exact : items.filter((item) => nameOf(item).toLowerCase().includes(wanted));
  if (!first)
    throw new UserError(
      typed === undefined
        ? `There is no scenario ${where}.`
        : `No scenario ${where} has "${typed}" in its name.`,
    );
  const names = [...new Set([first, ...rest].map(nameOf))];
  if (names.length === 1) return [first, ...rest];
  throw new UserError(
    `Several scenarios fit:\n${names
      .slice(0, NAMES_LISTED)
      .map((name) => `  ${name}`)
      .join('\n')}`,
    `--scenario ${JSON.stringify(names[0])}`,
  );
}

async function explainOne(
  history: History,
  { scenario, target }: TriageOptions,
): Promise<FlakeReport> {
  const all = (await history.series(0)).filter((one) => (target ?? one.target) === one.target);
  // The list starts with the flakiest.
  const [series] = choose(
    all,
    (one) => one.scenario,
    scenario ?? all[0]?.scenario,
    'in the history',
  );
  return explainFlake(series, history);
}

function describeFlake({
  scenario,
  cause,
  passing,
  failing,
  step,
  failure,
  evidence,
  failingElsewhere,
  advice,
}: FlakeReport): string {
  return [
    `"${scenario}": ${cause}`,
    `Compared ${counted(failing, 'failing run')} with ${passing} passing.`,
    ...(failure ? [`It fails at l${failure.slice(1)}`] : []),
    ...(step && passing > 0 ? [`The runs part at ${step.file}:${step.line}  ${step.title}`] : []),
    ...(evidence.length > 0 ? ['Only in the failing runs:'] : []),
    ...evidence.map((one) => `  - ${one}`),
    ...(failingElsewhere > 0
      ? [
          `${counted(failingElsewhere, 'more run')} failed at other steps, and may have another cause.`,
        ]
      : []),
    advice,
  ].join('\n');
}

async function huntFor(options: TriageOptions): Promise<number> {
  const { scenario: typed, ...flags } = options;
  const target = withFlags((await findTarget([], flags)).target, { ...flags, network: true });
  const { scenarios } = await requireSuite([target.scenariosDirectory], target);
  const [scenario] = choose(scenarios, ({ name }) => name, typed, 'of the target');
  console.error('The flow runs many times. What it changes on the server, it changes each time.');
  const found = await withReplays(target, [scenario], async (replays) =>
    replays.masker.data(
      await hunt(scenario, replays, options.seeds ?? SEEDS_TRIED, (activity) =>
        console.error(printable(`${activity}…`)),
      ),
    ),
  );
  const edit =
    found.cure &&
    (await cureEdit(found.cure, new ProjectSelectors(target)).catch((error: unknown) =>
      warn(explainError(error)),
    ));
  if (edit && options.write) await saveEdit(target.root, edit);
  const [diff, written] = [edit ? diffOf(edit) : null, Boolean(edit && options.write)];
  if (options.json)
    console.log(
      printableJson({ schema: 'reins.hunt.v1', ok: found.seed === null, ...found, diff, written }),
    );
  else
    say(
      [
        ...describeHunt(found),
        ...(diff ? ['', diff, written ? `Saved ${edit?.file}.` : '--write adds it.'] : []),
      ].join('\n'),
    );
  return 0;
}

function describeHunt({
  scenario,
  seedsTried,
  seed,
  failure,
  delays,
  cpuSlowdown,
  cure,
}: Hunt): string[] {
  if (seed === null)
    return [`None of ${counted(seedsTried, 'seed')} breaks "${scenario}". --seeds tries more.`];
  return [
    `Seed ${seed} breaks "${scenario}". \`reins run --chaos --seed ${seed}\` repeats that.`,
    failure ?? '',
    delays.length === 0 && cpuSlowdown === 1
      ? 'It went on failing without any delay, so the hunt itself may have changed its data.'
      : 'This alone breaks it:',
    ...delays.map(
      ({ method, path, occurrence, milliseconds }) =>
        `  ${method} ${path}${occurrence > 0 ? ` (no. ${occurrence + 1})` : ''} answered ${milliseconds} ms late`,
    ),
    ...(cpuSlowdown > 1 ? [`  A CPU ${cpuSlowdown} times slower`] : []),
    cure
      ? `With this step ${cure.place} ${cure.file}:${cure.line}, it passes under that seed: ${stepLines(cure.step).join(' ')}`
      : 'No wait for a request cures it. The app may mishandle a late answer, or the step may need a longer timeout.',
  ];
}
