import { UserError } from '../../../base/errors.ts';
import { totalsOf, verdictOf } from '../../../engine/evidence/verdict.ts';
import { traceOf } from '../../../results/reports/trace.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';

export interface TraceOptions extends RunsOptions {
  scenario?: string;
}

export async function trace(run: string | undefined, options: TraceOptions): Promise<number> {
  const { directory, manifest } = await openRun(run, await findRunsPlace(options));
  const wanted = options.scenario?.toLowerCase() ?? '';
  const scenarios = manifest.scenarios.filter(({ scenario, sid }) =>
    [scenario, sid].some((name) => name.toLowerCase().includes(wanted)),
  );
  if (scenarios.length === 0 && wanted)
    throw new UserError(
      `No scenario of run ${manifest.runId} has "${options.scenario}" in its name.`,
    );
  say(`Run ${manifest.runId}  ${verdictOf(manifest)}  ${totalsOf(manifest)}`);
  for (const scenario of scenarios) say(`\n${await traceOf(directory, scenario)}`);
  return 0;
}
