import { expect, test } from 'vitest';
import { extractComponent } from '../../../core/language/scenario/editing/extract.ts';
import { mentionsOf } from '../../../core/language/scenario/editing/mentions.ts';
import * as refactor from '../../../core/language/scenario/editing/refactor.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';

const mentions = (text, index) =>
  mentionsOf(loadScenarios(text, 'f'), 0, { list: ['steps'], index });
const likely = (text, index) => ({
  list: ['steps'],
  index,
  also: mentions(text, index).flatMap(({ path, isLikely }) => (isLikely ? [path] : [])),
});
const toDataColumn = (text, position, index, name) =>
  refactor.toDataColumn(text, position, likely(text, index), name).text;
const makeUnique = (text, position, index) =>
  refactor.makeUnique(text, position, likely(text, index));

const FLOW = `# Orders
- name: Order
  steps:
    - fill: { into: { id: Sencha }, text: Sencha } # the tea
    # Then send it
    - tap: { label: Add Sencha }
    - fill: { into: { label: Note }, text: "\${vars.Sencha} ok" }
  expect:
    - text: { sel: { id: cart }, contains: Sencha }
`;
const NAME = 'components/add.yaml';

test('a data column takes the text from its step and from all that looks for it, and from no id or token', () => {
  expect(toDataColumn(FLOW, 0, 0, 'tea')).toBe(`# Orders
- name: Order
  data:
    - tea: Sencha
  steps:
    - fill: { into: { id: Sencha }, text: "\${row.tea}" } # the tea
    # Then send it
    - tap: { label: "Add \${row.tea}" }
    - fill: { into: { label: Note }, text: "\${vars.Sencha} ok" }
  expect:
    - text: { sel: { id: cart }, contains: "\${row.tea}" }
`);
});

test.each([
  ['Senc', 'Sencha or Senc.', 'Sencha or ${row.v}.'],
  ['team 1', 'steam 1, team 1', 'steam 1, ${row.v}'],
  ['緑茶の葉', '上等緑茶の葉です', '上等${row.v}です'],
])('the column %s is not cut out of a longer word', (typed, shown, followed) => {
  const flow = `- name: t\n  steps:\n    - fill: { into: { id: a }, text: ${typed} }\n    - tap: { label: "${shown}" }\n`;
  expect(toDataColumn(flow, 0, 0, 'v')).toContain(`label: "${followed}"`);
});

test('a second column goes into every row, as it was typed', () => {
  const flow =
    '- name: t\n  data:\n    - { a: x }\n    - a: y\n  steps:\n    - fill: { into: { id: zip }, text: 00005 }\n';
  expect(toDataColumn(flow, 0, 0, 'zip')).toContain(
    '    - { a: x, zip: "00005" }\n    - a: y\n      zip: "00005"\n',
  );
  expect(() => toDataColumn(flow, 0, 0, 'a')).toThrow('have a column a already');
  expect(() => toDataColumn(flow, 0, 0, 'a}b')).toThrow('one word');
  expect(() => toDataColumn(FLOW, 0, 1, 'tea')).toThrow('enters no text');
});

test.each([
  ['qa@example.com', 'qa${vars.unique}@example.com', 'hex'],
  ['555 0100', '555 0100${vars.unique}', 'numeric'],
])('%s becomes unique', (typed, spelled, charset) => {
  const edit = makeUnique(
    `- name: t\n  steps:\n    - fill: { into: { id: a }, text: ${typed} }\n`,
    0,
    0,
  );
  expect(edit.spelled).toBe(spelled);
  expect(edit.text).toContain(`charset: ${charset} } }, into: { var: unique } }\n    - fill`);
});

