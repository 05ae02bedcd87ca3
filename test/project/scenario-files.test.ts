import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findScenarioFiles, withoutComponents } from '../../core/project/scenario-files.ts';
import { loadProject } from '../../core/project/project.ts';
import { sendProject } from '../../core/hosts/team/client/send-project.ts';
import { refuseLinkedScenarios } from '../../core/hosts/team/projects/files.ts';
import { expectRefusal, FAKE_CONFIG, runCli, runJson } from '../hosts/cli/cli.ts';
import { configOf, loadFiles } from '../fixtures/project.ts';
import { scenarioOf } from '../fixtures/run-steps.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';

const named = (name, keys = '') => scenarioOf('- press: A', keys, name);
const project = (files) => tempFolder({ 'reins.config.yaml': FAKE_CONFIG, ...files });
const namesIn = ({ scenarios }) => scenarios.map((one) => one.scenario ?? one.name);

test('a folder is judged by what it holds, and not by its name', async () => {
  const cwd = project({
    'scenarios/components/button.yaml': named('button'),
    'scenarios/components/sign-in.yaml': 'steps: [press: A]',
    'scenarios/ci/runs/list.YML': named('list'),
    'scenarios/app/manifest.json': '{ "name": "A web app" }',
    'scenarios/app/install.yaml': named('install'),
    'scenarios/node_modules/tool/a.yaml': named('foreign'),
    'scenarios/.history/a.yaml': named('hidden'),
    'scenarios/killed/unfinished.jsonl': '',
    'scenarios/killed/scenario.yaml': named('copy'),
  });
  // The second run finds the folder of the first among the scenarios.
  for (let round = 0; round < 2; round++) {
    const { manifest } = await runJson(['--runs-dir', 'scenarios/results'], { cwd });
    expect(namesIn(manifest)).toEqual(['install', 'list', 'button']);
  }
  const files = await findScenarioFiles([join(cwd, 'scenarios/components')]);
  expect(await withoutComponents(files)).toEqual([join(cwd, 'scenarios/components/button.yaml')]);
});

test('a linked folder runs once, a circle ends, and a broken link is refused', async () => {
  const cwd = project({ 'scenarios/own/a.yaml': named('own'), 'shared/b.yaml': named('shared') });
  const link = (goal, name) => symlinkSync(join(cwd, goal), join(cwd, name), 'junction');
  await refuseLinkedScenarios(cwd, [join(cwd, 'scenarios')]);
  link('shared', 'scenarios/linked');
  link('scenarios/own', 'scenarios/again');
  link('shared', 'shared/itself');
  link('.', 'scenarios/own/up');
  expect((await runJson([], { cwd })).manifest.scenarios.map(({ key }) => key)).toEqual([
    'scenarios/linked/b.yaml::shared',
    'scenarios/own/a.yaml::own',
  ]);
  await expect(refuseLinkedScenarios(cwd, [join(cwd, 'scenarios')])).rejects.toThrow(
    'scenarios/linked/b.yaml is reached by a symbolic link',
  );

  link('vendor', 'scenarios/lost');
  expectRefusal(await runCli(['run'], { cwd }), 2, 'Cannot read scenarios/lost');
  mkdirSync(join(cwd, 'vendor'));
  writeFileSync(join(cwd, 'vendor/c.yaml'), named('vendor'));
  expect(namesIn((await runJson([], { cwd })).manifest)).toContain('vendor');
});

test("of a prelude's file, only a first scenario that is nothing but steps is passed over", async () => {
  const suite = await loadFiles({
    'scenarios/a.yaml':
      named('a', 'preconditions: { setup: open.yaml }') +
      named('b', 'preconditions: { setup: sign-in.yaml }'),
    'scenarios/open.yaml': named('open') + named('closes'),
    'scenarios/sign-in.yaml': named('signs in', 'expect: [exists: { id: a }]'),
  });
  expect(namesIn(suite)).toEqual(['a', 'b', 'closes', 'signs in']);
});

test("the target's prelude is not put before itself", async () => {
  const { scenarios } = await loadFiles({
    'reins.config.yaml': configOf('setup: open.yaml'),
    'scenarios/open.yaml': named('open', 'expect: [exists: { id: a }]') + named('next'),
  });
  expect(scenarios.map(({ steps }) => steps.length)).toEqual([1, 2]);
});

test.each([
  ['data: []', '`data` has no rows'],
  ['dataFile: empty.csv', 'empty.csv has no rows'],
])('a scenario with %s fails the run and the lint', async (keys, cause) => {
  const cwd = project({
    'scenarios/a.yaml': named('other') + named('table', keys),
    'scenarios/empty.csv': 'tea,total\r\n,\r\n',
  });
  expectRefusal(await runCli(['run'], { cwd }), 2, `a.yaml:4:3: ${cause}`);
  expectRefusal(await runCli(['lint'], { cwd }), 1, cause);
});

test('a scenario that Git ignores is not left out of what a server gets', async () => {
  const cwd = project({ 'scenarios/runs/a.yaml': named('a'), '.gitignore': 'runs/' });
  execFileSync('git', ['init', '-q'], { cwd });
  const server = { api: { uploads: { files: async () => ({}) } } };
  const send = async () => sendProject(server, await loadProject(join(cwd, 'reins.config.yaml')));
  await expect(send()).rejects.toThrow('scenarios/runs/a.yaml would not run on the server');
  writeFileSync(join(cwd, '.gitignore'), '/runs/');
  expect(await send()).toHaveProperty(['scenarios/runs/a.yaml']);
});
