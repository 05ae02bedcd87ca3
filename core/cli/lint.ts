import { displayPath } from '../config/files.ts';
import { chooseTarget, type Project } from '../config/project.ts';
import { findScenarioFiles, loadScenarioFile } from '../config/scenario-files.ts';
import type { Target } from '../config/target.ts';
import { explainError, UserError } from '../element/errors.ts';
import { allSteps } from '../run/preflight.ts';
import { errorsIn, formatProblem, LoadError, type Problem } from '../scenario/problem.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { Bindings, tokensOf } from '../session/bindings.ts';
import { findProject, type TargetOptions } from './target-options.ts';

export async function lint(named: string[], options: TargetOptions): Promise<number> {
  let project: Project | undefined;
  try {
    project = await findProject(named, options);
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    console.log(error.message);
    return 1;
  }
  const targets =
    project && options.target ? [chooseTarget(project, options.target)] : (project?.targets ?? []);
  const sources = named.length > 0 ? named : targets.map((target) => target.scenariosDirectory);
  if (sources.length === 0)
    throw new UserError(
      'There is no config here, so name the files to check.',
      'reins lint flow.yaml',
    );
  const files = await findScenarioFiles(sources);
  if (files.length === 0)
    throw new UserError(`There is no YAML file in ${sources.map(displayPath).join(', ')}.`);

  const problems: Problem[] = [];
  // The config was checked as it loaded, and is no scenario file.
  for (const file of files.filter((one) => one !== project?.configFile)) {
    try {
      const loaded = await loadScenarioFile(file);
      problems.push(
        ...loaded.problems,
        ...loaded.scenarios.flatMap((one) => undeclaredTokens(one, targets)),
      );
    } catch (error) {
      const message = explainError(error).replace('\n', ' ');
      problems.push({ file: displayPath(file), line: 1, column: 1, severity: 'error', message });
    }
  }
  for (const problem of problems) console.log(formatProblem(problem));
  if (errorsIn(problems).length > 0) return 1;
  console.log('ok');
  return 0;
}

/** Tokens that no target could give a value. */
function undeclaredTokens(scenario: Scenario, targets: Target[]): Problem[] {
  return allSteps(scenario).flatMap(({ value, at }) =>
    tokensOf(value)
      .filter(({ namespace }) => namespace === 'secrets' || namespace === 'vars')
      .flatMap((token): Problem[] => {
        const faults = targets.map((target) => new Bindings(target, {}).undeclared(token));
        if (faults.length === 0 || faults.includes(undefined)) return [];
        return [{ ...at, severity: 'error', message: explainError(faults[0]).replace('\n', ' ') }];
      }),
  );
}
