import path from 'node:path';
import { reportBug } from '../author/bug-report.ts';
import { type GoalRun, runGoals, type ModelRuntime } from '../author/goals.ts';
import { pinGoals } from '../author/pin.ts';
import { explainFailure } from '../explain.ts';
import { adviceOn, objectionTo, requireUnused, scenariosIn } from '../../record/index.ts';
import { ProjectSelectors } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { displayPath, portablePath, readUserFile, writeWhole } from '../../../base/files.ts';
import { createFile } from '../../../project/scaffold.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import { adviceLines } from '../../../results/reports/advice.ts';
import { HTML_NAME } from '../../../results/reports/names.ts';
import { unpinned } from '../../../engine/run/preflight.ts';
import { conclude } from '../../../services/terminal/output.ts';
import { personAtTerminal } from './person.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { findTarget, requireSuite } from '../../../services/terminal/target-options.ts';
import { type ModelFlags } from '../../../services/model/with-model.ts';
import { withModelRuntime } from './with-model-runtime.ts';

interface ExploreOptions extends ModelFlags {
  pin?: boolean;
  out?: string;
}

export async function explore(file: string, options: ExploreOptions): Promise<number> {
  if (options.out && !options.pin)
    throw new UserError('--out names the file that --pin writes.', '--pin --out');
  if (options.out) requireUnused(options.out);
  const target = withFlags((await findTarget([file], options)).target, options);
  const text = await readUserFile(file);
  const { scenarios } = await requireSuite([file], target);
  if (scenarios.flatMap(unpinned).length === 0)
    throw new UserError(
      `${displayPath(file)} has no \`explore\` step.`,
      `reins run ${displayPath(file)}`,
    );
  return withModelRuntime(target, scenarios, options, async (modelRuntime) => {
    const person = process.stdin.isTTY ? personAtTerminal : undefined;
    const run = await runGoals(scenarios, modelRuntime, { secrets: options.secret ?? [], person });
    const lines = await accountOf(run, modelRuntime);
    const pinning = options.pin ? await pin(text, file, options.out, run, modelRuntime) : undefined;
    const ok = run.manifest.ok && (pinning?.ok ?? true);
    conclude('explore', options, { ...run.manifest, ok, pinned: pinning?.file }, [
      ...lines,
      ...(pinning?.lines ?? []),
      `This is advice, and no verdict. Report: ${displayPath(path.join(run.directory, HTML_NAME))}`,
    ]);
    return ok ? 0 : 1;
  });
}

/** How each goal ended, with a bug report where the app is at fault, and advice where an ordinary step failed. */
async function accountOf(
  { manifest, directory, pursuits }: GoalRun,
  { runtime, history, model }: ModelRuntime,
): Promise<string[]> {
  const { target, masker, signal } = runtime;
  const [lines, left] = [[] as string[], [...pursuits]];
  for (const record of manifest.scenarios) {
    const { goals = [], ok, scenario, file } = record;
    lines.push(`${ok ? '✓' : '✗'} ${scenario}`);
    for (const { goal, line, outcome, reason, checked } of goals) {
      const pursuit = left.shift();
      const bug =
        pursuit &&
        (await reportBug(goal, record, pursuit, { directory, root: target.root, masker }));
      const basis = outcome === 'met' && !checked ? " on the model's word alone" : '';
      lines.push(
        `  ${file}:${line}  ${goal}: ${outcome}${basis}. ${reason}`,
        ...(bug ? [`  Bug report: ${displayPath(bug)}`] : []),
      );
    }
    if (ok || signal.aborted || goals.some(({ outcome }) => outcome !== 'met')) continue;
    const means = {
      history,
      target: target.name,
      selectors: new ProjectSelectors(target),
      model,
      masker,
      signal,
    };
    const advice = await explainFailure({ runId: manifest.runId, directory, record }, means).then(
      (explained) => adviceLines(explained.advice),
      (error: unknown) => [`There is no advice. ${masker.text(explainError(error))}`],
    );
    const { line, reason } = failureOf(record);
    lines.push([`${file}:${line}  ${reason}`, ...advice].join('\n').replace(/^/gm, '  '));
  }
  return lines;
}

async function pin(
  before: string,
  file: string,
  out: string | undefined,
  { pursuits }: GoalRun,
  { runtime, history }: ModelRuntime,
): Promise<{ ok: boolean; file?: string; lines: string[] }> {
  const { target, masker } = runtime;
  const { text: after, pinned, fluid } = pinGoals(before, displayPath(file), pursuits);
  const destination = path.resolve(out ?? file);
  const scenarios = pinned > 0 ? await scenariosIn(after, destination, target) : [];
  // Steps after a goal that stays could not be replayed without the model.
  if (pinned === 0 || scenarios.flatMap(unpinned).length > 0)
    return { ok: false, lines: [...fluid, 'Nothing is written, as the file would not replay.'] };
  const held = new Map(pursuits.flatMap(({ author }) => [...author.pilot.secrets.held]));
  const objection = await objectionTo(
    scenarios,
    { ...runtime, bindings: runtime.bindings.with(held) },
    history,
  );
  if (objection) {
    const draft = path.join(objection.directory, 'draft.yaml');
    await writeWhole(draft, masker.text(after));
    return {
      ok: false,
      lines: [objection.reason, `Nothing is pinned. The draft: ${displayPath(draft)}`],
    };
  }
  if (out) await createFile(destination, after);
  else await saveEdit(target.root, { file: portablePath(target.root, destination), before, after });
  const lines = [
    `Pinned ${counted(pinned, 'goal')} in ${displayPath(destination)}. It passed a replay without the model.`,
  ];
  return { ok: true, file: displayPath(destination), lines: [...lines, ...adviceOn(held, target)] };
}
