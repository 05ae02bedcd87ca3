import path from 'node:path';
import { isDevice } from '../../project/config/device-settings.ts';
import {
  chooseTarget,
  CONFIG_NAME,
  findConfig,
  loadProject,
  type Project,
  projectWithoutConfig,
} from '../../project/project.ts';
import { BACKENDS } from '../../project/config/settings.ts';
import { loadSuite, type Suite } from '../../project/suite.ts';
import { type Target, withAddress } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import type { TargetOptions } from '../../engine/run/run-options.ts';
import { printable } from '../../results/reports/text.ts';
import { errorsIn, formatProblem, LoadError } from '../../language/scenario/problem.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';

export type { TargetOptions };

/** The named config, else the nearest one to the working directory, else the nearest to the first file. */
export async function findProject(
  files: string[],
  { config, configSource }: TargetOptions,
): Promise<Project | undefined> {
  if (config) return loadProject(config, configSource ? undefined : process.cwd());
  const found = [process.cwd(), ...files.slice(0, 1)]
    .map((start) => findConfig(path.resolve(start)))
    .find(Boolean);
  return found ? loadProject(found) : undefined;
}

export async function findTarget(
  files: string[],
  options: TargetOptions,
): Promise<{ project: Project; target: Target }> {
  const { url, backend } = options;
  const found = await findProject(files, options);
  if (!found && !url && backend !== 'fake') {
    throw new UserError(
      `There is no ${CONFIG_NAME} here or above, so Reins does not know where the app is.`,
      '--url http://localhost:3000, or `reins init` to write a config',
    );
  }
  if (!found && options.target)
    throw new UserError(
      `--target ${options.target} needs a ${CONFIG_NAME}, and there is none here or above.`,
    );
  const project = found ?? projectWithoutConfig(url, process.cwd());
  return {
    project,
    target: withBackend(
      withDevices(withAddress(chooseTarget(project, options.target), url), options.udid),
      backend,
    ),
  };
}

function withDevices(target: Target, typed: string[] = []): Target {
  const ids = [...new Set(typed.filter((id) => id !== '' && id !== 'booted'))];
  const { appium, isPhysical } = target.device;
  if (ids.length > 0 && !isDevice(target.platform))
    throw new UserError(`--udid needs an Android or iOS target, and ${target.name} is not one.`);
  if (ids.length > 0 && (appium || isPhysical))
    throw new UserError(
      `--udid cannot choose the device behind ${appium ? 'Appium' : 'driver.runner.url'}.`,
      appium && 'appium:udid in driver.appium.capabilities',
    );
  return { ...target, device: { ...target.device, ids } };
}

function withBackend(target: Target, token: string | undefined): Target {
  if (token === undefined) return target;
  const platform = Object.entries(BACKENDS).find(([name]) => name === token)?.[1];
  if (!platform) throw new UserError(unknownName('backend', token, Object.keys(BACKENDS)));
  if (platform === target.platform) return target;
  if (platform === 'fake') return { ...target, platform, server: undefined };
  throw new UserError(
    `--backend ${token} does not drive ${target.name}, which is a ${target.platform} target.`,
  );
}

/** Prints the warnings, and throws the errors. */
export async function requireSuite(sources: string[], target: Target): Promise<Suite> {
  const suite = await loadSuite(sources, target);
  if (errorsIn(suite.problems).length > 0) throw new LoadError(suite.problems);
  for (const warning of suite.problems) console.error(printable(formatProblem(warning)));
  return suite;
}
