import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { digestSources } from '../../scripts/setup/build.js';
import { satisfiesLockfile } from '../../scripts/setup/install.js';
import { tempFolder } from '../fixtures/temp-folder.ts';

describe('an install', () => {
  const one = { version: '1.0.0' };
  const binding = { ...one, optional: true, os: [process.platform], cpu: [process.arch] };
  const lockfile = (packages) => JSON.stringify({ packages });
  const project = (locked, installed) =>
    tempFolder({
      'package-lock.json': lockfile({ '': one, ...locked }),
      'node_modules/.package-lock.json': lockfile(installed),
      ...Object.fromEntries(Object.keys(installed).map((path) => [`${path}/package.json`, '{}'])),
    });
  const a = 'node_modules/a';

  test.each([
    ['matches the lockfile', { [a]: one }, { [a]: one }],
    ['has a package more', {}, { [a]: one }],
    ["lacks another system's binding", { [a]: { ...binding, os: ['none'] } }, {}],
    ["lacks another C library's binding", { [a]: { ...binding, libc: ['none'] } }, {}],
  ])('is kept when it %s', (_, locked, installed) => {
    expect(satisfiesLockfile(project(locked, installed), 'all')).toBe(true);
  });

  test.each([
    ['lacks a package', { [a]: one }, {}],
    ['has another version', { [a]: one }, { [a]: { version: '2.0.0' } }],
    ["lacks this system's binding", { [a]: binding }, {}],
  ])('is redone when it %s', (_, locked, installed) => {
    expect(satisfiesLockfile(project(locked, installed), 'all')).toBe(false);
  });

  test.each(['node_modules', a])('is redone once %s is deleted', (path) => {
    const root = project({ [a]: one }, { [a]: one });
    rmSync(join(root, path), { recursive: true });
    expect(satisfiesLockfile(root, 'all')).toBe(false);
  });

  describe('for the build', () => {
    const [b, own] = ['node_modules/b', `${a}/node_modules/@x/c`];
    const needed = {
      [a]: { ...one, dependencies: { b: '1', '@x/c': '1' } },
      [b]: one,
      [own]: one,
    };
    const locked = {
      '': { devDependencies: { a: '1' } },
      tools: { devDependencies: { '@x/c': '2' } },
      'node_modules/tools': { link: true },
      'node_modules/@x/c': { version: '2.0.0' },
      ...needed,
    };

    test('needs none of the tools', () => {
      const root = project(locked, needed);
      expect(['build', 'all'].map((need) => satisfiesLockfile(root, need))).toEqual([true, false]);
    });

    test.each([a, b, own])('is redone without %s', (path) => {
      const root = project(locked, needed);
      rmSync(join(root, path), { recursive: true });
      expect(satisfiesLockfile(root, 'build')).toBe(false);
    });
  });
});

describe('a build', () => {
  const sources = { 'core/hosts/cli/main.ts': 'a', 'renderer/app.css': 'b' };
  const digest = (files) => digestSources(tempFolder(files));

  test.each([
    ['an edit', { ...sources, 'core/hosts/cli/main.ts': 'c' }],
    ['a rename', { 'core/hosts/cli/other.ts': 'a', 'renderer/app.css': 'b' }],
    ['a deletion', { 'core/hosts/cli/main.ts': 'a' }],
    ['a new lockfile', { ...sources, 'package-lock.json': '{}' }],
  ])('is stale after %s', (_, changed) => {
    expect(digest(changed)).not.toBe(digest(sources));
  });

  test('stays fresh when tests, docs and demo runs change', () => {
    const others = { 'test/a.ts': '', 'docs/a.md': '', 'resources/demo/runs/a.json': '' };
    expect(digest({ ...sources, ...others })).toBe(digest(sources));
  });
});
