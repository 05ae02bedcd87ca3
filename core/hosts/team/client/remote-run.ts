import { messageOf, UserError } from '../../../base/errors.ts';
import type { RunEvent } from '../../../engine/evidence/events.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import { SCENARIOS_NAME } from '../../../engine/evidence/run-folder.ts';
import type { RunProgress } from '../page-calls.ts';
import { assemble } from '../jobs/assembly.ts';
import { unzipStream } from '../../../services/storage/transfer.ts';
import type { Connection } from './connection.ts';
import { linksTo } from './links.ts';

const DOWNLOADS_AT_ONCE = 8;

export interface Following {
  uuid: string;
  /** Of the local folder. */
  runId: string;
  directory: string;
  /** Cancels the run, which still ends with its report. */
  signal: AbortSignal;
  emit: (event: RunEvent) => Promise<void>;
  warn: (message: string) => void;
  tell: (lines: string) => void;
}

function workerCommand(needs: string[]): string {
  const platform = needs.find((need) => need.startsWith('platform:'));
  const others = needs.filter((need) => need !== platform);
  return [
    'reins worker',
    ...(platform ? ['--platform', platform.slice('platform:'.length)] : []),
    ...(others.length > 0 ? ['--capabilities', others.join(',')] : []),
  ].join(' ');
}

/** Turns a run on a server into the events and the folder of a local one. */
export async function followRun(
  connection: Connection,
  { uuid, runId, directory, signal, emit, warn, tell }: Following,
): Promise<Manifest> {
  const results: RunProgress['results'] = [];
  let [wasUnroutable, isStarted, isCancelled] = [false, false, false];
  const fetchEvidence = async ({ evidence }: RunProgress['results'][number]): Promise<void> => {
    if (!evidence) return;
    // Evidence never alters a verdict.
    await connection
      .download(evidence, (content) => unzipStream(content, directory, 'run'))
      .catch((error: unknown) => warn(`Some evidence was not fetched. ${messageOf(error)}`));
  };
  for (;;) {
    if (signal.aborted && !isCancelled)
      isCancelled = await connection.api.jobs.cancel({ uuid }).then(() => true);
    const progress = await connection.api.jobs
      .watch({ uuid, after: results.length })
      .catch((error: unknown) => {
        throw new UserError(
          `${messageOf(error)} The run goes on there, and its results will be on the server's Runs page.`,
        );
      });
    const blank = { ...progress.blank, runId };
    if (!isStarted) await emit({ type: 'runStarted', scenarios: progress.total, blank });
    if (progress.isUnroutable && !wasUnroutable)
      warn(
        `No worker offers ${progress.needs.join(' and ')}, so the run waits. Start one with \`${workerCommand(progress.needs)}\`, or cancel with Ctrl-C.`,
      );
    [isStarted, wasUnroutable] = [true, progress.isUnroutable];
    for (let at = 0; at < progress.results.length; at += DOWNLOADS_AT_ONCE) {
      const batch = progress.results.slice(at, at + DOWNLOADS_AT_ONCE);
      await Promise.all(batch.map(fetchEvidence));
      for (const scenario of batch.flatMap(({ scenarios }) => scenarios))
        await emit({ type: 'scenarioFinished', scenario });
    }
    results.push(...progress.results);
    if (!progress.isDone || results.length < progress.total) continue;
    const { manifest, yaml } = assemble(blank, results);
    await emit({ type: 'evidence', file: { name: SCENARIOS_NAME, content: yaml } });
    await emit({ type: 'runFinished', manifest });
    tell(await linksTo(connection, progress, manifest));
    return manifest;
  }
}
