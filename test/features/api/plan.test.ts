import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discoverGraph } from '../../../core/features/api/discover/discover.ts';
import { parseIntent } from '../../../core/features/api/plan/intent.ts';
import { planOf } from '../../../core/features/api/plan/plan.ts';
import { loadProject } from '../../../core/project/project.ts';
import { scanSource } from '../../../core/features/api/contract/source-routes.ts';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { answering, apiConfig, contractOf, objectOf, taking } from './fixtures.ts';

const [number, words] = [{ type: 'integer' }, { type: 'string' }];
const made = answering(objectOf({ id: number }), 201);
const gone = { 204: { description: '' } };
const maker = (operationId, properties) => ({
  post: { operationId, requestBody: taking(objectOf(properties)), responses: made },
});
const PATHS = {
  '/racks': {
    ...maker('addRack', { name: words, label: { ...words, example: '${secrets.KEY}' } }),
    get: {
      operationId: 'listRacks',
      parameters: [{ name: 'cursor', in: 'query' }],
      responses: answering({ type: 'array', items: objectOf({ id: number, name: words }) }),
    },
  },
  '/racks/{id}': { delete: { operationId: 'dropRack', responses: gone } },
  '/racks/{rackId}/trays': maker('addTray', {}),
  '/racks/{rackId}/trays/{id}': { delete: { operationId: 'dropTray', responses: gone } },
  '/pots': { get: { operationId: 'listPots', responses: answering({}) }, ...maker('addPot', {}) },
  '/v2/pots': { get: { operationId: 'listPots2', responses: answering({}) } },
  '/photos': {
    post: {
      requestBody: {
        required: true,
        content: { 'application/xml': { schema: { type: 'object' } } },
      },
      responses: made,
    },
  },
  '/seeds/{id}': { get: { responses: answering({}) } },
  '/hens': maker('addHen', { eggId: number }),
  '/eggs': maker('addEgg', { henId: number }),
  '/hens/{id}': { delete: { responses: gone } },
  '/eggs/{id}': { delete: { responses: gone } },
  '/twins/{a}': { get: { operationId: 'one', responses: answering({}) } },
  '/twins/{b}': { get: { operationId: 'other', responses: answering({}) } },
};
const project = (api = {}, files = {}) =>
  tempFolder({
    'reins.config.yaml': apiConfig({
      url: 'http://127.0.0.1:1',
      openapi: 'openapi.json',
      source: 'src',
      ...api,
    }),
    'openapi.json': contractOf(PATHS),
    'src/app.js': "app.post('/hoses', (q, s) => {});",
    ...files,
  });

async function planned(wish, { api, files, chosen = [], sources = () => ({}), platform } = {}) {
  const root = project(api, files);
  const [target] = (await loadProject(join(root, 'reins.config.yaml'))).targets;
  const intent = parseIntent(`- { name: t, steps: [{ ${wish} }] }`, 'intent');
  const { scenarios, yaml } = await planOf(
    intent,
    await discoverGraph(target, sources(root)),
    { ...target, platform: platform ?? 'api' },
    chosen,
  );
  return { ...scenarios[0], yaml };
}

test('adds what a step needs, undoes it all, and keeps an example as text', async () => {
  const { yaml, steps } = await planned('verb: Add, resource: Trays');
  expect(steps).toMatchObject([
    { generate: { into: { var: 'name' } } },
    {
      http: {
        op: 'addRack',
        json: { name: '${vars.name}', label: '$${secrets.KEY}' },
        undo: { op: 'dropRack', params: { id: '${vars.rack}' } },
      },
    },
    {
      http: {
        op: 'addTray',
        status: 201,
        undo: { op: 'dropTray', params: { rackId: '${vars.rack}', id: '${vars.tray}' } },
      },
      from: 'contract:addTray',
    },
  ]);
  expect((await planned('verb: create, resource: tray')).yaml).toBe(yaml);
});

