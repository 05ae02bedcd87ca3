import { explainFlake, type FlakeReport } from '../flakes/cause.ts';
import { UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import type { History } from '../../../results/history/history.ts';
import { chooseScenario } from '../../../services/terminal/choose-scenario.ts';
import { conclude } from '../../../services/terminal/output.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';
import type { TriageOptions } from './triage.ts';

export function triageFlaky(run: string | undefined, options: TriageOptions): Promise<number> {
  if (options.write) throw new UserError('--flaky has nothing to write.', '--hunt --write');
  return readHistory(options, async (history) => {
    if (run !== undefined || options.runs)
      await (await import('./failed-run.ts')).openFailedRun(run, options, history, false);
    const report = await explainOne(history, options);
    conclude('flaky', options, { ok: true, ...report }, describeFlake(report));
    return 0;
  });
}

async function explainOne(
  history: History,
  { scenario, target }: TriageOptions,
): Promise<FlakeReport> {
  const all = (await history.series(0)).filter((one) => (target ?? one.target) === one.target);
  // The list starts with the flakiest.
  const [series] = chooseScenario(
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
}: FlakeReport): (string | false | undefined)[] {
  return [
    `"${scenario}": ${cause}`,
    `Compared ${counted(failing, 'failing run')} with ${passing} passing.`,
    failure !== null && `It fails at l${failure.slice(1)}`,
    step !== null && passing > 0 && `The runs part at ${step.file}:${step.line}  ${step.title}`,
    evidence.length > 0 && 'Only in the failing runs:',
    ...evidence.map((one) => `  - ${one}`),
    failingElsewhere > 0 &&
      `${counted(failingElsewhere, 'more run')} failed at other steps, and may have another cause.`,
    advice,
  ];
}
