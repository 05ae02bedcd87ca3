import { z } from 'zod';
import type { FingerprintRecord, Manifest } from '../../engine/evidence/manifest.ts';
import { readRunFile } from '../../engine/evidence/run-folder.ts';
import { allAttempts } from './attempts.ts';
import { pack } from './packing.ts';

export interface PackedFingerprint extends Omit<FingerprintRecord, 'fingerprint'> {
  key: string;
  packed: Buffer;
}

const element = z.object({
  ref: z.string(),
  traits: z.array(z.string()),
  attributes: z.object({}),
  frame: z.array(z.number()).length(4),
});

const fileOutline = z.array(
  z.object({
    selector: z.string(),
    occurrence: z.int(),
    picture: z.string().nullable(),
    fingerprint: z.object({ ref: z.string(), screen: z.object({ elements: z.array(element) }) }),
  }),
);

/** Earlier attempts come first. A file that is missing or malformed holds none. */
export async function readFingerprints(
  manifest: Manifest,
  directory: string,
): Promise<PackedFingerprint[]> {
  const found: PackedFingerprint[] = [];
  for (const { key, artifacts } of allAttempts(manifest)) {
    for (const { name } of artifacts.filter(({ kind }) => kind === 'fingerprints')) {
      const records = await readRecords(directory, name).catch(() => []);
      for (const { selector, occurrence, picture, fingerprint } of records)
        found.push({ key, selector, occurrence, picture, packed: pack(fingerprint) });
    }
  }
  return found;
}

async function readRecords(directory: string, name: string): Promise<FingerprintRecord[]> {
  const records: unknown = JSON.parse((await readRunFile(directory, name)).toString());
  fileOutline.parse(records);
  return records as FingerprintRecord[];
}
