import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editScenario } from '../../../core/language/scenario/editing/edit.ts';
import { setScenarioValue } from '../../../core/language/scenario/editing/refactor.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';

const FLOW = `- name: t
  # the steps
  steps:
    # first
    - press: A # one
    - press: B
      # under
    - if: { condition: { exists: { id: a } }, then: [press: C] } # branch
`;
const edited = (text, ...edits) => edits.reduce((now, edit) => editScenario(now, 0, edit), text);
const step = { press: 'X' };

test('makes the lists that are missing, each in its place', () => {
  expect(
    edited(
      FLOW,
      { op: 'insert', list: ['cleanup', 0, 'steps'], index: 0, step },
      { op: 'insert', list: ['expect'], index: 0, step: { assert: [{ exists: { id: 'b' } }] } },
      { op: 'insert', list: ['setup'], index: 0, step },
      { op: 'append', list: ['data'], entry: { zip: '007' } },
    ),
  ).toBe(
    `${FLOW.replace('  # the', '  data:\n    - { zip: "007" }\n  setup:\n    - press: X\n  # the')}  expect:
    - exists: { id: b }
  cleanup:
    - on: always
      steps:
        - press: X
`,
  );
});

test('opens up a step on one line to edit the list inside it', () => {
  expect(edited(FLOW, { op: 'insert', list: ['steps', 2, 'if', 'then'], index: 1, step }))
    .toContain(`    - if: # branch
        condition: { exists: { id: a } }
        then:
          - press: C
          - press: X
`);
});

test('steps move to a hook with their comments, and back again', () => {
  const inCleanup = edited(FLOW, { op: 'moveTo', index: 0, last: 1, into: 'cleanup' });
  expect(inCleanup).toContain(
    '      steps:\n        # first\n        - press: A # one\n        - press: B\n          # under\n',
  );
  const list = ['cleanup', 0, 'steps'];
  const inSetup = edited(inCleanup, { op: 'moveTo', list, index: 0, last: 1, into: 'setup' });
  expect(edited(inSetup, { op: 'moveTo', list: ['setup'], index: 0, last: 1, into: 'steps' })).toBe(
    FLOW,
  );
});

test('edits a component, in its own file or beside the scenario', () => {
  expect(edited('steps:\n  - press: A\n', { op: 'remove', index: 0 })).toBe('steps: []\n');
  const file =
    'components:\n  a:\n    steps:\n      - press: A\nscenarios:\n  - { name: t, steps: [] }\n';
  expect(edited(file, { op: 'replace', list: ['components', 'a', 'steps'], index: 0, step })).toBe(
    file.replace('press: A', 'press: X'),
  );
});

test('a step that was typed keeps its spelling and its comments', () => {
  const typed = "# why\npress: 'X' # how";
  expect(edited(FLOW, { op: 'replace', index: 0, step, typed })).toBe(
    FLOW.replace('# first\n    - press: A # one', "# why\n    - press: 'X' # how"),
  );
});

test('a key that comes or goes leaves the comments of the others on their lines', () => {
  const text =
    '- name: t\n  steps:\n    - fill: # a\n        into: { id: a } # b\n        text: x # c\n      force: yes\n';
  const wanted = { fill: { into: { id: 'a' }, text: 'x' }, timeout: 9 };
  expect(edited(text, { op: 'replace', index: 0, step: wanted })).toBe(
    text.replace('force: yes', 'timeout: 9'),
  );
});

test.each([
  [
    '    # first\n    - match: {path: /a}  # why\n      respond: { status: "201", body: "[]" }\n',
    '    - MOCK\n',
  ],
  ['    [{ respond: { status: 201 }, match: { path: /a } }]\n', undefined],
])('a second mock adds only its own text to %j', (first, added) => {
  const text = `- name: t\n  mocks:\n${first}  steps: []\n`;
  const { mocks } = loadScenarios(text, 'f').scenarios[0];
  const mock = '{ match: { path: /b }, respond: { status: 500 } }';
  expect(
    setScenarioValue(
      text,
      0,
      ['mocks'],
      [...mocks, { match: { path: '/b' }, respond: { status: 500 } }],
    ),
  ).toBe(
    text.replace(
      first,
      added ? first + added.replace('MOCK', mock) : first.replace('}]', `}, ${mock}]`),
    ),
  );
});

const HOOKED = `scenarios:
- name: t
  before: [ # opening
    press: A, # after
    { press: B } ]
  steps:
  # first
  - press: C # own
  - group: { name: g, steps: [press: D, press: E] }
  after: [{ on: error, steps: [press: F] }] # hook
`;

test('any series of edits of any lists succeeds, and loses no comment', () => {
  const edit = fc.record({
    op: fc.constantFrom('insert', 'replace', 'duplicate', 'move', 'moveTo'),
    into: fc.constantFrom('setup', 'steps', 'cleanup'),
    picks: fc.tuple(fc.nat(), fc.nat(), fc.nat()),
  });
  const property = fc.property(fc.array(edit, { maxLength: 6 }), (edits) => {
    let text = HOOKED;
    for (const { op, into, picks } of edits) {
      const { setup, steps, cleanup } = loadScenarios(text, 'f').scenarios[0];
      const lists = [
        setup,
        steps,
        ...cleanup.map((one) => one.steps),
        ...steps.flatMap(({ nested }) => (nested ? [nested.steps] : [])),
      ].filter(({ length }) => length > 0);
      const items = lists[picks[0] % lists.length];
      const list = items[0].path.slice(2, -1);
      const [index, to] = [picks[1] % items.length, picks[2] % items.length];
      const isRefused = list[0] === into || (list.includes('group') && items.length === 1);
      if (op !== 'moveTo' || !isRefused)
        text = edited(text, { op, list, index, last: index, to, into, step });
    }
    for (const comment of HOOKED.match(/# \w+/g)) expect(text).toContain(comment);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['a: x\n      b: y', 'a: ""\n      b: "007"'],
  ['{ a: x, b: y }', '{ a: "", b: "007" }'],
])('a new row follows the style of %j', (first, added) => {
  const flow = (...rows) =>
    `- name: t\n  data:\n${rows.map((row) => `    - ${row}\n`).join('')}  steps: []\n`;
  const entry = { a: '', b: '007' };
  expect(editScenario(flow(first), 0, { op: 'append', list: ['data'], entry })).toBe(
    flow(first, added),
  );
});
