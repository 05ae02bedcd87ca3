import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import { zipRun } from '../../../results/reports/archive.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findRunsPlace,
  openRun,
  type RunsOptions,
} from '../../../services/terminal/stored-runs.ts';

export interface ExportOptions extends RunsOptions {
  output?: string;
  force?: boolean;
}

export async function exportRun(run: string | undefined, options: ExportOptions): Promise<number> {
  const { directory, manifest } = await openRun(run, await findRunsPlace(options));
  const file = options.output ?? path.join(path.dirname(directory), `${manifest.runId}.zip`);
  if (existsSync(file) && !options.force)
    throw new UserError(
      `${displayPath(file)} exists, and was left as it is.`,
      '--force to replace it',
    );
  await zipRun(directory, file);
  say(displayPath(file));
  return 0;
}
