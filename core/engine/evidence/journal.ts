// The results of a run that is under way, so that those of a killed run survive.
import { existsSync } from 'node:fs';
import { appendFile, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { displayPath, fileError } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { isAlive } from '../../base/processes.ts';
import { JOURNAL_NAME } from '../../project/run-files.ts';
import {
  type Manifest,
  matrixOf,
  recordOfFault,
  type ScenarioRecord,
  type Stub,
} from './manifest.ts';
import type { Masked } from './masking/masked.ts';

const UNFINISHED = 'The run was killed before this scenario finished.';

/** The first line. Each later one is a finished scenario. */
interface Head {
  pid: number;
  planned: number;
  stubs?: Stub[];
  manifest: Manifest;
}

export function hasJournal(directory: string): boolean {
  return existsSync(path.join(directory, JOURNAL_NAME));
}

export function addToJournal(directory: string, entry: Head | ScenarioRecord): Promise<void> {
  const file = path.join(directory, JOURNAL_NAME);
  // The break comes first, so a line that a full disk cut short does not spoil the next.
  return appendFile(file, `\n${JSON.stringify(entry)}`).catch((error: unknown) => {
    throw fileError('write', file, error);
  });
}

export function dropJournal(directory: string): Promise<void> {
  return rm(path.join(directory, JOURNAL_NAME), { force: true });
}

/** The run's manifest, in which what did not finish has failed. Undefined while the run goes on. */
export async function readJournal(
  directory: string,
): Promise<{ manifest: Manifest; finished: number } | undefined> {
  const lines = (await readFile(path.join(directory, JOURNAL_NAME), 'utf8')).split('\n');
  const [head, ...finished] = lines.flatMap(wholeEntry) as [Head?, ...ScenarioRecord[]];
  if (!head?.manifest) throw new UserError(`${displayPath(directory)} holds no results.`);
  if (isAlive(head.pid)) return undefined;
  const { manifest, stubs = namelessStubs(head, finished) } = head;
  const end = finished.reduce(
    (last, one) => Math.max(last, one.started_at + one.duration_s),
    manifest.started_at,
  );
  // A retry has a folder of its own, and the first attempt that of the job.
  const bySid = new Map(finished.map((one) => [(one.earlier_attempts?.[0] ?? one).sid, one]));
  const scenarios = stubs.map(
    (stub) => bySid.get(stub.sid) ?? recordOfFault(stub, UNFINISHED, end),
  );
  const duration_s = Number((end - manifest.started_at).toFixed(3));
  return {
    finished: finished.length,
    manifest: { ...manifest, ok: false, duration_s, matrix: matrixOf(scenarios), scenarios },
  };
}

/** For a journal that only counts its scenarios. */
function namelessStubs({ planned, manifest }: Head, finished: ScenarioRecord[]): Stub[] {
  const unfinished = Array.from({ length: Math.max(planned - finished.length, 0) }, (_, at) => {
    const name = `Unfinished scenario ${at + 1}` as Masked;
    return {
      scenario: name,
      key: name,
      sid: `unfinished-${at + 1}`,
      file: manifest.sourceName,
      line: 1,
    };
  });
  return [...finished.map((one) => one.earlier_attempts?.[0] ?? one), ...unfinished];
}

function wholeEntry(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
