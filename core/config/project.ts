import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { UserError } from '../element/errors.ts';
import { LoadError } from '../scenario/problem.ts';
import { YamlSource } from '../scenario/yaml-source.ts';
import { unknownName } from '../steps/fields.ts';
import { requireAddress } from './address.ts';
import { displayPath, readUserFile } from './files.ts';
import { configSchema, type TargetSettings } from './schema.ts';
import { DEFAULT_ID_ATTRIBUTE, DEFAULT_VIEWPORT, type Target } from './target.ts';

export const CONFIG_NAME = 'reins.config.yaml';
export const CONFIG_NAMES = [CONFIG_NAME, 'reins.config.yml', 'bajutsu.config.yaml'];

export type Environment = Record<string, string | undefined>;

/** A folder of tests. Its runs and its history are kept in it. */
export interface Project {
  root: string;
  configFile?: string;
  targets: Target[];
}

export function configIn(directory: string): string | undefined {
  return CONFIG_NAMES.map((name) => path.join(directory, name)).find(existsSync);
}

/** The nearest config at or above the directory. */
export function findConfig(directory: string): string | undefined {
  const parent = path.dirname(directory);
  return configIn(directory) ?? (parent === directory ? undefined : findConfig(parent));
}

/** The app server starts in `workingDirectory`, which is the config's folder unless given. */
export async function loadProject(configFile: string, workingDirectory?: string): Promise<Project> {
  return parseProject(await readUserFile(configFile), path.resolve(configFile), workingDirectory);
}

export function parseProject(text: string, configFile: string, workingDirectory?: string): Project {
  const root = path.dirname(configFile);
  const source = new YamlSource(text, displayPath(configFile));
  const config =
    source.problems.length > 0 ? undefined : source.parse(configSchema, source.value, []);
  if (!config) throw new LoadError(source.sortedProblems());
  const targets = Object.entries(config.targets).map(([name, settings]) =>
    resolveTarget(name, settings, root, workingDirectory ?? root),
  );
  return { root, configFile, targets };
}

/** The target that an address alone stands for. */
export function targetForAddress(address: string, root: string): Target {
  const settings = { platform: 'web' as const, app: { url: requireAddress(address) } };
  return { ...resolveTarget('web', settings, root, root), secrets: 'any' };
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

/** The process's variables, with those that are unset or empty filled from `.env` files. */
export async function loadEnvironment(directories: string[]): Promise<Environment> {
  const named = process.env.REINS_DOTENV;
  const files = named
    ? [named]
    : directories.map((dir) => path.join(dir, '.env')).filter(existsSync);
  const environment = { ...process.env };
  for (const file of files) {
    for (const [name, value] of Object.entries(parseEnv(await readUserFile(file)))) {
      environment[name] ||= value;
    }
  }
  return environment;
}

function resolveTarget(name: string, settings: TargetSettings, root: string, cwd: string): Target {
  const { platform, app, run, runsOn, driver, services, evidence, paths } = settings;
  const url = app?.url ?? '';
  const browser = runsOn?.browser;
  const server = services?.server;
  return {
    name,
    platform,
    url,
    idAttribute: app?.idAttribute ?? DEFAULT_ID_ATTRIBUTE,
    startWhen: app?.startWhen?.exists,
    browser: {
      viewport: browser?.viewport ?? DEFAULT_VIEWPORT,
      locale: browser?.locale ?? 'en-US',
      timezone: browser?.timezone ?? 'UTC',
      colorScheme: browser?.colorScheme ?? 'light',
      emulate: browser?.emulate ?? 'desktop',
      path: browser?.path && path.resolve(root, browser.path),
      headless: driver?.headless ?? true,
    },
    server: server && {
      cmd: server.cmd,
      readyUrl: server.readyUrl ?? url,
      readyTimeout: server.readyTimeout ?? 30,
      cwd: path.resolve(cwd, server.cwd ?? '.'),
      env: server.env ?? {},
    },
    timeout: run?.timeout ?? 5,
    scenarioTimeout: run?.scenarioTimeout ?? 600,
    secrets: [run?.secrets ?? []].flat(),
    vars: run?.vars ?? {},
    keep: evidence?.keep ?? 'all',
    scenariosDirectory: path.resolve(root, paths?.scenarios ?? 'scenarios'),
  };
}
