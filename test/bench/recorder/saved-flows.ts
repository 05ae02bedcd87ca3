// The flows that recorder.measure.ts has saved, for the benchmarks of the exports.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { loadSet, SETS } from './libraries.ts';

const { SET, ONLY = '' } = process.env;
export const FLOWS = process.env.FLOWS ?? join(import.meta.dirname, 'results');
export const flowOf = ({ id }) => join(FLOWS, `${id}.yaml`);

/** A flow of keys alone looks at nothing, and so passes without its widget, in Reins too. */
export const looks = (one) =>
  parse(readFileSync(flowOf(one), 'utf8'))[0].steps.some((step) => !(step.navigate ?? step.press));

export async function recorded() {
  const interactions = [];
  for (const set of SET ? [SET] : SETS) interactions.push(...(await loadSet(set, RegExp(ONLY))));
  const saved = interactions.filter((one) => existsSync(flowOf(one)));
  console.log(`${saved.length} of ${interactions.length} interactions have a saved flow`);
  expect(saved.length, 'flows that the recorder benchmark has saved').toBeGreaterThan(0);
  return saved;
}