test.each([
  ['verb: water, resource: rack', 'needs-evidence', 'The verbs of rack are: create, list, delete'],
  [
    'verb: add, resource: rack }, { verb: list, resource: rack, expect: missing',
    'needs-evidence',
    'answers in pages',
  ],
  ['verb: list, resource: rak', 'needs-evidence', 'Did you mean "rack"'],
  ['verb: read, resource: seed', 'needs-evidence', 'an existing seed'],
  ['verb: create, resource: pot', 'needs-evidence', 'nothing is known to undo it'],
  [
    'verb: delete, resource: rack, values: { id: 1 }',
    'needs-evidence',
    'nothing is known to undo it',
  ],
  ['verb: create, resource: hose', 'needs-evidence', 'only the source speaks of it'],
  ['verb: create, resource: rack, expect: denied', 'needs-evidence', 'No status of addRack'],
  ['verb: create, resource: rack, values: { nmae: x }', 'needs-evidence', 'Did you mean "name"'],
  ['verb: create, resource: rack, actor: ghost', 'needs-evidence', 'Unknown actor'],
  ['verb: read, resource: twin', 'needs-evidence', 'is blocked'],
  ['verb: list, resource: pots', 'ambiguous', 'listPots, listPots2'],
  ['verb: create, resource: photo', 'unsupported', 'takes application/xml'],
  ['verb: create, resource: hen', 'unsupported', 'each need what the next one makes'],
])('guesses nothing for { %s }', async (wish, outcome, reason) =>
  expect(await planned(wish)).toMatchObject({
    outcome,
    reason: expect.stringContaining(reason),
    yaml: undefined,
  }),
);

test.each([
  [
    'verb: add, resource: rack, values: { name: A } }, { verb: list, resource: rack, fields: [name]',
    {},
    'at: "$[?@.id == ${vars.rack}].name", equals: A',
  ],
  ['verb: list, resource: pots', { chosen: ['listPots2'] }, 'op: listPots2'],
  ['verb: create, resource: pot', { api: { disposable: true } }, 'op: addPot'],
  [
    'verb: read, resource: twin, values: { a: 1 }',
    { api: { operations: { one: {} } } },
    'status: 200',
  ],
  [
    'verb: coil, resource: hose',
    {
      api: {
        disposable: true,
        operations: { coil: { method: 'post', path: '/hoses', verb: 'coil', statuses: [202] } },
      },
    },
    'method: POST, url: /hoses, status: 202',
  ],
  [
    'verb: read, resource: bulb, values: { id: a/b }',
    {
      files: {
        'a.har': JSON.stringify({
          log: {
            entries: [
              {
                request: { method: 'GET', url: 'https://x.test/bulbs/12' },
                response: {
                  status: 200,
                  headers: [{ name: 'Content-Type', value: 'application/json' }],
                },
              },
            ],
          },
        }),
      },
      sources: (root) => ({ har: [join(root, 'a.har')] }),
    },
    'url: /bulbs/a%2Fb',
  ],
  [
    'verb: empty, resource: cart',
    {
      platform: 'web',
      sources: () => ({
        crawl: {
          origin: 'map',
          screens: [
            {
              steps: [{ tap: { id: 'nav.cart' } }],
              untried: [{ steps: [{ tap: { id: 'cart.empty' } }] }],
            },
          ],
        },
      }),
    },
    'tap: { id: nav.cart }\n      from: observed:cart.empty\n    - tap: { id: cart.empty }',
  ],
])('compiles { %s } once the evidence is there', async (wish, options, text) =>
  expect((await planned(wish, options)).yaml).toContain(text),
);

