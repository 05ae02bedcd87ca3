// A run in which a model pursues the `explore` steps.
import path from 'node:path';
import { keptRun } from '../../../services/runtime/kept-run.ts';
import { OWNER_ONLY, writeWhole } from '../../../base/files.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import type { History } from '../../../results/history/history.ts';
import type { GoalStep, RunPlan } from '../../../engine/run/plan.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import { runScenarios } from '../../../engine/run/run.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { secretNamesIn } from '../../../engine/session/bindings.ts';
import { goalOf } from '../../../language/steps/actions/control.ts';
import { secretToken, substitute } from '../../../language/steps/schema/tokens.ts';
import type { Model } from '../../../services/model/model.ts';
import { Author, type Brief, type Ending } from './author.ts';

const EXPLORE_TURNS = 12;
/** The model's budget limits it, and a person may take their time. */
const SCENARIO_SECONDS = 86_400;

export interface ModelRuntime {
  runtime: Runtime;
  history: History;
  model: Model;
}

export interface Pursuit extends Ending {
  goalStep: GoalStep;
  author: Author;
}

export interface GoalRun {
  manifest: Manifest;
  directory: string;
  pursuits: Pursuit[];
}

export async function runGoals(
  scenarios: Scenario[],
  { runtime: { backend, listeners = [], ...runtime }, history, model }: ModelRuntime,
  brief: Partial<Brief> & Pick<Brief, 'secrets'>,
  more: Partial<RunPlan> = {},
): Promise<GoalRun> {
  const { target, masker } = runtime;
  const { directory, ...kept } = await keptRun(target.root, history);
  const pursuits: Pursuit[] = [];
  const pursue = async (goalStep: GoalStep): Promise<Pursuit & { checked: boolean }> => {
    const { step, session } = goalStep;
    const written = step.value.explore ?? '';
    // A secret stays a name, and naming it in the goal grants it.
    const goal = substitute(goalOf(written), (token) =>
      token.namespace === 'vars' ? session.bindings.valueOf(token, session.vars) : undefined,
    );
    const secrets = [...new Set([...brief.secrets, ...secretNamesIn(goalOf(written))])];
    session.bindings
      .secretValues(secrets.map(secretToken))
      .forEach((value) => session.masker.learn(value));
    const turns =
      (typeof written === 'object' ? written.maxTurns : undefined) ??
      model.budget.turns ??
      brief.turns ??
      EXPLORE_TURNS;
    const author = new Author(
      goalStep,
      { needsCheck: false, ...brief, goal, secrets, turns },
      model,
    );
    const pursuit = { goalStep, author, outcome: 'inconclusive', reason: '' } as Pursuit;
    pursuits.push(pursuit);
    return { ...Object.assign(pursuit, await author.pursue()), checked: author.checked };
  };
  const manifest = await runScenarios({
    ...runtime,
    ...kept,
    kind: 'explore',
    sourceName: path.basename(scenarios[0]?.at.file ?? ''),
    scenarios: scenarios.map((one) => ({ ...one, quarantine: undefined })),
    target: { ...target, scenarioTimeout: SCENARIO_SECONDS },
    backends: [backend],
    keep: target.keep,
    explorer: { usage: model.usage, pursue },
    listeners: [...kept.listeners, ...listeners],
    onListenerError: (error) => {
      throw error;
    },
    ...more,
  });
  const transcript = pursuits.map(({ author }) =>
    author.transcript.map(({ role, text }) => ({ role, text })),
  );
  await writeWhole(
    path.join(directory, 'transcript.json'),
    JSON.stringify(masker.data(transcript), null, 2),
    OWNER_ONLY.file,
  );
  return { manifest, directory, pursuits };
}
