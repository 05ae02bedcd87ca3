import { chmod, mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { displayPath, fileError, writeWhole } from '../config/files.ts';
import { UserError } from '../element/errors.ts';
import type { RunListener } from './events.ts';
import { type Manifest, MANIFEST_VERSION } from './manifest.ts';

export const MANIFEST_NAME = 'manifest.json';
const OWNER_ONLY = { folder: 0o700, file: 0o600 };

export interface RunFolder {
  runId: string;
  directory: string;
  /** Writes the run's evidence and, at its end, the manifest. */
  listener: RunListener;
}

/** Claims a new folder named after the time, with a suffix if that is taken. */
export async function createRunFolder(runsDirectory: string, now = new Date()): Promise<RunFolder> {
  const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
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
      await writeWhole(path.join(directory, event.file.name), event.file.content, OWNER_ONLY.file);
    } else if (event.type === 'runFinished') {
      await writeWhole(
        path.join(directory, MANIFEST_NAME),
        `${JSON.stringify(event.manifest, null, 2)}\n`,
      );
    }
  };
}

// Readers ignore unknown keys, so only what every reader relies on is checked.
const manifestOutline = z.looseObject({
  schemaVersion: z.literal(MANIFEST_VERSION),
  uuid: z.string(),
  runId: z.string(),
  target: z.string(),
  kind: z.string(),
  ok: z.boolean(),
  sourceName: z.string(),
  started_at: z.number(),
  duration_s: z.number(),
  scenarios: z.array(
    z.looseObject({
      scenario: z.string(),
      key: z.string(),
      status: z.string(),
      steps: z.array(z.unknown()),
    }),
  ),
});

export async function readManifest(directory: string): Promise<Manifest> {
  const file = path.join(directory, MANIFEST_NAME);
  try {
    return manifestOutline.parse(JSON.parse(await readFile(file, 'utf8'))) as unknown as Manifest;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).errno !== undefined) throw fileError('read', file, error);
    throw new UserError(
      `${displayPath(file)} is cut short, or is not a manifest of this version of Reins.`,
    );
  }
}
