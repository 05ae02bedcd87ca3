import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureSchemathesis } from '../../../scripts/setup/test-tools.js';
import { filesIn } from '../../fixtures/outputs.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, runCli, runJson, stored } from '../../hosts/cli/cli.ts';
import { answering, apiConfig, contractOf, objectOf, scenarioOf, serveApi } from './fixtures.ts';

const KEY = 'key-5531-oolong';
const thing = { get: { responses: answering(objectOf({ id: { type: 'integer' } })) } };
const project = (url, ...contracts) =>
  tempFolder({
    'reins.config.yaml': apiConfig({ url, headers: { 'x-api-key': KEY } }),
    ...Object.fromEntries(contracts.map((contract, at) => [`${at}.json`, contract])),
    'scenarios/a.yaml': contracts
      .map((_contract, at) =>
        scenarioOf(
          `tool: { name: schemathesis, with: { openapi: ${at}.json, maxExamples: 2 } }`,
        ).replace('name: t', `name: t${at}`),
      )
      .join(''),
  });

test('a run stops if Schemathesis is not installed', async () => {
  const cwd = project('http://127.0.0.1:1', contractOf({}));
  expectRefusal(
    await runCli(['run'], { cwd, env: { PATH: cwd } }),
    2,
    'schemathesis is not installed',
    'pipx install',
  );
});

test.skipIf(process.env.REINS_TEST_NO_SCHEMATHESIS)(
  'Schemathesis passes a sound API, and fails a broken one and a contract with nothing to test',
  { timeout: 240_000 },
  async () => {
    const { bin } = await ensureSchemathesis();
    const { url, seen } = await serveApi(({ line }) =>
      line.startsWith('GET')
        ? [200, { id: line.includes('broken') ? 'one' : 1 }]
        : [405, {}, { allow: 'GET' }],
    );
    const swagger = JSON.stringify({
      swagger: '2.0',
      info: { title: 't', version: '1' },
      produces: ['application/json'],
      paths: {
        '/sound': {
          get: {
            responses: { 200: { description: '', schema: objectOf({ id: { type: 'integer' } }) } },
          },
        },
      },
    });
    const cwd = project(
      url,
      swagger,
      contractOf({ '/sound': thing, '/broken': thing }),
      contractOf({}),
    );
    const { manifest } = await runJson([], {
      cwd,
      env: { PATH: [bin, process.env.PATH].join(delimiter) },
    });
    const [sound, broken, empty] = manifest.scenarios;
    expect(sound).toMatchObject({ ok: true });
    expect(broken.failure).toMatch(
      /1 of 2 cases failed[^]*GET \/broken[^]*"one" is not of type "integer"/,
    );
    expect(empty.ok).toBe(false);
    expect(new Set(seen.map(({ headers }) => headers['x-api-key']))).toEqual(new Set([KEY]));
    expect(stored(cwd, '01-t1/schemathesis.log')).toContain('GET /broken');
    expect(
      filesIn(join(cwd, 'runs')).filter(([, content]) => Buffer.from(content).includes(KEY)),
    ).toEqual([]);
  },
);
