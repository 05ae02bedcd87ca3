import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { type LoadedFile, loadScenarios } from '../scenario/load.ts';
import { displayPath, fileError, readUserFile } from './files.ts';
import { CONFIG_NAMES } from './project.ts';

const PASSED_OVER = ['components', 'node_modules', 'runs'];

/** The named files, and the YAML files in and below the named folders, sorted by path. */
export async function findScenarioFiles(paths: string[]): Promise<string[]> {
  const found = await Promise.all(
    paths.map(async (named) => {
      const entry = await stat(named).catch((error: unknown) => {
        throw fileError('read', named, error);
      });
      return entry.isDirectory() ? (await filesBelow(named)).sort() : [named];
    }),
  );
  return [...new Set(found.flat().map((file) => path.resolve(file)))];
}

export async function loadScenarioFile(file: string): Promise<LoadedFile> {
  return loadScenarios(await readUserFile(file), displayPath(file));
}

async function filesBelow(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true });
  const found = await Promise.all(
    entries.map(async (entry) => {
      const { name } = entry;
      if (name.startsWith('.') || [...PASSED_OVER, ...CONFIG_NAMES].includes(name)) return [];
      if (entry.isDirectory()) return filesBelow(path.join(directory, name));
      return /\.ya?ml$/i.test(name) ? [path.join(directory, name)] : [];
    }),
  );
  return found.flat();
}
