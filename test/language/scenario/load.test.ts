import { expect, test } from 'vitest';
import { loadScenarios, loadStep } from '../../../core/language/scenario/load.ts';
import { formatProblem } from '../../../core/language/scenario/problem.ts';

const flow = (steps) => `- name: t\n  steps:\n${steps.replace(/^/gm, '    ')}\n`;
const problemsOf = (yaml) => loadScenarios(yaml, 'f.yaml').problems.map(formatProblem);
function stepsOf(yaml) {
  expect(problemsOf(yaml)).toEqual([]);
  return loadScenarios(yaml, 'f.yaml').scenarios[0].steps.map(({ value }) => value);
}

test('keeps text as it was typed, and reads numbers and flags in any spelling', () => {
  const steps = `- { fill: { into: { id: 1.10 }, text: 00005 }, timeout: "2.5", force: Yes, name: ~ }
- tap: { id_matches: true, index: "-1" }`;
  expect(stepsOf(flow(steps))).toEqual([
    { fill: { into: { id: '1.10' }, text: '00005' }, timeout: 2.5, force: true },
    { tap: { idMatches: 'true', index: -1 } },
  ]);
});

test('follows anchors and merge keys', () => {
  const steps =
    '- tap: &save { role: button, label: Save }\n- hover: *save\n- tap: { <<: *save, label: Undo }';
  expect(stepsOf(flow(steps)).slice(1)).toEqual([
    { hover: { role: 'button', label: 'Save' } },
    { tap: { role: 'button', label: 'Undo' } },
  ]);
});

test.each([
  ['2031.4.9', '2031-04-09'],
  ['2031-04-09 7:05 z', '2031-04-09T07:05Z'],
  ['2031-04-09T07:05:00+0530', '2031-04-09T07:05:00+05:30'],
  ['2031-04-09 07:05:00.250 -04', '2031-04-09T07:05:00.250-04:00'],
])('reads the clock %s', (typed, clock) => {
  const [scenario] = loadScenarios(
    `${flow('- back:')}  preconditions: { clock: ${typed} }`,
    'f',
  ).scenarios;
  expect(scenario.preconditions).toEqual({ clock });
});

test('a quoted << is a key like any other', () => {
  expect(stepsOf(flow('- push: { payload: { "<<": { a: b } } }'))).toEqual([
    { push: { payload: { '<<': { a: 'b' } } } },
  ]);
});

test('an alias stands for the nearest anchor of its name before it', () => {
  const steps = '- &one { press: &key A }\n- press: &key B\n- *one\n- press: *key';
  expect(stepsOf(flow(steps)).map(({ press }) => press)).toEqual(['A', 'B', 'A', 'B']);
});

test.each([
  ['nodes', '- a\n'.repeat(400_000), '1:1: A file is limited to 100,000 nodes.'],
  ['levels', '['.repeat(1_000_000), '1:1: Nesting is limited to 100 levels.'],
  ['steps', flow('- back:\n'.repeat(10_001)), '"steps" is limited to 10,000 steps.'],
  [
    'rows',
    `${flow('- back:')}  data: [${'{},'.repeat(10_001)}]`,
    '"data" is limited to 10,000 rows.',
  ],
])('refuses a file of too many %s', (_what, yaml, message) => {
  expect(problemsOf(yaml)).toEqual([expect.stringContaining(message)]);
});

test('reads CRLF, a byte-order mark and the mapping form alike, with the same lines', () => {
  const clean = 'scenarios:\n  - name: t\n    steps:\n      - press: Enter\n';
  for (const yaml of [clean, clean.replaceAll('\n', '\r\n'), `\ufeff${clean}`]) {
    expect(loadScenarios(yaml, 'f').scenarios[0].steps).toMatchObject([
      { value: { press: 'Enter' }, at: { line: 4, column: 9 } },
    ]);
  }
});

test('reports every error at once, each at its place', () => {
  const steps = `- tpa: { label: A }
- tap: { lable: A, index: first }
- fill: { into: { id: a } }
- tap: Save
- assert: [{ text: { sel: { id: a }, equals: x, contains: y } }]
- tap: { labelMatches: "(" }
- swipe: { on: { id: a } }
- tap: {}
- tap: { id: a }
  hover: { id: a }
- wait: { for: { id: "\${row.id}" }, timeout: 5s }`;
  expect(problemsOf(flow(steps))).toEqual([
    'f.yaml:3:7: Unknown step "tpa". Did you mean "tap"?',
    'f.yaml:4:14: Unknown key "lable". Did you mean "label"?',
    'f.yaml:4:31: "index" must be a number.',
    'f.yaml:5:13: "text" is missing: it takes text.',
    'f.yaml:6:12: "tap" must be a map such as { label: Save }.',
    'f.yaml:7:24: "text" takes exactly one of equals, contains, matches.',
    'f.yaml:8:28: "labelMatches" is not a valid regular expression: Unterminated group.',
    'f.yaml:9:14: "direction" is missing: it takes one of up, down, left, right.',
    'f.yaml:10:12: "tap" needs at least one selector field, such as id or label.',
    'f.yaml:12:7: "tap" and "hover" are two steps: start each with a dash.',
    'f.yaml:13:50: "timeout" must be a number of seconds, such as 5 or 0.5.',
  ]);
});

