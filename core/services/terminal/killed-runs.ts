import { readJournal } from '../../engine/evidence/journal.ts';
import { writeManifest } from '../../engine/evidence/run-folder.ts';
import { writeReports } from '../../results/reports/reports.ts';
import { addToHistory } from './add-to-history.ts';
import { tell } from './output.ts';

/** Gives a run that was killed its manifest and its reports. False while it is still under way. */
export async function recover(directory: string, root: string): Promise<boolean> {
  const { manifest, finished } = (await readJournal(directory)) ?? {};
  if (!manifest) return false;
  await writeManifest(directory, manifest);
  await writeReports(directory, manifest);
  await addToHistory({ directory, manifest }, root);
  tell(`The run did not end: ${finished} of ${manifest.scenarios.length} scenarios had finished.`);
  return true;
}
