import { expect, test } from 'vitest';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { answering, apiConfig, contractOf, objectOf, runApi, serveApi } from './fixtures.ts';

const openapi = contractOf({
  '/thing': {
    get: { operationId: 'getThing', responses: answering(objectOf({ id: { type: 'integer' } })) },
  },
});
const rowsOf = (step) => step.assertion_results.map(({ ok }) => ok);

const GOOD = `
const listeners = [];
export default {
  name: 'good', apiVersion: 1,
  tools: { ping: {
    schema: { type: 'object', additionalProperties: false }, probe() {}, example: () => ({}),
    run: async (_args, { fetch, api }) => ({ checks: [{ name: 'id', ok: (await (await fetch(api.url + '/thing')).json()).id === 1 }] }),
  } },
  evidence: () => ({ operations: [{ method: 'get', path: '/kettles', statuses: [200] }] }),
  lower: (_operation, step) => [step, { tool: { name: 'ping' } }],
  model: ({ schema }) => schema.properties.word ? { word: 'yes' } : { scenarios: [{ name: 'Kettles', steps: [{ verb: 'list', resource: 'kettles', actor: null, values: [], expect: 'success', fields: [] }] }] },
  lint: ({ name }) => name === 'Kettles' ? ['Name the outcome.'] : [],
  broker: { protocols: ['memory'], example: () => 'memory://127.0.0.1', connect: async () => ({
    subscribe: async (filter, onMessage) => void listeners.push([filter.replace('+', ''), onMessage]),
    publish: async (topic, text) => listeners.forEach(([start, onMessage]) => topic.startsWith(start) && onMessage(topic, text)),
    close: async () => {},
  }) },
};`;

const BAD = `
export const name = 'bad', apiVersion = 1, planner = () => [{ route: '/a' }];
export const tools = {
  lax: { schema: {}, probe() {}, example: () => ({}), run: async (_args, { api }) => (await fetch(api.url + '/thing'), { checks: [{ name: api.headers['x-api-key'], ok: true }] }) },
  stray: { schema: { additionalProperties: false }, probe() {}, example: () => ({}), run: () => ({ checks: [], artifacts: ['../x'] }) },
};`;

test("a plugin's evidence, model, steps, tool and lint take part", async () => {
  const api = await serveApi(() => [200, { id: 1 }]);
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url: api.url }, { plugins: ['./good.mjs'] }),
    'good.mjs': GOOD,
  });
  const planned = await runCli(
    ['plan', '--goal', 'See the kettles', '--out', 'scenarios/a.yaml', '--run'],
    { cwd },
  );
  expect([planned.code, api.lines()], planned.output).toEqual([0, ['GET /kettles', 'GET /thing']]);
  expectRefusal(await runCli(['lint'], { cwd }), 1, 'good: Name the outcome.');
});

test('conformance passes a good plugin, and names each fault of a bad one', async () => {
  const cwd = tempFolder({
    'good.mjs': GOOD,
    'bad.mjs': BAD,
    'old.mjs': "export default { name: 'old', apiVersion: 2 }",
  });
  expect(await runCli(['conformance', './good.mjs'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('✓ broker'),
  });
  const faults = [
    'lax: foreign input',
    'lax: a secret',
    'lax: a stop',
    'lax: a broken fixture',
  ].map((rule) => `✗ tools.${rule}`);
  expectRefusal(
    await runCli(['conformance', './bad.mjs'], { cwd }),
    1,
    ...faults,
    "lies outside the tool's folder",
    '✗ planner: its output',
  );
  expectRefusal(await runCli(['conformance', './old.mjs'], { cwd }), 2, 'apiVersion');
});

test('Specmatic fails a server that breaks the contract', async () => {
  const { url } = await serveApi(({ line }) =>
    line === 'GET /thing' ? [200, { id: 'one' }] : [404, {}],
  );
  const { steps, failure } = await runApi(
    { url, openapi: 'openapi.json' },
    ['tool: { name: specmatic }'],
    { files: { 'openapi.json': openapi } },
  );
  expect(failure).toMatch(/1 of 1 cases failed[^]*GET \/thing[^]*RESPONSE.BODY.id/);
  expect(steps[0].artifacts).toMatchObject([{ kind: 'tool', name: '00-t/specmatic.log' }]);
});

test('Specmatic serves a mock that keeps the contract', { timeout: 180_000 }, async () => {
  const { steps, failure } = await runApi(
    { url: 'http://127.0.0.1:1', openapi: 'openapi.json' },
    [
      'tool: { name: specmatic, with: { mode: mock } }',
      'tool: { name: specmatic, with: { url: "${vars.mockUrl}" } }',
    ],
    { files: { 'openapi.json': openapi } },
  );
  expect([steps.map(rowsOf), failure]).toEqual([[[true], [true]], null]);
});

test('Pact verifies each message, from a variable or a module', async () => {
  const { url } = await serveApi(() => [200, { id: 1 }]);
  const messages = ['saved', 'built'].map((description) => ({
    description,
    contents: { id: 1 },
    metadata: { contentType: 'application/json' },
  }));
  const pact = {
    consumer: { name: 'a' },
    provider: { name: 'b' },
    messages,
    metadata: { pactSpecification: { version: '3.0.0' } },
  };
  const { steps, failure } = await runApi(
    { url },
    [
      'http: { url: /, saveBody: thing }',
      'tool: { name: pact, with: { files: [p.json], messages: { saved: { var: thing }, built: { module: m.mjs, export: make } } } }',
    ],
    {
      files: { 'p.json': JSON.stringify(pact), 'm.mjs': 'export const make = () => ({ id: 2 });' },
    },
  );
  expect([rowsOf(steps[1]), failure]).toEqual([
    [true, false],
    expect.stringMatching(/built\n.*\$\.id.*2/),
  ]);
});

test('the built-in tools conform', { timeout: 300_000 }, async () => {
  const { code, stdout } = await runCli(['conformance'], { cwd: tempFolder({}) });
  expect([code, stdout.match(/^✓/gm).length], stdout).toEqual([0, 10]);
});
