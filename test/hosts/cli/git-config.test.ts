import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { runCli } from './cli.ts';
import { serveRepository } from './repository.ts';

const flow = (name) =>
  `- { name: ${name}, steps: [{ assert: [{ exists: { id: a, negate: true } }] }] }`;

test('a config from Git runs at its ref, and offline at a commit that was fetched', async () => {
  const repository = await serveRepository({
    'e2e/reins.config.yaml': 'targets: { app: { platform: fake } }',
    'e2e/scenarios/a.yaml': flow('First'),
  });
  const [first, cwd] = [repository.commit(), tempFolder({})];
  const url = new URL('/team/tests.git', repository.url);
  const run = (at, ...flags) =>
    runCli(['run', '--json', `--config=git+${url}#${at}`, ...flags], { cwd });
  const ran = async (...args) => {
    const { scenarios, provenance } = JSON.parse((await run(...args)).stdout);
    return [scenarios[0].scenario, provenance.configSource];
  };
  const source = { host: url.host, owner: 'team', repo: 'tests' };
  expect(await ran(`${first}:e2e`, '--require-pinned-config')).toEqual([
    'First',
    { ...source, ref: first, sha: first },
  ]);

  writeFileSync(join(repository.folder, 'e2e/scenarios/a.yaml'), flow('Second'));
  const second = repository.commit();
  expect((await run(`${second}:e2e`, '--config-offline')).stderr).toContain('has not been fetched');
  expect(await ran('main:e2e', 'scenarios/a.yaml')).toEqual([
    'Second',
    { ...source, ref: 'main', sha: second },
  ]);

  const { requests } = repository;
  expect((await ran(`${first}:e2e`, '--config-offline'))[0]).toBe('First');
  expect(await run('main:e2e', '--require-pinned-config')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('at a whole commit SHA'),
  });
  expect([repository.requests, readdirSync(join(cwd, 'runs')).length]).toEqual([requests, 3]);
  expect((await run('main')).stderr).toContain(`main of ${url} has no reins.config.yaml.`);
});