test.each([
  ['', '1:1: This file is empty.'],
  ['name: t\nsteps: []', '1:1: A scenario file is a list'],
  ['schema: 2\nscenarios: 7', '1:9: This version of Reins reads only schema 1.'],
  ['- name: a\n  name: b\n  steps: []', '2:3: "name" is repeated; it is also on line 1.'],
  ['- name: a\n  steps:\n\t- back: {}', 'Indent with spaces.'],
  [flow('- tap: { label: A'), 'This is not valid YAML'],
  [
    flow('- fill: { into: { id: a }, text: ${secrets.A} }'),
    'Put quotes around text that holds ${…}.',
  ],
  [flow('- tap: *nowhere'), '3:12: No anchor &nowhere'],
  [flow('- navigate: "javascript:alert(1)"'), 'must start with http:// or https://'],
  [flow('- press: "${secret.A}"'), 'warning: ${secret.A} is plain text.'],
  ['- name: a\n  steps: []\n---\n- name: b', 'one file holds one document'],
  [`${'['.repeat(200)}${']'.repeat(200)}`, 'Nesting is limited to 100 levels.'],
  [
    `a: &a [${'x,'.repeat(99)}x]\nb: &b [${'*a,'.repeat(99)}*a]\nc: [${'*b,'.repeat(99)}*b]`,
    'limited to 100,000 nodes',
  ],
])('names the cause in %j', (yaml, cause) => {
  expect(problemsOf(yaml)[0]).toContain(cause);
});

test.each([
  [
    'label: Order #12',
    ['4:22: This # starts a comment, which cuts the text short. Write "Order #12"'],
  ],
  ['label: Order   #12 of 20  # the last', ['Write "Order   #12 of 20" with']],
  ['label: Order\t#12\r', ['Write "Order\t#12" with']],
  ['label: 221 #B', ['Write "221 #B" with']],
  ['role: link\n    label: #12', ['Write "#12" with']],
  ['labelMatches: Order\\d #12', ["Write 'Order\\d #12' with"]],
  ['label: Order # a comment #12', []],
  ['label: "Order #12"', []],
  ['label: Order#12', []],
  ['label: Order # 12', []],
  ['label: "Order" #12', []],
  ['label: Order\n    index: 1 #second', []],
])('refuses a # that cuts text short: %j', (selector, errors) => {
  expect(problemsOf(flow(`- tap:\n    ${selector}`))).toEqual(
    errors.map((error) => expect.stringContaining(error)),
  );
});

test('a # between braces is shown with its quotes too', () => {
  expect(problemsOf(flow('- tap: { label: Order #12, role: link }'))[0]).toContain(
    'Write "Order #12" with',
  );
});

test.each([
  ['```yaml\n- name: t\n  steps: []\n```\n', 'Remove the ``` lines'],
  ['- name:\u00a0t\n  steps: []\n', 'Replace the no-break space'],
])('names the cause in text pasted from a page: %j', (yaml, cause) => {
  expect(loadScenarios(yaml, 'f.yaml').problems[0].message).toContain(cause);
});

test.each([
  ['assert: [request: { url: /api/teas, count: 0 }]', 'must be a whole address'],
  ['assert: [request: { path: api/teas, count: 0 }]', 'must start with /'],
  ['assert: [event: { path: /api/* }]', 'use `pathMatches`'],
  ['setMocks: [{ match: { path: "/teas?kind=green" } }]', '`query` for parameters'],
  ['setMocks: [{ match: { path: /teas }, respond: { body: [] } }]', 'put JSON in quotes'],
  ['goto: /cart', 'Did you mean "navigate"?'],
  ['click: { label: Save }', 'Did you mean "tap"?'],
  ['tap: { testId: save }', 'Did you mean "id"?'],
  ['exists: { label: Save }', 'is an assertion'],
])('%s is refused with advice', (yaml, advice) => {
  expect(loadStep(yaml).problems[0].message).toContain(advice);
});