test('writes what compiles, lists the rest, and names the fault of a bad file', async () => {
  const cwd = project(
    {},
    {
      'old.yaml': 'swagger: "1.2"',
      'cut.json': '{"openapi": "3',
      'i.yaml': '- { name: a, steps: [{ verb: read, route: /a }] }',
    },
  );
  expectRefusal(
    await runCli(['plan', '--all', '--out', 'a.yaml'], { cwd }),
    1,
    'needs-evidence  addPot succeeds',
    'Wrote 10 scenarios to a.yaml',
    'did not compile.',
  );
  const written = readFileSync(join(cwd, 'a.yaml'), 'utf8');
  expect(written).toContain('name: addRack succeeds');
  expect(written).not.toContain('addPot');
  expect(await runCli(['plan', '--all'], { cwd })).toMatchObject({ code: 1, stdout: written });
  expectRefusal(
    await runCli(['plan', '--intent', 'i.yaml'], { cwd }),
    2,
    'i.yaml:1:',
    'Unknown key "route"',
  );
  expectRefusal(
    await runCli(['discover', '--openapi', 'old.yaml'], { cwd }),
    2,
    'old.yaml is no OpenAPI document of a known version',
  );
  expectRefusal(
    await runCli(['discover', '--openapi', 'cut.json'], { cwd }),
    2,
    'cut.json does not load',
  );
  expectRefusal(
    await runCli(['discover', '--har', 'cut.json'], { cwd }),
    2,
    'cut.json is no HAR file',
  );
});

test('finds the API of a HAR file among pages and other hosts, and says when it has none', async () => {
  const entry = (url, mimeType) => ({
    request: { method: 'GET', url },
    response: { status: 200, content: { mimeType } },
  });
  const har = (...entries) => JSON.stringify({ log: { entries } });
  const page = entry('https://shop.test/', 'text/html');
  const cwd = tempFolder({
    'page.har': har(page),
    'visit.har': har(
      page,
      ...['https://stats.test/flags', 'https://api.test/teas', 'https://api.test/pots'].map((url) =>
        entry(url, 'application/json'),
      ),
    ),
  });
  const { stdout } = await runCli(['discover', '--har', 'visit.har', '--json'], { cwd });
  expect(
    JSON.parse(stdout)
      .operations.map(({ path }) => path)
      .sort(),
  ).toEqual(['/pots', '/teas']);
  expectRefusal(
    await runCli(['discover', '--har', 'page.har'], { cwd }),
    2,
    'There is no API call in page.har',
  );
});

test('reads routes out of source without running it', async () => {
  const root = tempFolder({
    'app.js': `const app = express(); const users = require('./users'); import { trays } from './trays/index.js';
      app.use('/api', auth, trays); app.use('/users', users); app.get('port'); app.get(base + '/x', show);
      axios.get('/remote', () => {}); cache.get('/key'); throw new Error('ran');`,
    'users.js':
      "const r = express.Router();\nr.route('/:id(\\\\d+)')\n.get(show)\n.put(change);\nmodule.exports = r;",
    'trays/index.ts':
      "export const trays: Router = Router(); const cells = Router();\ntrays.use('/trays/:id', cells);\ncells.post([`/cells`], add);",
    'pots.controller.ts':
      "@Controller('pots') export class Pots {\n@Get(':id') one(@Param('id') id: string) {}\n@Post() add() {} }",
    'pages.tsx':
      "const a = <Route path='/cart' />; const b = [{ path: '/pot/:id', component: Pot }];",
    'broken.js': 'app.get(',
    'app.test.js': "app.get('/test', () => {})",
  });
  const { routes, pages, unresolved } = await scanSource([root], root);
  expect(
    routes.map(({ method, path, file, line }) => `${method} ${path} ${file}:${line}`).sort(),
  ).toEqual([
    'GET /pots/{id} pots.controller.ts:2',
    'GET /users/{id} users.js:3',
    'POST /api/trays/{id}/cells trays/index.ts:3',
    'POST /pots pots.controller.ts:3',
    'PUT /users/{id} users.js:4',
  ]);
  expect([pages.map(({ path }) => path), unresolved.map(({ file }) => file)]).toEqual([
    ['/cart', '/pot/{id}'],
    ['app.js', 'broken.js'],
  ]);
});
