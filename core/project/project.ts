import path from 'node:path';
import { UserError } from '../base/errors.ts';
import type { IdLimits } from '../language/element/ranking/id-health.ts';
import { inlineYaml } from '../language/element/inline-yaml.ts';
import { unknownName } from '../language/steps/schema/fields.ts';
import { requireAddress } from './config/address.ts';
import { ConfigFile } from './config/config-file.ts';
import { readUserFile } from '../base/files.ts';
import { CONFIG_NAME } from './config/find-config.ts';
import { resolveTarget, type Target } from './target.ts';

export { CONFIG_NAME, CONFIG_NAMES, configIn, findConfig } from './config/find-config.ts';
export { type Environment, loadEnvironment } from './environment.ts';

/** A folder of tests. Its runs and its history are kept in it. */
export interface Project {
  root: string;
  configFile?: string;
  targets: Target[];
  doctor?: IdLimits;
}

/** The app server starts in `workingDirectory`, which is the config's folder unless given. */
export async function loadProject(configFile: string, workingDirectory?: string): Promise<Project> {
  return parseProject(await readUserFile(configFile), path.resolve(configFile), workingDirectory);
}

export function parseProject(text: string, configFile: string, workingDirectory?: string): Project {
  const root = path.dirname(configFile);
  const { targets, doctor, ai, notify = [], extended } = new ConfigFile(text, configFile);
  const resolved = targets.map((layered) => {
    const target = resolveTarget(layered, configFile, workingDirectory ?? root);
    return {
      ...target,
      configFiles: [configFile, ...extended],
      ai: { ...ai, ...target.ai },
      ...(!layered.merged.has('notify') && { notify }),
    };
  });
  const related = resolved.map((one) => ({
    ...one,
    siblings: resolved.filter((other) => other !== one),
  }));
  return { root, configFile, doctor, targets: related };
}

/** What stands in for a config: a web target at that address, or without one a fake target. */
export function projectWithoutConfig(address: string | undefined, root: string): Project {
  const block =
    address === undefined
      ? { platform: 'fake' }
      : { platform: 'web', baseUrl: requireAddress(address) };
  const text = inlineYaml({ targets: { [block.platform]: block } });
  const { targets, doctor } = parseProject(text, path.join(root, CONFIG_NAME));
  return { root, doctor, targets: targets.map((target) => ({ ...target, secrets: 'any' })) };
}

export function chooseTarget({ targets }: Project, name: string | undefined): Target {
  const names = targets.map((target) => target.name);
  const [match, another] = targets.filter((target) => name === undefined || target.name === name);
  if (!match) throw new UserError(unknownName('target', name ?? '', names));
  if (another) {
    throw new UserError(
      `The config has several targets: ${names.join(', ')}.`,
      `--target ${match.name}`,
    );
  }
  return match;
}
