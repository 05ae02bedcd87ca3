// Whether a replay does to real widgets what the recording did. See README.md.
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeProject } from '../../e2e/fixtures/projects.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { loadSet, SETS } from './libraries.ts';
import { playDry } from './play.ts';
import { recordAll } from './record.ts';
import { replayAll } from './replay.ts';
import { reportOf, totalsOf } from './report.ts';
import { servePages } from './server.ts';

const { SET, ONLY = '', DRY } = process.env;
const results = join(import.meta.dirname, 'results', DRY ? 'dry' : '');

async function clearResultsOf(interactions) {
  await mkdir(results, { recursive: true });
  for (const name of await readdir(results))
    if (interactions.some(({ id }) => name.startsWith(`${id}.`))) await rm(join(results, name));
}

test('what was done to a widget is what replays', async () => {
  if (SET) expect(SETS, 'SET').toContain(SET);
  const interactions = [];
  for (const set of SET ? [SET] : SETS) interactions.push(...(await loadSet(set, RegExp(ONLY))));
  expect(interactions.length, 'interactions that SET and ONLY pick').toBeGreaterThan(0);
  await clearResultsOf(interactions);
  using server = await servePages(interactions);
  const folder = tempFolder({});
  if (DRY) return void expect(await playDry(interactions, server, folder, results)).toEqual([]);

  const bench = { server, folder, results, project: await writeProject(folder, server.url, {}) };
  const outcomes = await replayAll(await recordAll(interactions, bench), bench);
  // The benchmarks of the exports upload them again.
  const uploads = join(bench.project, 'scenarios', 'files');
  if (existsSync(uploads)) await cp(uploads, join(results, 'files'), { recursive: true });
  for (const { id, result, isVerified, verdict, recorded, replayed, failure, error } of outcomes) {
    const facts = { result, isVerified, verdict, recorded, replayed, failure, error };
    await writeFile(join(results, `${id}.json`), JSON.stringify(facts, null, 2));
  }
  for (const set of new Set(outcomes.map(({ set }) => set))) {
    const own = outcomes.filter((one) => one.set === set);
    const [report, { errors, share, differVerified }] = [reportOf(set, own), totalsOf(own)];
    console.log(`\n${report}`);
    if (!ONLY) await writeFile(join(results, `${set}.txt`), report);
    expect.soft(errors, `${set}: errors of the benchmark`).toBe(0);
    if (set !== 'held-out') continue;
    expect.soft(share, 'held-out: share that is the same').toBeGreaterThanOrEqual(0.95);
    expect.soft(differVerified, 'held-out: differ and are Verified').toBe(0);
  }
});
