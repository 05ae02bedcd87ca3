import { expect, test } from 'vitest';
import { runJson } from '../../hosts/cli/cli.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { answering, apiConfig, contractOf, runApi, serveApi } from './fixtures.ts';

test('a 4xx or 5xx fails an http step unless it is asked for', async () => {
  const { url } = await serveApi(({ line }) => [Number(line.slice(-3)), {}]);
  const cases = [
    ['url: /500', 'Expected status below 400, but it is 500 {}'],
    ['url: /404, check: [{ at: $.error, exists: false }]', 'but it is 404'],
    ['op: getLost', 'getLost: Expected status below 400, but it is 404'],
    ['url: /200', null],
    ['url: /500, status: 500', null],
    ['op: getLost, status: 4xx', null],
  ];
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url, openapi: 'openapi.json' }),
    'openapi.json': contractOf({
      '/404': { get: { operationId: 'getLost', responses: answering({}, 404) } },
    }),
    'scenarios/a.yaml': cases.map(([args]) => scenarioOf(`- http: { ${args} }`)).join(''),
  });
  const { manifest, code } = await runJson([], { cwd });
  expect(manifest.scenarios.map(({ failure }) => failure)).toEqual(
    cases.map(([, cause]) => cause && expect.stringContaining(cause)),
  );
  expect(code).toBe(1);
});

test('polling goes on past a refusal that would satisfy its check', async () => {
  const api = await serveApi((_call, seen) => [seen.length < 2 ? 503 : 200, {}]);
  const step = 'http: { url: /job, check: [{ at: $.error, exists: false }], timeout: 20 }';
  expect((await runApi({ url: api.url }, [step])).failure).toBe(null);
  expect(api.lines()).toEqual(['GET /job', 'GET /job']);
});

test('replay passes no comparison of a body that the HAR does not hold', async () => {
  const { url } = await serveApi(() => [200, { id: 1 }]);
  const entry = {
    startedDateTime: '2031-04-09T07:05:00Z',
    request: { method: 'GET', url: `${url}teas`, headers: [] },
    response: { status: 200, headers: [], content: { mimeType: 'application/json' } },
  };
  const files = { 'scenarios/a.har': JSON.stringify({ log: { entries: [entry] } }) };
  const failureOf = async (args) => (await runApi({ url }, [`replay: ${args}`], { files })).failure;
  expect(await failureOf('{ har: a.har }')).toContain('The HAR holds no body to compare');
  expect(await failureOf('{ har: a.har, compare: status }')).toBe(null);
});
