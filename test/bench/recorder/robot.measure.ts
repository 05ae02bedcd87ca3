// Whether the flows that recorder.measure.ts has saved do the same under Robot Framework. See README.md.
import { existsSync } from 'node:fs';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import '../../../core/features/api/add.ts';
import { codeOf } from '../../../core/features/convert/codegen/emitters.ts';
import { projectWithoutConfig } from '../../../core/project/project.ts';
import { underRobot } from '../../features/convert/under-robot.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { isSame } from './play.ts';
import { withReading } from './replay.ts';
import { flowOf, FLOWS, looks, recorded } from './saved-flows.ts';
import { servePages } from './server.ts';

/** Gives each flow's error, or null. */
async function errorsOf(interactions, server) {
  const cwd = tempFolder({});
  const [target] = projectWithoutConfig(server.url, cwd).targets;
  await mkdir(join(cwd, 'suites'));
  if (existsSync(join(FLOWS, 'files')))
    await cp(join(FLOWS, 'files'), join(cwd, 'files'), { recursive: true });
  for (const one of interactions) {
    const text = withReading(await readFile(flowOf(one), 'utf8'), `${server.url}${one.id}/finish`);
    const source = { text, file: join(cwd, `${one.id}.yaml`) };
    const { code, gaps, helpers, fileName } = await codeOf(source, 'robot', target);
    expect(gaps).toEqual([]);
    for (const [name, content] of Object.entries({ ...helpers, [fileName]: code }))
      if (!existsSync(join(cwd, 'suites', name)))
        await writeFile(join(cwd, 'suites', name), content);
  }
  const results = await underRobot(['suites'], { cwd });
  return interactions.map(({ id }) => results.find(({ title }) => title === id).error);
}

test('each export passes, and leaves its widget as the person did', async () => {
  const interactions = await recorded();
  using server = await servePages(interactions);
  const errors = await errorsOf(interactions, server);
  const faults = interactions.flatMap(({ id, expected, tolerance }, at) => {
    const state = server.finalStates.get(id);
    if (errors[at] !== null) return `${id}: ${errors[at]}`;
    return isSame(state, expected, tolerance) ? [] : `${id}: ${JSON.stringify(state)}`;
  });
  console.log(`${interactions.length - faults.length} of ${interactions.length} did the same`);
  expect(faults).toEqual([]);
});

test('each export fails on a page whose widget does not start', async () => {
  const interactions = (await recorded()).filter(looks);
  const bundle = tempFolder({ 'page.js': '' });
  using server = await servePages(interactions.map((one) => ({ ...one, bundle })));
  // Most of the time is spent waiting.
  const shares = Map.groupBy(interactions, (_one, at) => at % 3);
  const errors = (await Promise.all(shares.values().map((some) => errorsOf(some, server)))).flat();
  const failed = errors.filter(Boolean).length;
  console.log(`${failed} of ${interactions.length} failed`);
  // Only a flow whose steps have all passed asks for the state.
  expect([failed, [...server.finished]]).toEqual([interactions.length, []]);
});
