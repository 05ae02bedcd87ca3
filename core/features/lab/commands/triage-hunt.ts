import { cureEdit } from '../flakes/cure.ts';
import { type Hunt, hunt } from '../flakes/hunt.ts';
import { diffOf, ProjectSelectors } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { explainError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import { stepLines } from '../../../language/scenario/editing/format.ts';
import { chooseScenario } from '../../../services/terminal/choose-scenario.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { warn, conclude, tell } from '../../../services/terminal/output.ts';
import { findTarget, requireSuite } from '../../../services/terminal/target-options.ts';
import type { TriageOptions } from './triage.ts';

const SEEDS_TRIED = 20;

export async function triageHunt(options: TriageOptions): Promise<number> {
  const { scenario: typed, ...flags } = options;
  const target = withFlags((await findTarget([], flags)).target, { ...flags, network: true });
  const { scenarios } = await requireSuite([target.scenariosDirectory], target);
  const [scenario] = chooseScenario(scenarios, ({ name }) => name, typed, 'of the target');
  console.error('The flow runs many times. What it changes on the server, it changes each time.');
  const found = await withRuntime(target, [scenario], async (runtime) =>
    runtime.masker.data(
      await hunt(scenario, runtime, options.seeds ?? SEEDS_TRIED, (activity) =>
        tell(`${activity}…`),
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
  conclude('hunt', options, { ok: found.seed === null, ...found, diff, written }, [
    describeHunt(found).join('\n'),
    diff !== null && `\n${diff}\n${written ? `Saved ${edit?.file}.` : '--write adds it.'}`,
  ]);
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
