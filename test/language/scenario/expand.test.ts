import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../../../core/project/suite.ts';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { readTable } from '../../../core/language/scenario/csv.ts';
import { configOf, loadFiles, runFiles } from '../../fixtures/project.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const withComponents = (components, ...scenarios) =>
  `components: ${JSON.stringify(components)}\nscenarios:\n${scenarios.join('')}`;
const use = (component, given) => ({ use: { component, with: given } });
const using = (...call) => scenarioOf(`- ${JSON.stringify(use(...call))}`);

test('runs the prelude, components and groups for each row, in files named in any script', async () => {
  const steps = [
    '- group: { name: 準備, steps: [use: { component: local, with: { a: "${row.茶}" } }] }',
    '- if: { condition: { exists: { id: a, negate: true } }, then: [use: { component: components/お茶.yml, with: { b: 00005 } }] }',
  ];
  const local = { params: ['a'], steps: [use('components/お茶.yml', { b: '${params.a}!' })] };
  const backend = new FakeBackend(() => []);
  const { manifest } = await runFiles(
    {
      'reins.config.yaml': configOf('setup: open.yaml'),
      'scenarios/open.yaml': scenarioOf('- press: open-${row.n}'),
      'scenarios/注文.yml': withComponents(
        { local },
        scenarioOf(steps, 'dataFile: 表.csv', '注文'),
      ),
      'scenarios/components/お茶.yml': '\ufeffparams: [b]\r\nsteps:\r\n  - press: ${params.b}\r\n',
      'scenarios/表.csv': '茶,n\n緑,007\n"a, ""b""",2\n',
    },
    { backend },
  );
  expect(backend.actions.map((one) => one.slice('press '.length))).toEqual([
    ...['open-007', '緑!', '00005'],
    ...['open-2', 'a, "b"!', '00005'],
  ]);
  expect(manifest.scenarios[0]).toMatchObject({
    scenario: '注文 [row 1: 茶=緑, n=007]',
    sid: '00-注文-row-1-茶-緑-n-007',
  });
  expect(manifest.scenarios[0].steps[1]).toMatchObject({
    file: 'scenarios/components/お茶.yml',
    line: 3,
    groups: ['準備', 'local', 'components/お茶.yml'],
  });
});

test('a row fills the whole scenario, numbers too', async () => {
  const keys = `data: [{ n: 2, who: ada }]
lock: \${row.who}
tags: ["\${row.who}"]
mocks: [{ match: { path: "/\${row.who}" } }]
cleanup: [{ on: always, steps: [press: "\${row.who}"] }]
expect: [count: { sel: { id: a }, equals: "\${row.n}" }]`;
  const { scenarios } = await loadFiles({
    'scenarios/a.yaml': scenarioOf('- press: $${row.n}', keys),
  });
  expect(scenarios).toMatchObject([
    {
      lock: 'ada',
      tags: ['ada'],
      mocks: [{ match: { path: '/ada' } }],
      steps: [{ value: { press: '$${row.n}' } }],
      cleanup: [{ steps: [{ value: { press: 'ada' } }] }],
      expect: [{ value: { count: { equals: 2 } } }],
    },
  ]);
});

const ladder = (depth, width, last) =>
  Object.fromEntries(
    Array.from({ length: depth + 1 }, (_, at) => [
      `c${at}`,
      { steps: at === depth ? last : Array(width).fill(use(`c${at + 1}`)) },
    ]),
  );
const ONE = { one: { params: ['a'], steps: [] } };
const rows = (count) => `n\n${'1\n'.repeat(count)}`;

