// Reins as a user installs it: in a folder that can reach none of this checkout's packages.
import { execFile } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { npmCommand } from '../../scripts/launcher/npm.js';
import { REPOSITORY } from '../e2e/fixtures/processes.ts';

/** Gives what the program printed. If it fails, so does the error. */
export async function run(command, args, cwd, more = {}) {
  const env = { ...process.env, NODE_ENV: undefined, GITHUB_ACTIONS: undefined, ...more };
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

const npm = (args, cwd) => run(...npmCommand(args), cwd);

export async function packTarball(folder) {
  const printed = await npm(['pack', '--pack-destination', folder], REPOSITORY);
  return join(folder, printed.trim().split('\n').at(-1));
}

/** A repository of the checkout's files as they are now, committed or not. */
export async function gitUrl(folder) {
  const repository = join(folder, 'reins.git');
  const git = (...args) =>
    run('git', [`--git-dir=${repository}`, '--work-tree=.', ...args], REPOSITORY);
  await run('git', ['init', '--bare', repository], folder);
  await git('add', '--all');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  await git(...author, 'commit', '--no-gpg-sign', '--no-verify', '--message=Reins');
  return `git+${pathToFileURL(repository)}`;
}

/** Gives the `node_modules` of a project that has nothing else. */
export async function install(source, folder, flags) {
  const project = join(folder, 'project');
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await npm(['install', source, ...flags], project);
  return join(project, 'node_modules');
}

export const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => lstatSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1e6;

export const packagesIn = (modules) =>
  Object.keys(JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8')).packages);

/** The tarballs in npm's cache. The last line of each file of its index ends with the entry. */
export const downloadsIn = (cache) =>
  readdirSync(join(cache, '_cacache', 'index-v5'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
    .map((lines) => JSON.parse(lines.split('\t').at(-1)))
    .filter(({ key }) => /^make-fetch-happen:.*\.tgz$/.test(key));
