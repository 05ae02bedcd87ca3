// Exports a file, and runs the result under its own framework.
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { explainError, UserError } from '../../../base/errors.ts';
import { newTempFolder, REMOVAL } from '../../../base/temp-folders.ts';
import { asserts } from '../../../engine/run/jobs.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { siblingsIn } from '../../../project/parties.ts';
import { expandScenario } from '../../../project/suite.ts';
import type { Target } from '../../../project/target.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { codeOf, type Emitter, EMITTERS, type Exported, type Source } from './emitters.ts';
import type { Language } from './language.ts';
import type { Outcome } from './trial.ts';

export interface Verified extends Exported {
  outcomes: Outcome[];
  /** A test has passed, and none has failed. */
  passed: boolean;
}

export function runnerOf(emitter: Emitter): NonNullable<Language['run']> {
  const { run, title } = EMITTERS[emitter];
  if (run) return run;
  throw new UserError(`Reins cannot run ${title} code.`, 'leave out --verify');
}

/** As they run: a scenario for each row. */
export async function scenariosIn({ text, file }: Source, target: Target): Promise<Scenario[]> {
  const loaded = loadScenarios(text, file);
  const scenarios = [];
  for (const written of loaded.scenarios)
    scenarios.push(...(await expandScenario(written, loaded, target)));
  return scenarios;
}

/** `scenarios` are those of the source, expanded. */
export async function verifiedCodeOf(
  source: Source,
  emitter: Emitter,
  scenarios: Scenario[],
  runtime: Runtime,
  { out, tell }: { out?: string; tell: (activity: string) => void },
): Promise<Verified> {
  const { target, bindings, masker, signal } = runtime;
  const run = runnerOf(emitter);
  const { prove } = EMITTERS[emitter];
  if (prove) tell('Replaying the flow, to prove its locators');
  const exported = await codeOf(source, emitter, target, out, await prove?.(scenarios, runtime));
  const others = scenarios.flatMap((one) => siblingsIn(one, target));
  for (const [, other] of others) await runtime.startSibling?.(other);
  const secrets = bindings.also(others).secretValues([scenarios, target]);
  secrets.forEach((value) => masker.learn(value));
  const env = { ...process.env, ...Object.fromEntries(secrets), APP_URL: target.url };
  const folder = await newTempFolder('export');
  try {
    const files = { ...exported.helpers, [exported.fileName]: exported.code };
    for (const [name, text] of Object.entries(files))
      await writeFile(path.join(folder, name), text);
    tell(`Running the export under ${EMITTERS[emitter].title}`);
    const file = path.join(folder, exported.fileName);
    const comparesPixels = scenarios.some((one) => asserts(one, 'visual'));
    const ran = await run({ folder, file, target, env, comparesPixels, signal }).catch(
      (error: unknown) => {
        throw signal.aborted ? error : new UserError(masker.text(explainError(error)));
      },
    );
    const outcomes = ran.map(({ title, status, failure }) => ({
      title: masker.text(title),
      status,
      failure: failure && masker.text(failure),
    }));
    const has = (status: Outcome['status']): boolean => ran.some((one) => one.status === status);
    return { ...exported, outcomes, passed: has('passed') && !has('failed') };
  } finally {
    await rm(folder, REMOVAL);
  }
}
