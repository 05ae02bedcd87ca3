import path from 'node:path';
import { slug, writeWhole } from '../../../base/files.ts';
import type { ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import { scenarioText } from '../../../language/scenario/editing/format.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { scenarioOf } from '../../record/index.ts';
import type { Crash, MappedScreen, ScreenMap } from '../../../results/screen-map.ts';

/** The way to the screen, and the proof of having arrived. */
export function flowTo({ steps, landmark }: MappedScreen): Step[] {
  return [...steps, { assert: [landmark ? { exists: landmark } : { intact: {} }] }];
}

/** A scenario that fails for as long as the app has that crash. */
export function reproOf({ move, steps }: Crash): { name: string; steps: Step[] } {
  const pause: Step = { sleep: { seconds: 1, reason: 'Gives a crash the time to come' } };
  return {
    name: `No crash after ${move}`,
    steps: [...steps, pause, { assert: [{ intact: {} }], timeout: 0 }],
  };
}

/** Writes a flow for each screen, if it passes a replay, and a repro for each crash. */
export async function writeFlows(
  map: ScreenMap,
  directory: string,
  runtime: Runtime,
): Promise<void> {
  const run = async (name: string, steps: Step[]): Promise<ScenarioRecord> =>
    replay(await scenarioOf(asLiteral(name), steps, runtime.target), runtime);
  const write = async (file: string, name: string, steps: Step[]): Promise<string> => {
    await writeWhole(
      path.join(directory, file),
      runtime.masker.text(scenarioText(asLiteral(name), steps)),
    );
    return file;
  };
  for (const [at, screen] of map.screens.entries()) {
    if (screen.flow !== undefined) continue;
    const via = map.edges.find(({ to }) => to === screen.id && screen.depth > 0)?.title;
    const [name, steps] = [`Reach ${screen.name}${via ? ` by ${via}` : ''}`, flowTo(screen)];
    const file = `flows/${String(at).padStart(2, '0')}-${slug(screen.name) || screen.id}.yaml`;
    screen.flow = (await run(name, steps)).ok ? await write(file, name, steps) : null;
  }
  for (const [at, crash] of map.crashes.entries()) {
    if (crash.repro) continue;
    const { name, steps } = reproOf(crash);
    const failed = (await run(name, steps)).steps.find(({ ok }) => !ok);
    crash.reproduced = (failed?.position ?? -1) >= crash.steps.length - 1 && failed !== undefined;
    crash.repro = await write(
      `crashes/${String(at).padStart(2, '0')}-${slug(crash.move) || 'crash'}.yaml`,
      name,
      steps,
    );
  }
}
