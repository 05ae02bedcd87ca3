import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const labelsFile = ({ half, name }) =>
  join(import.meta.dirname, 'labels', half, `${name}.json`);

/**
 * Model-labelled pairs: a CSS path in the old release, and the same element's in the new, or null.
 * The targets are `sampleTargets(oldPage, '<page name> release', 48)`, less those in a closed
 * drawer, those whose fate the two pages leave in doubt, and texts that the new release binds to
 * a field or puts inside a control, which a snapshot no longer lists.
 */
export function readLabels(page) {
  return Object.entries(JSON.parse(readFileSync(labelsFile(page), 'utf8')));
}
