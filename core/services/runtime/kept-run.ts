import path from 'node:path';
import type { RunListener } from '../../engine/evidence/events.ts';
import { createRunFolder } from '../../engine/evidence/run-folder.ts';
import type { History } from '../../results/history/history.ts';
import { historyWriter } from '../../results/history/sqlite-history.ts';
import { reportWriter } from '../../results/reports/reports.ts';

export interface KeptRun {
  runId: string;
  directory: string;
  /** They store the evidence, write the reports and add the run to the history. */
  listeners: RunListener[];
}

/** A new folder among the project's runs. */
export async function keptRun(root: string, history: History): Promise<KeptRun> {
  const { runId, directory, listener } = await createRunFolder(path.join(root, 'runs'));
  return {
    runId,
    directory,
    listeners: [listener, reportWriter(directory), historyWriter(history, directory)],
  };
}
