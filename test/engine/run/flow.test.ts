import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { UserError } from '../../../core/base/errors.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { BRIEFLY, runYaml, scenarioOf } from '../../fixtures/run-steps.ts';

const FAIL = '{ manual: { label: stop } }';
const app = (nodes = () => []) => new FakeBackend(nodes);
/** `press` leaves its text in the fake app's log, so the log shows what ran and in which order. */
const pressed = ({ actions }) => actions.map((one) => one.replace('press ', '')).join(' ');

test('extract and run.vars feed later steps, and no variable outlives its scenario', async () => {
  const backend = app(() => [
    { role: 'textbox', id: 'name', label: 'Name', value: 'Ada' },
    { role: 'listitem', id: 'row', children: [{ role: 'heading', label: 'Tea' }] },
  ]);
  const first = `- press: "\${vars.a}"
  extract:
    a: { sel: { id: name } }
    b: { sel: { id: name }, prop: label }
    c: { sel: { label: Name }, prop: identifier }
    d: { sel: { id: row }, prop: text }
- press: \${vars.a},\${vars.b},\${vars.c},\${vars.d}`;
  const yaml = [
    first,
    '- press: ${vars.a}',
    '- press: ${vars.b}',
    '- { press: x, extract: { v: { sel: { id: row } } } }',
    '- { press: x, extract: { v: { sel: { id: none } } } }',
  ].map((steps) => scenarioOf(steps));
  const { failures } = await runYaml(yaml.join(''), backend, { timeout: 0, vars: { a: 'seed' } });
  expect(pressed(backend)).toBe('seed Ada,Name,name,Tea seed x x');
  expect(failures).toEqual([
    null,
    null,
    expect.stringContaining('${vars.b} has no value'),
    expect.stringMatching(/Cannot extract v: .* has no value/),
    expect.stringContaining('Cannot extract v. No element matches'),
  ]);
});

test('if takes else on any failure, and forEach goes by the ids that it found at first', async () => {
  const backend = app(() => {
    const rows = ['a', 'b'].map((name) => ({ role: 'button', id: `row.${name}`, label: 'Remove' }));
    for (const row of rows) row.onTap = () => (row.hidden = true);
    return [...rows, { role: 'button', label: 'Bare' }];
  });
  const branch = (condition) =>
    `- if: { condition: { ${condition} }, then: [press: yes], else: [press: no] }`;
  const steps = [
    branch('exists: { label: Remove }'),
    branch('enabled: { label: Remove }'),
    '- forEach: { sel: { label: Remove }, as: id, steps: [{ tap: { id: "${vars.id}" } }] }',
    '- press: ${vars.id}',
    branch('exists: { label: Remove }'),
    '- forEach: { sel: { label: Remove }, as: id, steps: [press: never] }',
    '- forEach: { sel: { label: Bare }, as: id }',
  ];
  const { manifest, failures } = await runYaml(scenarioOf(steps), backend);
  expect(pressed(backend)).toBe('yes no tap Remove tap Remove row.b no');
  expect(failures[0]).toContain('button "Bare" matches, but has no id');
  expect(manifest.scenarios[0].steps[6].groups).toEqual(['id = row.b']);
});

test('sleep takes its time, and is cut short by cancellation', async () => {
  const controller = new AbortController();
  const steps = ['- sleep: { seconds: 0.05, reason: a }', '- sleep: { seconds: 30, reason: b }'];
  const listener = ({ type, index }) => {
    if (type === 'stepStarted' && index === 1)
      setImmediate(() => controller.abort(new UserError('cancelled')));
  };
  const options = { signal: controller.signal, listener };
  const { manifest, failures } = await runYaml(scenarioOf(steps), app(), options);
  expect(manifest.scenarios[0].steps[0].duration_s).toBeGreaterThan(0.04);
  expect(failures).toEqual(['step 1 (sleep): cancelled']);
});

const HOOKS = `before: [press: target-setup]
after: [{ on: always, steps: [press: target-cleanup] }]`;
const CLEANUP = `cleanup:
- { on: success, steps: [press: success] }
- { on: error, steps: [press: failure] }
- { on: always, steps: [press: always] }`;

