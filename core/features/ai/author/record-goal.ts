import path from 'node:path';
import { displayPath, writeWhole } from '../../../base/files.ts';
import { createFile } from '../../../project/scaffold.ts';
import { failureOf, type GoalOutcome } from '../../../engine/evidence/manifest.ts';
import { cut, oneLine } from '../../../results/reports/text.ts';
import { scenarioText } from '../../../language/scenario/editing/format.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { adviceOn, objectionTo, scenarioOf, scenariosIn } from '../../record/index.ts';
import type { Brief } from './author.ts';
import { reportBug } from './bug-report.ts';
import { runGoals, type ModelRuntime } from './goals.ts';

const RECORD_TURNS = 30;

export const nameOfGoal = (goal: string): string => asLiteral(cut(oneLine(goal), 80));

export interface Recorded {
  outcome: GoalOutcome;
  reason: string;
  /** The scenario, once it has passed its replay. */
  file?: string;
  draft?: string;
  bug?: string;
  run: string;
  needsPerson: boolean;
  advice: string[];
  /** The values that a person gave, by the names that the steps have for them. */
  held: ReadonlyMap<string, string>;
}

/** Has a model reach the goal, and saves its steps if they pass a replay without it. */
export async function recordGoal(
  file: string,
  brief: Pick<Brief, 'goal' | 'secrets' | 'person' | 'onStep' | 'recall'> & { onReplay?(): void },
  modelRuntime: ModelRuntime,
): Promise<Recorded> {
  const { runtime, history } = modelRuntime;
  const { target, masker, signal } = runtime;
  const goal = masker.text(brief.goal);
  const [name, from] = [nameOfGoal(goal), asLiteral(goal)];
  const scenario = await scenarioOf(name, [{ explore: from }], target);
  const { manifest, directory, pursuits } = await runGoals(
    [scenario],
    modelRuntime,
    { ...brief, turns: RECORD_TURNS, needsCheck: true },
    { sourceName: name, holdsOnFailure: brief.recall !== undefined },
  );
  const [[record], [pursuit]] = [manifest.scenarios, pursuits];
  if (!record) throw new Error('The goal did not run.');
  const pilot = pursuit?.author.pilot;
  const result: Recorded = {
    outcome: pursuit?.outcome ?? (signal.aborted ? 'inconclusive' : 'unmet'),
    reason: masker.text(pursuit?.reason || failureOf(record).reason),
    run: displayPath(directory),
    needsPerson: pursuit?.needsPerson ?? false,
    advice: [],
    held: pilot?.secrets.held ?? new Map(),
  };
  const text = masker.text(scenarioText(name, pilot?.steps ?? [], from));
  const keepDraft = async (): Promise<string> => {
    await writeWhole(path.join(directory, 'draft.yaml'), text);
    return displayPath(path.join(directory, 'draft.yaml'));
  };
  if (!pilot || result.outcome !== 'met') {
    const bug = signal.aborted
      ? undefined
      : await reportBug(goal, record, pursuit, { directory, root: target.root, masker });
    return {
      ...result,
      bug: bug && displayPath(bug),
      draft: pilot?.steps.length ? await keepDraft() : undefined,
    };
  }

  brief.onReplay?.();
  const { held } = pilot.secrets;
  const means = { ...runtime, bindings: runtime.bindings.with(held) };
  const objection = await objectionTo(await scenariosIn(text, file, target), means, history);
  if (!objection && (await createFile(file, text)))
    return { ...result, file: displayPath(file), advice: adviceOn(held, target) };
  const reason =
    objection?.reason ?? `${displayPath(file)} has appeared meanwhile, and stays as it is.`;
  return { ...result, outcome: 'inconclusive', reason, draft: await keepDraft() };
}
