// Apart from the config's parser, which is slow to load.
import { existsSync } from 'node:fs';
import path from 'node:path';

export const CONFIG_NAME = 'reins.config.yaml';
export const CONFIG_NAMES = [CONFIG_NAME, 'reins.config.yml', 'bajutsu.config.yaml'];

export function configIn(directory: string): string | undefined {
  return CONFIG_NAMES.map((name) => path.join(directory, name)).find(existsSync);
}

/** The nearest config at or above the directory. */
export function findConfig(directory: string): string | undefined {
  const parent = path.dirname(directory);
  return configIn(directory) ?? (parent === directory ? undefined : findConfig(parent));
}
