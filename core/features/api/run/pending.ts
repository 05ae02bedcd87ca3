// The undos that have yet to be sent. Each is a file, so that it outlasts a killed run.
import { randomUUID } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { displayPath, OWNER_ONLY, readUserFile, writeWhole } from '../../../base/files.ts';
import { UserError } from '../../../base/errors.ts';
import type { Masked } from '../../../engine/evidence/masking/masked.ts';
import type { Request } from '../steps/fields.ts';
import { parseSafeJson } from '../../../language/steps/schema/json.ts';

const entry = z.object({
  schema: z.literal('reins.pending.v1'),
  pid: z.int(),
  target: z.string(),
  /** The target's address at the time, which --url may have given. */
  url: z.string(),
  runId: z.string().optional(),
  author: z.enum(['person', 'program']),
  /** Its variables are filled in, and its secrets are still tokens. */
  request: z.custom<Request>((value) => typeof value === 'object' && value !== null),
});

export type Pending = z.output<typeof entry> & { file: string };

let written = 0;

const folderIn = (root: string): string => path.join(root, '.reins', 'pending');

export async function addPending(
  root: string,
  pending: Omit<Pending, 'schema' | 'pid' | 'file'> & { request: Masked<Request> },
): Promise<string> {
  const file = path.join(
    folderIn(root),
    `${Date.now()}-${++written}-${randomUUID().slice(0, 8)}.json`,
  );
  await writeWhole(
    file,
    JSON.stringify({ schema: 'reins.pending.v1', pid: process.pid, ...pending }),
    OWNER_ONLY.file,
  );
  return file;
}

export function dropPending(file: string): Promise<void> {
  return rm(file, { force: true });
}

/** Newest first. */
export async function listPending(root: string): Promise<Pending[]> {
  const names = await readdir(folderIn(root)).catch(() => []);
  const pending = [];
  for (const name of names
    .filter((one) => one.endsWith('.json'))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))) {
    const file = path.join(folderIn(root), name);
    const text = await readUserFile(file).catch(() => undefined);
    // A run that is under way has just sent it.
    if (text === undefined) continue;
    const { data } = entry.safeParse(parseSafeJson(text));
    if (!data)
      throw new UserError(
        `${displayPath(file)} is no undo that this version of Reins wrote.`,
        'undo it by hand, and delete the file',
      );
    pending.push({ ...data, file });
  }
  return pending;
}
