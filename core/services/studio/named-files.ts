// The files that a scenario names, such as a program's script, an upload or a baseline.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { allSteps, type Scenario } from '../../language/scenario/scenario.ts';
import type { Target } from '../../project/target.ts';

/** By path, the time and the size of each. */
export type Stamps = Map<string, string>;

const FILE_NAME = /"([^"\n]{1,200}\.\w{1,8})"/g;

async function stampOf(file: string): Promise<string | undefined> {
  const found = await stat(file).catch(() => undefined);
  return found?.isFile() ? `${found.mtimeMs} ${found.size}` : undefined;
}

export async function stampsOf(rows: Scenario[], { root, directories }: Target): Promise<Stamps> {
  const paths = new Set<string>();
  for (const { value, at } of rows.flatMap((row) => [...allSteps(row), ...row.expect])) {
    const home = path.dirname(at.file);
    const beside = ['.', 'baselines', 'goldens', 'schemas'].map((name) => path.join(home, name));
    for (const [, name = ''] of JSON.stringify(value).matchAll(FILE_NAME))
      for (const folder of [root, ...beside, ...Object.values(directories)])
        if (folder) paths.add(path.resolve(root, folder, name));
  }
  const stamps: Stamps = new Map();
  for (const file of paths) {
    const stamp = await stampOf(file);
    if (stamp) stamps.set(file, stamp);
  }
  return stamps;
}

export async function changedOf(stamps: Stamps): Promise<string[]> {
  const changed = [];
  for (const [file, stamp] of stamps) if ((await stampOf(file)) !== stamp) changed.push(file);
  return changed;
}

/** What the run itself has written, such as a database, is nothing that it rests on. */
export async function dropChanged(stamps: Stamps): Promise<void> {
  for (const file of await changedOf(stamps)) stamps.delete(file);
}
