import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import {
  displayPath,
  fileError,
  isInside,
  OWNER_ONLY,
  portablePath,
  writeWhole,
} from '../../base/files.ts';
import { MANIFEST_NAME } from '../../project/run-files.ts';
import { UserError } from '../../base/errors.ts';
import type { Revision, RunListener } from './events.ts';
import { addToJournal, dropJournal } from './journal.ts';
import { type Manifest, MANIFEST_VERSION, STATUSES } from './manifest.ts';

export { MANIFEST_NAME };
export const SCENARIOS_NAME = 'scenario.yaml';
const RUN_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(?:-\d+)?$/;

export interface RunFolder {
  runId: string;
  directory: string;
  /** Writes the run's evidence and, at its end, the manifest. */
  listener: RunListener;
}

export interface StoredRun {
  directory: string;
  manifest: Manifest;
}

export function runIdAt(time: Date): string {
  return time.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

/** Claims a new folder named after the time, with a suffix if that is taken. */
export async function createRunFolder(runsDirectory: string, now = new Date()): Promise<RunFolder> {
  const stamp = runIdAt(now);
  await mkdir(runsDirectory, { recursive: true }).catch((error: unknown) => {
    throw fileError('create', runsDirectory, error);
  });
  for (let attempt = 1; ; attempt++) {
    const runId = attempt === 1 ? stamp : `${stamp}-${attempt}`;
    const directory = path.resolve(runsDirectory, runId);
    try {
      await mkdir(directory);
      await chmod(directory, OWNER_ONLY.folder);
      return { runId, directory, listener: writeInto(directory) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
        throw fileError('create', directory, error);
    }
  }
}

function writeInto(directory: string): RunListener {
  return async (event) => {
    if (event.type === 'evidence') {
      writeEvidence(path.join(directory, event.file.name), event.file.content);
    } else if (event.type === 'revision') {
      await reviseFile(path.join(directory, event.name), event.revise);
    } else if (event.type === 'runStarted') {
      await addToJournal(directory, {
        pid: process.pid,
        planned: event.scenarios,
        stubs: event.stubs,
        manifest: event.blank,
      });
    } else if (event.type === 'scenarioFinished') {
      await addToJournal(directory, event.scenario);
    } else if (event.type === 'runFinished') {
      await writeManifest(directory, event.manifest);
    }
  };
}

/** A step waits for this, and each turn through the thread pool would take longer than the write. */
function writeEvidence(file: string, content: string | Uint8Array): void {
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: OWNER_ONLY.file });
  } catch (error) {
    if (existsSync(file)) rmSync(file);
    throw fileError('write', file, error);
  }
}

async function reviseFile(file: string, revise: Revision): Promise<void> {
  try {
    const content = await revise(await readFile(file));
    if (content === null) await rm(file);
    else if (content !== undefined) await writeWhole(file, content, OWNER_ONLY.file);
  } catch (error) {
    // It may hold a secret.
    await rm(file, { force: true });
    throw fileError('write', file, error);
  }
}

export async function writeManifest(directory: string, manifest: Manifest): Promise<void> {
  await writeWhole(path.join(directory, MANIFEST_NAME), `${JSON.stringify(manifest, null, 2)}\n`);
  await dropJournal(directory);
}

/** The epoch millisecond that a run id spells. */
export function timeOfRunId(runId: string): number | undefined {
  if (!RUN_ID.test(runId)) return undefined;
  return Date.parse(runId.replace(RUN_ID, '$1-$2-$3T$4:$5:$6Z')) || undefined;
}

/** The folders of the finished runs, newest first. A run that is under way has no manifest yet. */
export async function listRuns(runsDirectory: string, holding = MANIFEST_NAME): Promise<string[]> {
  if (!existsSync(runsDirectory)) return [];
  const entries = await readdir(runsDirectory, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError('read', runsDirectory, error);
  });
  return entries
    .filter((entry) => entry.isDirectory() && RUN_ID.test(entry.name))
    .map(({ name }) => name)
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => path.resolve(runsDirectory, name))
    .filter((directory) => existsSync(path.join(directory, holding)));
}

/** The names of a run's files. Links are left out, as they may lead anywhere. */
export async function listRunFiles(directory: string, folder = directory): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError('read', folder, error);
  });
  const names = [];
  for (const entry of entries) {
    const file = path.join(folder, entry.name);
    if (entry.isFile()) names.push(portablePath(directory, file));
    if (entry.isDirectory()) names.push(...(await listRunFiles(directory, file)));
  }
  return names.sort();
}

/** A manifest from elsewhere could name any file on this machine. */
export async function readRunFile(directory: string, name: string): Promise<Buffer> {
  const file = path.resolve(directory, name);
  if (!isInside(directory, file)) throw new UserError(`${name} is not in the run's folder.`);
  return readFile(file).catch((error: unknown) => {
    throw fileError('read', file, error);
  });
}

// Readers ignore unknown keys, so only what they rely on is checked. An absent list is empty.
const listOf = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).default(() => []);
const artifacts = listOf(z.looseObject({ name: z.string(), kind: z.string() }));
const assertions = listOf(z.looseObject({ ok: z.boolean(), detail: z.string() }));
const timed = { started_at: z.number().min(0).max(1e11), duration_s: z.number().min(0).max(1e9) };

const stepOutline = z.looseObject({
  ...timed,
  title: z.string(),
  ok: z.boolean(),
  awaited: listOf(z.string()),
  warnings: listOf(z.string()),
  actuations: listOf(z.looseObject({ points: listOf(z.looseObject({})) })),
  assertion_results: assertions,
  artifacts,
});

export const attemptOutline = z.looseObject({
  ...timed,
  scenario: z.string(),
  key: z.string(),
  sid: z.string(),
  file: z.string(),
  status: z.enum(STATUSES),
  ok: z.boolean(),
  steps: listOf(stepOutline),
  unreached: listOf(z.looseObject({ title: z.string() })),
  expect_results: assertions,
  artifacts,
});

export const manifestOutline = z.looseObject({
  schemaVersion: z.literal(MANIFEST_VERSION),
  uuid: z.string(),
  // It names an archive and the folder in it.
  runId: z.string().regex(/^\w[\w.-]*$/),
  target: z.string(),
  kind: z.string(),
  ok: z.boolean(),
  sourceName: z.string(),
  ...timed,
  provenance: z.looseObject({}).default({}),
  shard: z.object({ index: z.int().min(1), total: z.int().min(1).max(100_000) }).optional(),
  scenarios: z.array(
    attemptOutline.extend({ earlier_attempts: z.array(attemptOutline).optional() }),
  ),
});

export async function readManifest(directory: string): Promise<Manifest> {
  const bytes = await readRunFile(directory, MANIFEST_NAME);
  try {
    return manifestOutline.parse(JSON.parse(bytes.toString())) as unknown as Manifest;
  } catch (error) {
    const field = error instanceof z.ZodError && z.core.toDotPath(error.issues[0]?.path ?? []);
    throw new UserError(
      `${displayPath(path.join(directory, MANIFEST_NAME))} is cut short, or is not a manifest of this version of Reins.${field ? ` Its ${field} is missing or wrong.` : ''}`,
    );
  }
}
