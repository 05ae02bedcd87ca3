import path from 'node:path';
import { requireAddress } from '../config/address.ts';
import {
  chooseTarget,
  CONFIG_NAME,
  findConfig,
  loadProject,
  type Project,
  targetForAddress,
} from '../config/project.ts';
import type { Target } from '../config/target.ts';
import { UserError } from '../element/errors.ts';

export interface TargetOptions {
  config?: string;
  target?: string;
  url?: string;
}

/** The named config, else the nearest one to the working directory, else the nearest to the first file. */
export async function findProject(
  files: string[],
  { config }: TargetOptions,
): Promise<Project | undefined> {
  if (config) return loadProject(config, process.cwd());
  const found = [process.cwd(), ...files.slice(0, 1)]
    .map((start) => findConfig(path.resolve(start)))
    .find(Boolean);
  return found ? loadProject(found) : undefined;
}

export async function findTarget(
  files: string[],
  options: TargetOptions,
): Promise<{ root: string; target: Target }> {
  const project = await findProject(files, options);
  if (!project) {
    if (options.url)
      return { root: process.cwd(), target: targetForAddress(options.url, process.cwd()) };
    throw new UserError(
      `There is no ${CONFIG_NAME} here or above, so Reins does not know where the app is.`,
      '--url http://localhost:3000, or `reins init` to write a config',
    );
  }
  const target = chooseTarget(project, options.target);
  if (!options.url) return { root: project.root, target };
  const url = requireAddress(options.url);
  // The config's server would answer at the config's address, not at this one.
  const isElsewhere = new URL(url).origin !== URL.parse(target.url)?.origin;
  return {
    root: project.root,
    target: { ...target, url, server: isElsewhere ? undefined : target.server },
  };
}
