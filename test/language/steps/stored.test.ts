import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { json } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

/** Judges each assertion by itself, once, on one load of the app. */
async function judge(entries, files, backend, { config = '', first = [] } = {}) {
  const cleanup = entries.map(
    (one) => `- { on: always, steps: [{ timeout: 0, assert: [${one}] }] }`,
  );
  const project = {
    'reins.config.yaml': configOf(config, backend.appUrl),
    'scenarios/a.yaml': scenarioOf(first, `cleanup:\n${cleanup.join('\n')}`),
    ...files,
  };
  const run = await runFiles(project, { backend });
  const steps = run.manifest.scenarios[0].steps.slice(first.length);
  return { ...run, steps, reasons: steps.map(({ reason }) => reason) };
}
const expected = (cases) =>
  Object.values(cases).map((reason) => reason && expect.stringMatching(reason));

const card = (colour, clock) => `<body style="margin: 0">
  <div data-testid=card style="margin: 50px; width: 100px; height: 100px; background: ${colour}">
  <div data-testid=clock class=a style="width: 10px; height: 50px; background: ${clock}"></div><i data-testid=note class=a>&nbsp;</i></div>`;

test('a picture that a run kept serves as the baseline, and each option narrows the comparison', async () => {
  const CARD = 'baseline: card.png, element: { id: card }';
  const config = 'baselines: shots\nrunsOn: { browser: { viewport: 320x240 } }';
  const entries = ['visual: { baseline: page.png }', `visual: { ${CARD} }`];
  const first = await judge(entries, {}, web.serve(card('#808080', '#000')), { config });
  const [page, crop] = first.steps.map(({ assertion_results: [{ visual }] }) =>
    first.files.get(visual.actual),
  );
  expect(PNG.sync.read(Buffer.from(crop))).toMatchObject({ width: 100, height: 100 });

  const cases = {
    [CARD]: 'but 100% do',
    [`${CARD}, compare: pixelmatch`]: 'but 5% do',
    [`${CARD}, compare: pixelmatch, threshold: 5`]: null,
    [`${CARD}, compare: pixelmatch, colorTolerance: 0, antialiasing: no, threshold: 5`]: '100% do',
    [`${CARD}, compare: pixelmatch, exclude: [selector: { id: clock }, selector: { id: none }]`]:
      null,
    'baseline: page.png, exclude: [{ x: 50, y: 50, w: 100, h: 100 }]': null,
    'baseline: page.png, exclude: [{ x: 50, y: 50, w: 100, h: 99 }]': 'but 0.13% do',
    'baseline: page.png, exclude: [selector: { css: .a }]': '2 elements match',
    'baseline: page.png, colorTolerance: 1': 'no effect on an exact comparison',
    'baseline: pointer.png': 'is not a PNG picture',
    'baseline: ../page.png': 'lies outside the baselines directory',
  };
  const files = {
    'shots/page.png': page,
    'shots/card.png': crop,
    'shots/pointer.png': 'version 1',
  };
  const second = await judge(
    Object.keys(cases).map((args) => `visual: { ${args} }`),
    files,
    web.serve(card('#818181', '#fff')),
    { config },
  );
  expect(second.reasons).toEqual(expected(cases));
  expect(second.steps[0].assertion_results[0].visual).toMatchObject({
    baseline: '00-test/baseline-card.png',
    diff: '00-test/diff-card.png',
    baseline_directory: 'shots',
  });
});

test('a golden that a run kept holds, however it was saved, and a broken one says how', async () => {
  const app = new FakeBackend(() => [
    { role: 'checkbox', id: '贈り物', label: 'ギフト', checked: true },
    { role: 'textbox', id: 'key', label: 'Key', value: 'hunter22', secure: true },
  ]);
  const first = await judge(['golden: { path: a.json }'], {}, app);
  const kept = first.files.get(first.steps[0].assertion_results[0].golden.actual);
  expect(kept).not.toContain('hunter22');

  const changed = (change) => {
    const golden = JSON.parse(kept);
    change(golden['贈り物']);
    return JSON.stringify(golden);
  };
  const cases = [
    [kept, null],
    [kept.normalize('NFD'), null],
    [`\ufeff${kept.replaceAll('\n', '\r\n')}`, null],
    [changed((entry) => entry.traits.reverse() && entry.frame.fill(0)), null],
    [changed((entry) => entry.traits.pop()), 'expected traits'],
    [changed((entry) => (entry.value = 'on')), 'expected value "on", but it is ""'],
    [changed((entry) => delete entry.label), '贈り物.label is missing'],
    [changed((entry) => (entry.identifier = 'b')), 'is not its identifier'],
    ['{}', 'it lists no element'],
    [kept.slice(0, 40), 'is not JSON'],
  ];
  const { reasons } = await judge(
    cases.map((_case, at) => `golden: { path: ${at}.json }`),
    Object.fromEntries(cases.map(([text], at) => [`goldens/${at}.json`, text])),
    app,
    { config: 'paths: { goldens: goldens }' },
  );
  expect(reasons).toEqual(expected(cases.map(([, reason]) => reason)));
});

test('a response is checked under the draft that its schema names', async () => {
  const draft = (name) => `http://json-schema.org/${name}/schema#`;
  const cases = [
    [{ $schema: draft('draft-04'), items: { maximum: 5, exclusiveMaximum: true } }, 'must be < 5'],
    [{ $schema: draft('draft-07'), items: [{ type: 'string' }] }, '/0 must be string'],
    [{ $schema: draft('draft/2019-09'), items: [{ type: 'number' }] }, null],
    [{ prefixItems: [{ $ref: '#/$defs/a' }], $defs: { a: { const: 4 } } }, 'must be equal'],
    [{ items: { format: 'email' } }, null],
    [{ $async: true, type: 'object' }, 'must be object'],
    [{ type: 'list' }, 'is not a usable JSON Schema'],
    [{ $ref: 'other.json' }, 'is not a usable JSON Schema'],
    [[{ type: 'object' }], 'is not a usable JSON Schema'],
  ];
  const { reasons } = await judge(
    cases.map((_case, at) => `responseSchema: { request: { path: /a }, schema: ${at}.json }`),
    Object.fromEntries(cases.map(([one], at) => [`s/${at}.json`, `\ufeff${JSON.stringify(one)}`])),
    web.serve({ '/': '<script>fetch("/a")</script>', '/a': json([5, 'a']) }),
    {
      config: 'schemas: s',
      first: ['- assert: [responseSchema: { request: { path: /a }, schema: 4.json }]'],
    },
  );
  expect(reasons).toEqual(expected(cases.map(([, reason]) => reason)));
});
