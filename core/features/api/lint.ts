import { z } from 'zod';
import type { Target } from '../../project/target.ts';
import { checked, pluginsOf } from '../../services/plugins/plugins.ts';
import { contractProblems } from './contract/validate.ts';
import type { Problem } from '../../language/scenario/problem.ts';
import { scenarioData, type Scenario } from '../../language/scenario/scenario.ts';
import { apiProblems } from './check-suite.ts';

export async function lintApi(
  scenarios: Scenario[],
  target: Target,
  contractsToo: boolean,
): Promise<Problem[]> {
  const problems = [
    ...(contractsToo ? await contractProblems(target) : []),
    ...(await apiProblems(scenarios, target, false)),
  ];
  for (const plugin of (await pluginsOf(target)).filter((one) => 'lint' in one))
    for (const scenario of scenarios)
      for (const said of checked(
        z.array(z.string()),
        await plugin.lint?.(scenarioData(scenario)),
        `What ${plugin.name} found`,
      ))
        problems.push({ ...scenario.at, severity: 'error', message: `${plugin.name}: ${said}` });
  return problems;
}
