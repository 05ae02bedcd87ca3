import { expect, test } from 'vitest';
import { operationsIn } from '../../../core/features/api/studio/tested.ts';
import { configOf, loadFiles } from '../../fixtures/project.ts';

const OPERATIONS = ['GET /teas', 'POST /teas', 'GET /teas/{id}'].map((id) => {
  const [method, path] = id.split(' ');
  return { id, method, path };
});
const POSTED = 'request: { method: POST, path: /teas }';

test.each([
  [`expect: [${POSTED}]`, ['POST /teas']],
  ['expect: [request: { path: "/teas/${vars.id}" }]', ['GET /teas/{id}']],
  ['setup: [http: { url: /teas }], mocks: [match: { path: /teas }]', ['GET /teas']],
  [`expect: [${POSTED}], mocks: [match: { method: GET, path: /teas }]`, ['POST /teas']],
  [`expect: [${POSTED}], mocks: [match: { pathMatches: ^/te, body: { a: 1 } }]`, []],
  [`expect: [${POSTED}], setup: [setMocks: [match: { path: /teas }]]`, []],
  [`expect: [${POSTED}], skip: Later`, []],
  [`expect: [${POSTED}], tags: [slow]`, []],
  ['expect: [request: { method: POST, path: /teas, count: 0 }]', []],
  ['expect: [request: { path: /teas }]', []],
  ['setup: [http: { url: "http://other.test/teas" }]', []],
  [`setup: [if: { condition: { ${POSTED} }, then: [http: { url: /teas }] }]`, []],
  ['cleanup: [{ on: failure, steps: [http: { url: /teas }] }]', []],
])('with %s, a scenario tests %j', async (keys, wanted) => {
  const { scenarios, target } = await loadFiles({
    'reins.config.yaml': configOf('run: { exclude: [slow] }', 'http://app.test/'),
    'scenarios/a.yaml': `- { name: A, steps: [reload: {}], ${keys} }`,
  });
  expect([...operationsIn(scenarios[0], OPERATIONS, target)].map(({ id }) => id)).toEqual(wanted);
});
