import { z } from 'zod';
import type {
  FingerprintRecord,
  Manifest,
  ScenarioRecord,
} from '../../engine/evidence/manifest.ts';
import { artifactName } from '../reports/outcome.ts';
import { readAs } from '../reports/stored-evidence.ts';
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

/** A file that is missing or malformed holds none. */
export async function fingerprintsOf(
  directory: string,
  { artifacts }: ScenarioRecord,
): Promise<FingerprintRecord[]> {
  const records = await readAs(directory, artifactName(artifacts, 'fingerprints'), (text) => {
    const stored: unknown = JSON.parse(text);
    fileOutline.parse(stored);
    return stored as FingerprintRecord[];
  });
  return records ?? [];
}

/** Earlier attempts come first. */
export async function readFingerprints(
  manifest: Manifest,
  directory: string,
): Promise<PackedFingerprint[]> {
  const found: PackedFingerprint[] = [];
  for (const attempt of allAttempts(manifest)) {
    for (const { selector, occurrence, picture, fingerprint } of await fingerprintsOf(
      directory,
      attempt,
    ))
      found.push({ key: attempt.key, selector, occurrence, picture, packed: pack(fingerprint) });
  }
  return found;
}
