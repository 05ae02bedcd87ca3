// Steps become a file only once they have passed a replay that no model had a part in.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { keptRun } from '../../../services/runtime/kept-run.ts';
import { displayPath } from '../../../base/files.ts';
import { expandScenario } from '../../../project/suite.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import type { History } from '../../../results/history/history.ts';
import { HTML_NAME } from '../../../results/reports/names.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import { scenarioText } from '../../../language/scenario/editing/format.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { errorsIn, LoadError } from '../../../language/scenario/problem.ts';
import { type Scenario, upTo } from '../../../language/scenario/scenario.ts';
import { Session } from '../../../engine/session/session.ts';
import type { Step } from '../../../language/steps/step.ts';

/** What that file would run if it held this text. */
export async function scenariosIn(text: string, file: string, target: Target): Promise<Scenario[]> {
  const loaded = loadScenarios(text, displayPath(file));
  if (errorsIn(loaded.problems).length > 0) throw new LoadError(loaded.problems);
  const expanded = loaded.scenarios.map((written) => expandScenario(written, loaded, target));
  return (await Promise.all(expanded)).flat();
}

/** Steps that stand in no file, with the target's hooks. */
export async function scenarioOf(name: string, steps: Step[], target: Target): Promise<Scenario> {
  const file = path.join(target.scenariosDirectory, 'unsaved.yaml');
  return (await scenariosIn(scenarioText(name, steps), file, target))[0] as Scenario;
}

/** Opens the app as a scenario would, runs the steps, and leaves it open. The caller closes it. */
export async function openAfter(steps: Step[], runtime: Runtime): Promise<Session> {
  let session: Session | undefined;
  const scenario = upTo(await scenarioOf('Start', steps, runtime.target), steps.length);
  try {
    const record = await replay(scenario, runtime, {
      holdsOnFailure: true,
      sessions: {
        acquire: async (options) =>
          (session = await (runtime.sessions?.acquire(options) ?? Session.open(options))),
        release: async () => {},
      },
    });
    if (session && record.ok) return session;
    throw new UserError(failureOf(record).reason || (record.skip_reason ?? ''));
  } catch (error) {
    await session?.close();
    throw error;
  }
}

export function requireUnused(file: string): void {
  if (existsSync(file))
    throw new UserError(
      `${displayPath(file)} exists, and Reins overwrites nothing.`,
      'another name',
    );
  if (!/\.ya?ml$/i.test(file)) throw new UserError(`${displayPath(file)} does not end in .yaml.`);
}

/** Why the scenarios fail from a clean state, if one does. */
export async function objectionTo(
  scenarios: Scenario[],
  runtime: Runtime,
  history: History,
): Promise<{ reason: string; directory: string } | undefined> {
  for (const scenario of scenarios) {
    const { directory, ...kept } = await keptRun(runtime.target.root, history);
    const record = await replay(scenario, runtime, { ...kept, keep: 'failures' });
    if (record.ok) continue;
    const { title, reason } = failureOf(record);
    const report = displayPath(path.join(directory, HTML_NAME));
    const said = `A replay from a clean state failed${title && ` at ${title}`}.`;
    return { reason: `${said}\n${reason}\nReport: ${report}`, directory };
  }
  return undefined;
}

/** What `reins run` will need for the secrets that so far only this process holds. */
export function adviceOn(held: ReadonlyMap<string, string>, { secrets }: Target): string[] {
  return [...held.keys()].map(
    (name) =>
      `It types \${secrets.${name}}. Set ${name} in the environment or .env${secrets === 'any' ? '' : ', and add it to run.secrets in the config'}.`,
  );
}
