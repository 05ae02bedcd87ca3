import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { type LoadedFile, loadScenarios } from '../language/scenario/load.ts';
import { displayPath, fileError, isInside, readUserFile } from '../base/files.ts';
import { CONFIG_NAMES } from './project.ts';
import { JOURNAL_NAME, MANIFEST_NAME } from './run-files.ts';

/** The named files, and the YAML files in and below the named folders, sorted by path. */
export async function findScenarioFiles(paths: string[]): Promise<string[]> {
  const [found, visited] = [[] as string[][], new Set<string>()];
  for (const named of paths) {
    const entry = await stat(named).catch((error: unknown) => {
      throw fileError('read', named, error);
    });
    found.push(entry.isDirectory() ? (await filesBelow(named, visited)).sort() : [named]);
  }
  return [...new Set(found.flat().map((file) => path.resolve(file)))];
}

export async function loadScenarioFile(file: string): Promise<LoadedFile> {
  return loadScenarios(await readUserFile(file), displayPath(file));
}

/** Those files that are no components. */
export async function withoutComponents(files: string[]): Promise<string[]> {
  const kept = [];
  for (const file of files) {
    const text = await readUserFile(file).catch(() => '');
    // Parsing every file of a large suite would take seconds.
    if (!/^(steps:|[{"'])/m.test(text) || !loadScenarios(text, file).component) kept.push(file);
  }
  return kept;
}

/** A folder that several ways lead to is read once, and by a link only if there is no other. */
async function filesBelow(top: string, visited: Set<string>): Promise<string[]> {
  const [files, folders, links] = [[] as string[], [top], [] as string[]];
  for (let folder; (folder = folders.pop() ?? links.shift());) {
    const real = await realpath(folder);
    if (visited.has(real) || (folder !== top && (await isRunFolder(folder)))) continue;
    visited.add(real);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      throw fileError('read', folder, error);
    });
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith('.') || name === 'node_modules' || CONFIG_NAMES.includes(name)) continue;
      const file = path.join(folder, name);
      const goal = entry.isSymbolicLink() ? await stat(file).catch(() => undefined) : entry;
      if (entry.isDirectory()) folders.push(file);
      else if (goal?.isDirectory()) links.push(...(isInside(file, top) ? [] : [file]));
      // A broken link may have led to scenarios, so it is listed, and fails to load.
      else if (/\.ya?ml$/i.test(name) || (!goal && !path.extname(name))) files.push(file);
    }
  }
  return files;
}

/** A run keeps a copy of its scenarios, wherever it is stored and whatever it is called. */
async function isRunFolder(folder: string): Promise<boolean> {
  if (existsSync(path.join(folder, JOURNAL_NAME))) return true;
  if (!existsSync(path.join(folder, MANIFEST_NAME))) return false;
  const text = await readFile(path.join(folder, MANIFEST_NAME), 'utf8').catch(() => '');
  return /"runId"\s*:/.test(text);
}
