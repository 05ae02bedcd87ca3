import { existsSync } from 'node:fs';
import path from 'node:path';
import { displayPath } from '../../base/files.ts';
import { chooseTarget, type Project, projectWithoutConfig } from '../../project/project.ts';
import { findScenarioFiles } from '../../project/scenario-files.ts';
import { loadSuite } from '../../project/suite.ts';
import type { Target } from '../../project/target.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { printable } from '../../results/reports/text.ts';
import { literalCredentials } from '../../engine/run/credentials.ts';
import { outsideTokens } from '../../engine/run/preflight.ts';
import {
  errorsIn,
  formatProblem,
  LoadError,
  type Problem,
} from '../../language/scenario/problem.ts';
import { type LocatedStep, ownSteps, type Scenario } from '../../language/scenario/scenario.ts';
import { Bindings } from '../../engine/session/bindings.ts';
import { schemaFilesOf } from '../../language/steps/screenless.ts';
import { findProject, type TargetOptions } from '../../services/terminal/target-options.ts';
import { FEATURES } from '../features.ts';

const LITERAL_CREDENTIAL =
  'A credential is written out here. Use ${secrets.NAME} to keep it out of the file.';

export async function lint(named: string[], options: TargetOptions): Promise<number> {
  let project: Project | undefined;
  try {
    project = await findProject(named, options);
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    console.log(printable(error.message));
    return 1;
  }
  if (!project && named.length === 0) {
    throw new UserError(
      'There is no config here, so name the files to check.',
      'reins lint flow.yaml',
    );
  }
  const targets =
    project && options.target
      ? [chooseTarget(project, options.target)]
      : (project ?? projectWithoutConfig(undefined, process.cwd())).targets;

  const problems: Problem[] = [];
  const sourcesOf = (target: Target): string[] =>
    named.length > 0 ? named : [target.scenariosDirectory];
  for (const target of targets) {
    const sources = sourcesOf(target);
    if ((await findScenarioFiles(sources)).length === 0) {
      throw new UserError(`There is no YAML file in ${sources.map(displayPath).join(', ')}.`);
    }
    // The config was checked as it loaded, and is no scenario file.
    const suite = await loadSuite(sources, target, project?.configFile ? [project.configFile] : []);
    problems.push(...suite.problems);
    // A row's values are text, so all rows of a scenario have the same tokens.
    for (const scenario of new Map(suite.scenarios.map((one) => [one.at, one])).values())
      problems.push(...unboundIn(scenario, targets));
    const masker = new Masker(target.redact);
    for (const [scenario, steps] of ownSteps(suite.scenarios))
      problems.push(
        ...remarksOn(steps, scenario, masker.with(scenario.redact)),
        ...(await schemaFaults(steps, scenario, target)),
      );
    for (const feature of FEATURES)
      problems.push(...((await feature.lint?.(suite.scenarios, target, named.length === 0)) ?? []));
  }
  for (const line of new Set(problems.map(formatProblem))) console.log(printable(line));
  if (errorsIn(problems).length > 0) return 1;
  console.log('ok');
  return 0;
}

function unboundIn(scenario: Scenario, targets: Target[]): Problem[] {
  return outsideTokens(scenario).flatMap(({ at, token }): Problem[] => {
    const faults = targets.map((one) => new Bindings(one, {}).undeclared(token));
    // --var may yet give a variable its value.
    const severity = token.namespace === 'vars' ? 'warning' : 'error';
    return faults.includes(undefined)
      ? []
      : [{ ...at, severity, message: explainError(faults[0]).replace('\n', ' ') }];
  });
}

function remarksOn(steps: LocatedStep[], scenario: Scenario, masker: Masker): Problem[] {
  const literals = steps
    .filter(({ value }) => literalCredentials(value, masker).length > 0)
    .map(({ at }): Problem => ({ ...at, severity: 'warning', message: LITERAL_CREDENTIAL }));
  const lost = steps.flatMap(({ value, at }) =>
    [value.upload?.files ?? []]
      .flat()
      .filter(
        (name) =>
          !name.includes('${') && !existsSync(path.resolve(path.dirname(scenario.at.file), name)),
      )
      .map((name): Problem => ({
        ...at,
        severity: 'error',
        message: `There is no file ${name} to upload.`,
      })),
  );
  return [...lost, ...literals];
}

/** Warnings only, as `run --schemas` may name another folder. */
async function schemaFaults(
  steps: LocatedStep[],
  scenario: Scenario,
  target: Target,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { value, at } of steps) {
    for (const name of schemaFilesOf(value)) {
      if (name.includes('${')) continue;
      const { breachesOfFile } = await import('../../engine/session/project-files.ts');
      await breachesOfFile(null, name, target, scenario.at.file).catch((error: unknown) =>
        problems.push({
          ...at,
          severity: 'warning',
          message: explainError(error).replace('\n', ' '),
        }),
      );
    }
  }
  return problems;
}
