import type { Target } from '../../../project/target.ts';
import { pluginsOf } from '../../../services/plugins/plugins.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { listItem, stepLines } from '../../../language/scenario/editing/format.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { errorsIn } from '../../../language/scenario/problem.ts';
import { openStep, type Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { compile, type PlanRules } from './compile.ts';
import type { Graph } from '../discover/graph.ts';
import { skippedIn, type Intent } from './intent.ts';
import type { Outcome } from './outcomes.ts';

const LONGEST_LINE = 90;

export interface Plan {
  scenarios: Outcome[];
  /** Of those that compiled, if any did. */
  yaml?: string;
}

const DRIFT_SCENARIO: Outcome = {
  name: 'The source matches the contract',
  outcome: 'compiled',
  steps: [{ assert: [{ drift: {} }] }],
};

function linesOf(step: Step): string[] {
  const [first = '', ...rest] = stepLines(step);
  if (first.length <= LONGEST_LINE || !(step.http ?? step.negative)) return [first, ...rest];
  const { action, args } = openStep(step);
  const pairs = Object.entries(args as object).filter(([, value]) => value !== undefined);
  return [`${action}:`, ...pairs.map(([key, value]) => `  ${key}: ${inlineYaml(value)}`), ...rest];
}

function textOf({ name, steps = [] }: Outcome): string {
  const lines = (steps as Step[]).flatMap((step) => listItem(linesOf(step), '    '));
  return [`- name: ${inlineYaml(asLiteral(name))}`, '  steps:', ...lines, ''].join('\n');
}

/** A plugin may have lowered a step to one that does not load. */
function loadable(outcome: Outcome): Outcome {
  const [fault] = outcome.steps ? errorsIn(loadScenarios(textOf(outcome), 'plan').problems) : [];
  return fault
    ? {
        name: outcome.name,
        outcome: 'unsupported',
        reason: `Its steps do not load. ${fault.message}`,
      }
    : outcome;
}

export async function planOf(
  intents: Intent[],
  graph: Graph,
  target: Target,
  chosen: string[],
  isForAll = false,
): Promise<Plan> {
  const plugins = await pluginsOf(target);
  const rules: PlanRules = {
    chosen,
    isForAll,
    skipped: skippedIn(graph, isForAll ? target.api.skip : []),
    disposable: target.api.disposable,
    headers: Object.keys(target.api.headers).map((name) => name.toLowerCase()),
    actors: Object.keys(target.api.actors),
    hasBroker: target.api.broker !== undefined,
    hasScreen: target.platform !== 'api',
    lower: (operation, proposed) =>
      plugins
        .values()
        .map((plugin) => plugin.lower?.(operation, proposed))
        .find(Boolean),
  };
  const scenarios = intents.map((intent) => loadable(compile(intent, graph, rules)));
  if (isForAll && graph.drift.length > 0) scenarios.push(DRIFT_SCENARIO);
  const compiled = scenarios.filter(({ outcome }) => outcome === 'compiled');
  return { scenarios, yaml: compiled.map(textOf).join('\n') || undefined };
}
