import { mkdir, rename, writeFile } from 'node:fs/promises';
import { installApps, serveApps } from './apps.ts';
import { CACHE, keyOf, partsOf, readPart } from './cases.ts';
import { openStage } from './stage.ts';
import { releaseTrials, seededTrials } from './trials.ts';

/** Builds the parts that the cache lacks, or holds from other sources. */
export async function buildCorpus(halves) {
  const stale = halves
    .flatMap(partsOf)
    .sort((a, b) => a.source.localeCompare(b.source))
    .map((part) => ({ ...part, key: keyOf(part) }))
    .filter((part) => readPart(part)?.key !== part.key);
  if (stale.length === 0) return;
  for (const half of halves) installApps(half);
  await mkdir(CACHE, { recursive: true });
  using server = await serveApps();
  await using stage = await openStage(server.url);
  for (const { page, source, file, key } of stale) {
    console.error(`Building ${page.name}, ${source}`);
    const built = await (source === 'release' ? releaseTrials : seededTrials)(stage, page);
    await writeFile(`${file}.part`, JSON.stringify({ key, ...built }));
    await rename(`${file}.part`, file);
  }
}
