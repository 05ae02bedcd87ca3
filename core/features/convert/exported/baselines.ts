import path from 'node:path';
import { writeWhole } from '../../../base/files.ts';
import type { AssertionResult } from '../../../language/steps/definition.ts';
import type { Host } from './host.ts';

/** Writes baselines when Playwright would write its own. True if that mends each check that failed. */
export async function updateBaselines(
  results: AssertionResult[],
  updates: Host['updates'],
): Promise<boolean> {
  const isAsked = updates === 'all' || updates === 'changed';
  const failed = results.filter(({ ok }) => !ok);
  let written = 0;
  for (const { visual, files = [] } of failed) {
    const picture = files.find(({ name }) => name === visual?.actual);
    if (!visual || !picture || !('content' in picture)) continue;
    if (!isAsked && !(updates === 'missing' && visual.missing)) continue;
    await writeWhole(
      path.resolve(visual.baseline_directory, visual.baseline_name),
      picture.content,
    );
    written++;
  }
  return isAsked && written > 0 && written === failed.length;
}
