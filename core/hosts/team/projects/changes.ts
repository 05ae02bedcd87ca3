// What becomes of the pages' changes when a project is bound again.
import { ORPCError } from '@orpc/server';
import type { Files } from '../page-calls.ts';
import { merged } from './merge.ts';

interface Change {
  id: string;
  /** The hash that was bound, or null where the file is new or that is not known. */
  base: string | null;
  /** A checkout has bound it since. It is remembered, as another may still have the file from before. */
  isTaken?: true;
  /** Once taken: the hash that the pages left, without what binds have added. */
  made?: string;
}

/** By file. */
export type Changes = Record<string, Change>;

export interface BindChoices {
  pulled?: string[];
  bound?: string[];
  dropsChanges?: boolean;
}

interface Rebinding extends BindChoices {
  /** Files from Git are fetched anew for each run, so none can differ from them. */
  mayKeep: boolean;
  read: (hash: string) => Promise<Buffer>;
}

/** A change stays where its file arrives as it was before, and is taken where the file has it. Any other is a conflict. */
export async function rebind(
  held: { files: Files; changes: Changes },
  given: Files,
  { pulled = [], bound = [], dropsChanges, mayKeep, read }: Rebinding,
): Promise<{ files: Files; changes: Changes; dropped: string[] }> {
  const [files, changes, conflicts] = [{ ...given }, {} as Changes, [] as string[]];
  const holds = async (theirs: string, base: string, ours: string): Promise<boolean> => {
    const content = await read(theirs);
    return merged(content, await read(base), await read(ours))?.equals(content) ?? false;
  };
  for (const [file, change] of Object.entries(held.changes)) {
    const { id, base, isTaken } = change;
    const [ours, theirs] = [held.files[file], given[file]?.hash ?? null];
    const isAsBefore = theirs === base && theirs !== ours?.hash;
    if (!ours || (isTaken && (!mayKeep || (isAsBefore && bound.includes(id))))) continue;
    if (isAsBefore && mayKeep && !dropsChanges) {
      [files[file], changes[file]] = [ours, change];
      continue;
    }
    const { made = ours.hash } = change;
    const hasIt =
      theirs === ours.hash ||
      theirs === made ||
      (theirs !== null && base !== null && (await holds(theirs, base, made)));
    // Who has seen a change may do away with it.
    const hasSeenIt = !isAsBefore && (pulled.includes(id) || bound.includes(id));
    if (hasIt && mayKeep) changes[file] = { id, base, made, isTaken: true };
    else if (!hasIt && !hasSeenIt) conflicts.push(file);
  }
  if (conflicts.length === 0 || dropsChanges) return { files, changes, dropped: conflicts };
  throw new ORPCError('CONFLICT', {
    message: `Nothing was bound. These files were changed on the server, and yours differ without that change:\n${conflicts.map((file) => `  ${file}`).join('\n')}`,
    data: {
      remedy: '`reins pull` to bring the changes into your checkout, or --force to drop them',
    },
  });
}
