import path from 'node:path';
import { displayPath } from '../../../base/files.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { HTML_NAME } from '../../../results/reports/names.ts';
import { writeReports } from '../../../results/reports/reports.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  openRun,
  requireRuns,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';

export interface ReportOptions extends RunsOptions {
  all?: boolean;
}

export async function report(run: string | undefined, options: ReportOptions): Promise<number> {
  if (run !== undefined && options.all) throw new UserError('Name a run or pass --all, not both.');
  const place = await findRunsPlace(options);
  const faults = [];
  // One damaged run does not keep the others from their reports.
  for (const one of options.all ? await requireRuns(place, 'all') : [run]) {
    try {
      const { directory, manifest } = await openRun(one, place);
      await writeReports(directory, manifest);
      say(displayPath(path.join(directory, HTML_NAME)));
    } catch (error) {
      faults.push(explainError(error));
    }
  }
  if (faults.length > 0) throw new UserError(faults.join('\n'));
  return 0;
}