test.each([
  ['a missing param', withComponents(ONE, using('one')), 'one needs `with` to give: a.'],
  ['a stray param', withComponents(ONE, using('one', { a: 1, b: 2 })), 'Unknown param "b"'],
  ['a misspelt component', withComponents(ONE, using('oen')), 'Did you mean "one"?'],
  ['a param outside one', scenarioOf('- press: ${params.a}'), 'Nothing binds ${params.a}'],
  ['a circle', withComponents({ a: { steps: [use('a')] } }, using('a')), 'in a circle: a → a'],
  ['26 levels', withComponents(ladder(25, 1, []), using('c0')), 'limited to 25 levels'],
  [
    'a million steps',
    withComponents(ladder(6, 10, [{ press: 'A' }]), using('c0')),
    'limited to 10,000 steps',
  ],
  ['a billion empty uses', withComponents(ladder(9, 10, []), using('c0')), 'limited to 10,000'],
  ['a missing file', using('none.yaml'), /a.yaml:3:5: Cannot read .*none.yaml/],
  ['a file outside', using('../../x.yaml'), 'lies outside the project'],
  ['a scenario as a component', using('a.yaml'), 'a.yaml is not a component'],
  ['a row token with no rows', scenarioOf('- press: ${row.a}'), 'has no `data` or `dataFile`'],
  ['a missing cell', scenarioOf('- press: ${row.a}', 'data: [b: 1]'), 'A row has only: b'],
  [
    'a cell of the wrong kind',
    scenarioOf('- { press: A, timeout: "${row.t}" }', 'data: [t: soon]'),
    '"timeout" must be a number',
  ],
  ['two sources of rows', scenarioOf([], 'data: []\ndataFile: a.csv'), 'never both'],
  ['10,001 rows', scenarioOf([], 'dataFile: long.csv'), 'over the limit of 10,000 rows'],
  ['a date with the day first', scenarioOf([], 'preconditions: { clock: 9/4/2031 }'), 'year first'],
  ['a reserved key', scenarioOf([], 'primaryTarget: a'), 'The key "primaryTarget" is reserved'],
])('refuses %s', async (_what, yaml, message) => {
  await expect(
    loadFiles({ 'scenarios/a.yaml': yaml, 'scenarios/long.csv': rows(10_001) }),
  ).rejects.toThrow(message);
});

test('refuses a run of over 100,000 scenarios', async () => {
  const yaml = scenarioOf([], 'dataFile: long.csv').repeat(11);
  await expect(
    loadFiles({ 'scenarios/a.yaml': yaml, 'scenarios/long.csv': rows(10_000) }),
  ).rejects.toThrow('A run is limited to 100,000 scenarios.');
});

test('refuses a link that leads out of the project', async () => {
  const { root, target } = await loadFiles({
    'scenarios/none.txt': '',
    'a.yaml': using('link.yaml'),
  });
  symlinkSync(join(tempFolder({ 'c.yaml': 'steps: []' }), 'c.yaml'), join(root, 'link.yaml'));
  const { problems } = await loadSuite([join(root, 'a.yaml')], target);
  expect(problems[0].message).toContain('lies outside the project');
});

const table = (text) => readTable(text, 'a.csv', ['zip', 'firstName']);

test.each([
  ['commas', 'zip,firstName\n00005,緑 Ada\n7,\n'],
  ['CRLF and no last line end', 'zip,firstName\r\n00005,緑 Ada\r\n7,'],
  ['semicolons', 'zip;firstName\n00005;緑 Ada\n7;\n'],
  ['tabs', 'zip\tfirstName\n00005\t緑 Ada\n7\t\n'],
  ["Excel's hint", 'sep=;\nzip;firstName\n00005;緑 Ada\n7;\n'],
  ['blank rows', '\nzip,firstName\n,\n00005,緑 Ada\n\n  \n7,\n,\n'],
  ['spaces around headers', ' zip , firstName \n00005,緑 Ada\n7,\n'],
  ['spaces after commas', 'zip, firstName\n00005, "緑 Ada"\n7, \n'],
  ['headers spelled otherwise', 'ZIP,First name\n00005,緑 Ada\n7,\n'],
  ['a title', 'Customers, 2031\n\nzip,firstName\n00005,緑 Ada\n7,\n'],
  ['empty columns', ',zip,firstName,,\n,00005,緑 Ada,,\n,7,,,\n'],
  ['quotes throughout', '"zip","firstName"\n"00005","緑 Ada"\n"7",""\n'],
])('reads a table with %s', (_what, text) => {
  expect(table(text)).toEqual([
    { zip: '00005', firstName: '緑 Ada' },
    { zip: '7', firstName: '' },
  ]);
});

test.each([
  ['', 'a.csv is empty'],
  ['zip,name\n1,a', 'a.csv has no column firstName. Its first line has: zip, name.'],
  ['zip,firstName\n1,a\n2,b,c', 'line 3 has 3 cells, but the header has 2; put quotes'],
  ['zip,firstName\n1', 'line 2 has 1 cells'],
  ['zip,firstName,Zip\n1,a,2', 'has the column zip twice'],
  ['zip,firstName\n1,"a\n2,b', 'Quote Not Closed'],
])('names what is wrong with the table %j', (text, message) => {
  expect(() => table(text)).toThrow(message);
});