test.each([
  ['a pass', `setup: [press: setup]\n${CLEANUP}`, [], 'target-setup setup step success always'],
  ['a failed step', CLEANUP, [`- ${FAIL}`], 'target-setup step failure always'],
  ['a failed set-up', `before: [${FAIL}]\n${CLEANUP}`, [], 'target-setup failure always'],
  [
    'a failed expectation',
    `expect: [exists: { id: a }]\n${CLEANUP}`,
    [],
    'target-setup step failure always',
  ],
  [
    'a failed clean-up',
    `after: [{ on: always, steps: [${FAIL}, press: never] }, { on: always, steps: [press: next] }]`,
    [],
    'target-setup step next',
  ],
  ['a pass without the target', 'preconditions: { inheritSetup: false }', [], 'step'],
])('runs set-up and clean-up in order around %s', async (what, keys, more, order) => {
  const backend = app();
  const files = {
    'reins.config.yaml': configOf(HOOKS),
    'scenarios/a.yaml': scenarioOf(['- press: step', ...more], keys),
  };
  const { manifest } = await runFiles(files, { backend, timeout: 0 });
  expect(pressed(backend)).toBe(`${order} target-cleanup`);
  expect(manifest.ok).toBe(what.startsWith('a pass'));
});

test('cleans up after a cancellation and after the time limit, but not for what never began', async () => {
  const yaml = scenarioOf('- wait: { for: { id: never } }', CLEANUP);
  const [cancelled, late, controller] = [app(), app(), new AbortController()];
  const listener = ({ type }) =>
    void (type === 'stepStarted' && controller.abort(new UserError('cancelled')));
  const { failures } = await runYaml(yaml + yaml, cancelled, {
    signal: controller.signal,
    listener,
  });
  expect([failures, pressed(cancelled)]).toEqual([['cancelled', 'cancelled'], 'failure always']);
  await runYaml(yaml, late, { scenarioTimeout: 0.2 });
  expect(pressed(late)).toBe('failure always');
});

/** A banner covers the app `when` it starts, or once Go has been tapped. */
function withBanner(when, closes = true) {
  return app(() => {
    const banner = { role: 'button', label: 'Accept', overlay: true, hidden: when !== 'start' };
    const late = { role: 'button', label: 'Late', hidden: true };
    banner.onTap = () => ([banner.hidden, late.hidden] = [closes, !closes]);
    const onTap = () => when === 'later' && setTimeout(() => (banner.hidden = false), 100);
    return [{ role: 'button', label: 'Go', onTap }, late, banner];
  });
}
const interrupts = (steps = 'tap: { label: Accept }') =>
  `interrupts: [{ condition: { exists: { label: Accept } }, steps: [${steps}] }]`;

test.each([
  ['before an action', 'start', ['- tap: { label: Go }'], 'tap Accept tap Go'],
  [
    'while an action waits',
    'later',
    ['- tap: { label: Go }', '- tap: { label: Late }'],
    'tap Go tap Accept tap Late',
  ],
  [
    'while a wait does',
    'later',
    ['- tap: { label: Go }', '- wait: { for: { label: Late } }'],
    'tap Go tap Accept',
  ],
])('an interrupt fires %s', async (_when, banner, steps, order) => {
  const backend = withBanner(banner);
  const { failures } = await runYaml(scenarioOf(steps, interrupts()), backend);
  expect([failures, pressed(backend)]).toEqual([[null], order]);
});

test('an interrupt fires three times at most, and never for expect', async () => {
  const backend = withBanner('start', false);
  const keys = `${interrupts()}\nexpect: [exists: { label: Late }]`;
  const { failures } = await runYaml(scenarioOf('- press: step', keys), backend, BRIEFLY);
  expect(pressed(backend)).toBe('tap Accept tap Accept tap Accept step');
  expect(failures[0]).toMatch(/^expect: No element matches/);
});

test("a handler's failure fails the scenario, and the target's handlers go first", async () => {
  const backend = withBanner('later');
  const files = {
    'reins.config.yaml': configOf(interrupts(`press: target, ${FAIL}`)),
    'scenarios/a.yaml': scenarioOf(
      ['- tap: { label: Go }', '- tap: { label: Late }'],
      interrupts(),
    ),
  };
  const { manifest } = await runFiles(files, { backend });
  expect(pressed(backend)).toBe('tap Go target');
  expect(manifest.scenarios[0]).toMatchObject({
    failure: expect.stringContaining('needs a person'),
    failure_file: 'reins.config.yaml',
  });
});
