import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { studioHome } from './locations.ts';
import { renameWhenFreeSync } from '../../base/rename.ts';

const RECENTS_KEPT = 8;

const draftSchema = z.object({
  project: z.string(),
  /** Changes to the config that wait for the flow to be saved. */
  configEdits: z.array(z.object({ keys: z.array(z.string()), value: z.unknown().optional() })),
  target: z.string().nullable(),
  file: z.string(),
  text: z.string(),
  /** What the file held when the edits began; null for a flow that was never saved. */
  savedText: z.string().nullable(),
  name: z.string(),
  steps: z.number(),
});

export type Draft = z.output<typeof draftSchema>;

/** One of the Studio's own files. A missing or damaged one reads as undefined. */
export function readUserData<Value>(name: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path.join(studioHome(), name), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Synchronous, so that whatever a window has been shown would survive a crash. */
export function writeUserData(name: string, value: unknown): void {
  const file = path.join(studioHome(), name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}.tmp`, JSON.stringify(value), { mode: 0o600 });
  renameWhenFreeSync(`${file}.${process.pid}.tmp`, file);
}

export function recentProjects(): string[] {
  return (readUserData('recents.json', z.array(z.string())) ?? []).filter(existsSync);
}

export function noteRecentProject(directory: string): void {
  writeUserData(
    'recents.json',
    [...new Set([directory, ...recentProjects()])].slice(0, RECENTS_KEPT),
  );
}

export function draftId(project: string, file: string): string {
  return createHash('sha256').update(path.resolve(project, file)).digest('hex').slice(0, 16);
}

function draftName(id: string): string {
  return path.join('drafts', `${path.basename(id)}.json`);
}

export function readDraft(id: string): Draft | undefined {
  return readUserData(draftName(id), draftSchema);
}

export function writeDraft(draft: Draft): void {
  writeUserData(draftName(draftId(draft.project, draft.file)), draft);
}

export function removeDraft(id: string): void {
  rmSync(path.join(studioHome(), draftName(id)), { force: true });
}

export function allDrafts(): (Draft & { id: string })[] {
  const folder = path.join(studioHome(), 'drafts');
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith('.json'))
    : [];
  return names.flatMap((name) => {
    const id = path.basename(name, '.json');
    const draft = readDraft(id);
    return draft ? [{ ...draft, id }] : [];
  });
}
