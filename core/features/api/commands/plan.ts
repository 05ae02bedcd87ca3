import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Graph } from '../discover/graph.ts';
import {
  intentForAll,
  intentSchema,
  parseIntent,
  vocabularyOf,
  type Intent,
} from '../plan/intent.ts';
import { planOf } from '../plan/plan.ts';
import { displayPath, readUserFile, writeWhole } from '../../../base/files.ts';
import type { Target } from '../../../project/target.ts';
import { withContext } from '../../../services/plugins/plugin-context.ts';
import { checked, pluginsOf } from '../../../services/plugins/plugins.ts';
import { UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import { printable } from '../../../results/reports/text.ts';
import { findEvidence, type EvidenceOptions } from './discover.ts';
import { conclude, tell } from '../../../services/terminal/output.ts';

interface PlanOptions extends EvidenceOptions {
  all?: boolean;
  intent?: string;
  goal?: string;
  choose?: string[];
  out?: string;
  force?: boolean;
  run?: boolean;
}

async function intentOf(
  { intent, goal }: PlanOptions,
  graph: Graph,
  target: Target,
): Promise<Intent[]> {
  if (intent !== undefined) return parseIntent(await readUserFile(intent), displayPath(intent));
  if (goal === undefined) {
    const all = intentForAll(graph, target.api.skip);
    if (all.length > 0) return all;
    throw new UserError(
      'There is no operation of a contract to plan.',
      'check api.openapi and api.skip in the config',
    );
  }
  const [vocabulary, { signal }] = [vocabularyOf(graph), new AbortController()];
  const plugin = (await pluginsOf(target)).find((one) => 'planner' in one);
  if (plugin)
    return checked(
      intentSchema,
      await withContext(target, signal, (context) => plugin.planner?.(goal, vocabulary, context)),
      `The intent of ${plugin.name}`,
    );
  const [{ withModel }, { loadSecrets }, { intentOfGoal }] = await Promise.all([
    import('../../../services/model/with-model.ts'),
    import('../../../services/runtime/runtime.ts'),
    import('../plan/intent-from-goal.ts'),
  ]);
  const secrets = await loadSecrets(target, []);
  const question = { goal, actors: Object.keys(target.api.actors), vocabulary };
  return withModel(target, secrets, {}, (model) =>
    intentOfGoal(question, model, secrets.masker, signal),
  );
}

export async function plan(options: PlanOptions): Promise<number> {
  const { all, intent, goal, choose = [], out, force, json } = options;
  if (!all && (intent ?? goal) === undefined)
    throw new UserError('Say what to plan.', '--all, --intent FILE or --goal TEXT');
  if (out !== undefined && !force && existsSync(out))
    throw new UserError(`${displayPath(out)} exists already.`, '--force to replace it');
  const { target, graph } = await findEvidence(options);
  if (options.run && !target.url && !target.api.url)
    throw new UserError('--run needs the address of the API.', '--url http://localhost:3000');
  const stranger = choose.find(
    (id) => ![...graph.operations, ...graph.elements].some((one) => one.id === id),
  );
  if (stranger !== undefined)
    throw new UserError(`--choose ${stranger} names no operation or element.`, 'reins discover');
  const intents = await intentOf(options, graph, target);
  const { scenarios, yaml } = await planOf(intents, graph, target, choose, all);

  const failed = scenarios.filter(({ outcome }) => outcome !== 'compiled');
  const refusals = [
    ...failed.map(
      ({ name, outcome, reason, remedy }) =>
        `${outcome}  ${name}\n  ${reason}${remedy ? `\n  Try: ${remedy}` : ''}`,
    ),
    `\n${failed.length} of ${counted(scenarios.length, 'scenario')} did not compile${yaml ? '' : ', so nothing was written'}.`,
    ...(all ? ['api.skip in the config leaves operations out.'] : []),
  ];
  if (yaml === undefined) {
    conclude('plan', options, { ok: false, scenarios }, refusals);
    return 1;
  }
  const file = out ?? (options.run ? path.join(target.root, '.reins', 'plan.yaml') : undefined);
  if (file === undefined && !json) process.stdout.write(printable(yaml));
  if (file !== undefined) {
    await writeWhole(file, yaml);
    tell(`Wrote ${counted(scenarios.length - failed.length, 'scenario')} to ${displayPath(file)}`);
  }
  const run =
    file !== undefined && options.run
      ? await (
          await import('../../../services/terminal/run-suite.ts')
        ).runSuite([file], { json }, { target })
      : undefined;
  // After the run, so that its summary does not hide what it lacks.
  if (failed.length > 0 && !json) for (const refusal of refusals) tell(refusal);
  const ok = failed.length === 0 && (run?.ok ?? true);
  if (json)
    conclude(
      'plan',
      options,
      { ok, scenarios, yaml, file, run: run && { schema: 'reins.run.v1', ...run } },
      [],
    );
  return ok ? 0 : 1;
}