test.each(['\n', '\r\n'])(
  'a component takes its steps with their comments, with %j',
  (lineBreak) => {
    const spell = (text) => text.replaceAll('\n', lineBreak);
    const { text, component } = extractComponent(spell(FLOW), 0, [0, 1], NAME);
    expect(component).toBe(
      spell(
        'steps:\n  - fill: { into: { id: Sencha }, text: Sencha } # the tea\n  # Then send it\n  - tap: { label: Add Sencha }\n',
      ),
    );
    expect(text).toContain(
      spell(
        '  steps:\n    - use: { component: components/add.yaml }\n    - fill: { into: { label: Note }',
      ),
    );
  },
);

test('steps that share an anchor are not extracted', () => {
  const flow = '- name: t\n  steps:\n    - tap: &save { label: Save }\n    - hover: *save\n';
  expect(() => extractComponent(flow, 0, [0, 0], NAME)).toThrow('share text with others');
});

test("a component takes the row's values as params, so that any flow can use it", () => {
  const { text, component } = extractComponent(toDataColumn(FLOW, 0, 0, 'tea'), 0, [1, 1], NAME);
  expect(component).toBe(
    'params: [tea]\nsteps:\n  # Then send it\n  - tap: { label: "Add ${params.tea}" }\n',
  );
  expect(text).toContain('- use: { component: components/add.yaml, with: { tea: "${row.tea}" } }');
});

test('an ordinary word is offered wherever it stands, and is likely only where it is the value', () => {
  const flow = `- name: t
  steps:
    - fill: { into: { label: New task }, text: task }
    - tap: { role: button, name: Add task }
    - tap: { label: tasks, within: { text: task } }
      name: the task
  cleanup: [{ on: always, steps: [navigate: /remove/task] }]
`;
  expect(mentions(flow, 0).map(({ text, isLikely }) => [text, isLikely])).toEqual([
    ['New task', false],
    ['task', true],
    ['Add task', false],
    ['task', true],
    ['/remove/task', true],
  ]);
});

test('a unique name reaches ids, CSS, patterns and hooks, and is made before its first use', () => {
  const flow = `- name: t
  setup:
    - navigate: /seed/v1.2
  steps:
    - fill: { into: { id: name }, text: v1.2 }
    - if: { condition: { exists: { id: row-v1.2 } }, then: [tap: { css: 'a[title="v1.2"]' }] }
  expect:
    - url: { matches: 'tag/v1\\.2$' } # kept
`;
  const { text } = makeUnique(flow, 0, 0);
  expect(text).toContain('  setup:\n    - generate: ');
  expect(text.match(/v1\.2\$\{vars\.unique\}/g)).toHaveLength(5);
  expect(text).toContain('# kept');
});

test.each([
  ['Printer jam', 'Printer jam', '${row.title}${vars.unique}', '${row.title}${vars.unique}'],
  [
    'ann@example.com',
    'ann',
    '${row.title}${vars.unique}@example.com',
    '${vars.unique}${row.title}',
  ],
])(
  '%s becomes both unique and a column, in either order',
  (value, cell, uniqueFirst, columnFirst) => {
    const flow = `- name: t\n  steps:\n    - fill: { into: { id: a }, text: ${value} }\n    - tap: { label: Open ${value} }\n`;
    const outcome = (text) => {
      const [{ data, steps }] = loadScenarios(text, 'f').scenarios;
      return [data, steps[1].value.fill.text, steps[2].value.tap.label];
    };
    const wanted = (title, spelled) => [[{ title }], spelled, `Open ${spelled}`];
    expect(outcome(toDataColumn(makeUnique(flow, 0, 0).text, 0, 1, 'title'))).toEqual(
      wanted(cell, uniqueFirst),
    );
    expect(outcome(makeUnique(toDataColumn(flow, 0, 0, 'title'), 0, 0).text)).toEqual(
      wanted(value, columnFirst),
    );
  },
);

test('steps are extracted from a list on one line', () => {
  const flow = '- name: t\n  steps: [{ press: A }, { press: B }]\n';
  expect(extractComponent(flow, 0, [0, 0], NAME).component).toBe('steps:\n  - { press: A }\n');
});
