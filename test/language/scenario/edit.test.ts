import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editScenario } from '../../../core/language/scenario/editing/edit.ts';
import { scenarioText } from '../../../core/language/scenario/editing/format.ts';
import { loadScenarios, loadStep } from '../../../core/language/scenario/load.ts';
import { scenarioData } from '../../../core/language/scenario/scenario.ts';
import { setValue } from '../../../core/language/scenario/editing/set-value.ts';
import { ASSERTIONS } from '../../../core/language/steps/assertion.ts';
import { STEPS } from '../../../core/language/steps/step.ts';
import { asLiteral } from '../../../core/language/steps/schema/tokens.ts';

const FLOW = `# head
- name: t  # name
  steps:
  # first
  - fill: {into: {id: zip}, text: 00005}   # trailing

  - tap:
      label: 'Save'  # inner
    timeout: 3
  # tail
  expect: [{exists: {id: a}}]
`;
const edited = (edit, text = FLOW) => editScenario(text, 0, edit);

test('an insert adds its own lines and touches no other', () => {
  const step = { assert: [{ url: { contains: '/a' } }] };
  expect(edited({ op: 'insert', index: 2, step })).toBe(
    FLOW.replace('  # tail', '  - assert:\n      - url: { contains: /a }\n  # tail'),
  );
});

test('a replacement changes only the value that differs', () => {
  const step = { fill: { into: { id: 'code' }, text: '00005' } };
  expect(edited({ op: 'replace', index: 0, step })).toBe(FLOW.replace('id: zip', 'id: code'));
});

test('a replacement of another shape keeps the comments inside the step', () => {
  const text = edited({ op: 'replace', index: 1, step: { press: 'Enter' } });
  expect(text).toContain('  # inner\n  - press: Enter\n  # tail');
});

test('a moved step takes its comments along', () => {
  expect(edited({ op: 'move', index: 0, to: 1 })).toContain(
    'timeout: 3\n  # first\n  - fill: {into: {id: zip}, text: 00005}   # trailing\n  # tail',
  );
});

test('keeps CRLF, and opens up a list that is on one line', () => {
  const text = '- name: t\r\n  steps: [{ press: A }] # note\r\n';
  expect(edited({ op: 'duplicate', index: 0 }, text)).toBe(
    '- name: t\r\n  steps: # note\r\n    - { press: A }\r\n    - { press: A }\r\n',
  );
});

test('refuses an edit that would change a step which shares its anchor', () => {
  const text = '- name: t\n  steps:\n    - tap: &a { id: a }\n    - hover: *a\n';
  expect(() => edited({ op: 'replace', index: 0, step: { tap: { id: 'b' } } }, text)).toThrow(
    'through an anchor',
  );
});

test('refuses to edit a file that does not load', () => {
  expect(() => edited({ op: 'remove', index: 0 }, '- name: t\n  steps:\n    - tpa: x')).toThrow(
    'Mend line 3',
  );
});

const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string(),
  fc.constantFrom(
    'null',
    '~',
    '',
    ' a',
    '- a',
    'a: b',
    'a #b',
    '007',
    '<<',
    'a\r\nb',
    '---',
    '? a',
  ),
);

test('any text is read back as it was written', async () => {
  const property = fc.property(anyText, (text) => {
    const steps = [
      asLiteral({ fill: { into: { label: text }, text } }),
      asLiteral({ press: `${text}.` }),
    ];
    const { scenarios } = loadScenarios(scenarioText(`${text}.`, steps), 'f');
    expect([scenarios[0].name, scenarios[0].steps.map(({ value }) => value)]).toEqual([
      `${text}.`,
      steps,
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('comments outside a deleted step survive any series of edits', async () => {
  const step = fc.oneof(
    anyText.map((label) => asLiteral({ tap: { label } })),
    fc.constant({ assert: [{ exists: { id: 'a' } }] }),
  );
  const edit = fc.record({
    op: fc.constantFrom('insert', 'replace', 'duplicate', 'move'),
    index: fc.nat(1),
    to: fc.nat(1),
    step,
  });
  const property = fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
    const text = edits.reduce((earlier, next) => edited(next, earlier), FLOW);
    for (const comment of FLOW.match(/# \w+/g)) expect(text).toContain(comment);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

const FULL = `components: { a: { steps: [press: A] } } # components
scenarios:
  - name: t
    data: [{ zip: 00005 }] # data
    preconditions: { clock: 2031/4/9, session: { component: a } }
    quarantine: { reason: slow, until: 2031-04-09 }
    mocks: [{ match: { path: /a }, respond: { body: '{"a": 1}' } }]
    before: [press: B] # before
    steps:
      - use: { component: a }
      - if: # if
          condition: { exists: { id: a } }
          then:
            - tap: { id: a }
    after: [{ on: error, steps: [press: C] }] # after
    interrupts: [condition: { exists: { id: b } }]
`;

test('any step, with any option, survives edits, and so does every key around the steps', async () => {
  const examples = [
    ...Object.entries(STEPS).map(([name, { example }]) => `${name}: ${example}`),
    ...Object.entries(ASSERTIONS).map(([name, { example }]) => `assert: [${name}: ${example}]`),
  ].map((yaml) => loadStep(yaml).step);
  const options = anyText.map((text) =>
    asLiteral({
      dialog: { accept: true, text },
      extract: { [`v${text}`]: { sel: { label: text } } },
    }),
  );
  const step = fc.oneof(
    fc.constantFrom(...examples),
    options.map((more) => ({ press: 'A', capture: ['video'], ...more })),
  );
  const edit = fc.record({ op: fc.constantFrom('insert', 'replace'), index: fc.nat(1), step });
  const dataOf = (text) => scenarioData(loadScenarios(text, 'f').scenarios[0]);
  const property = fc.property(fc.array(edit, { maxLength: 4 }), fc.boolean(), (edits, isCrlf) => {
    let text = isCrlf ? FULL.replaceAll('\n', '\r\n') : FULL;
    const wanted = dataOf(text);
    for (const one of edits) {
      text = edited(one, text);
      wanted.steps.splice(one.index, one.op === 'replace' ? 1 : 0, one.step);
    }
    expect(dataOf(text)).toEqual(wanted);
    for (const comment of FULL.match(/# \w+/g)) expect(text).toContain(comment);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test.each([
  ['a:\n  b: 1 # note\nz: 0\n', ['a', 'c', 'd'], 'x', 'a:\n  b: 1 # note\n  c:\n    d: x\nz: 0\n'],
  ['a: { b: 1 }', ['a', 'c'], ['X'], 'a: { b: 1, c: [X] }\n'],
  ['a:\n  - X # note\n', ['a'], ['X', 'Y'], 'a:\n  - X # note\n  - Y\n'],
  ['a:\n- X\nb: 1\n', ['a'], ['X', 'Y', 'Z'], 'a:\n- X\n- Y\n- Z\nb: 1\n'],
  ['a:\nz: 0\n', ['a', 'b'], 1, 'a: { b: 1 }\nz: 0\n'],
  ['a:\n  b: 1\n  c: 2\n', ['a', 'b'], undefined, 'a:\n  c: 2\n'],
  ['# only a comment\n', ['a'], 1, '# only a comment\na: 1\n'],
])('sets a value in %j', (before, keys, value, after) => {
  expect(setValue(before, keys, value)).toBe(after);
});
