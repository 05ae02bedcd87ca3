import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { UserError } from '../../../core/base/errors.ts';
import { BRIEFLY, runSteps, runYaml } from '../../fixtures/run-steps.ts';

const app = () =>
  new FakeBackend(() => [
    { role: 'button', label: 'Go' },
    { role: 'textbox', label: 'Name' },
    { role: 'textbox', label: 'Key', secure: true },
  ]);
const flow = (...steps) =>
  `- name: Try it\n  steps:\n${steps.map((step) => `    - ${step}\n`).join('')}`;

test('stops at the first failing step, and says which were not reached', async () => {
  const backend = app();
  const { manifest } = await runYaml(
    flow('tap: { label: Go }', 'tap: { label: Gone }', 'tap: { label: Go }'),
    backend,
    BRIEFLY,
  );
  expect(backend.actions).toEqual(['tap Go']);
  expect(manifest).toMatchObject({
    ok: false,
    scenarios: [
      {
        sid: '00-try-it',
        failure_line: 4,
        failure: expect.stringMatching(/^step 1 \(tap\): No element/),
        unreached: [{ line: 5 }],
      },
    ],
  });
});

test('reports every expectation, and fails on the line of the first that does not hold', async () => {
  const yaml = `${flow('back: {}').replace('back: {}', 'press: A')}  expect:\n    - exists: { label: Go }\n    - disabled: { label: Go }\n`;
  const [scenario] = (await runYaml(yaml, app(), BRIEFLY)).manifest.scenarios;
  expect(scenario.expect_results).toMatchObject([
    { ok: true, line: 5 },
    { ok: false, line: 6 },
  ]);
  expect(scenario.failure_line).toBe(6);
});

test('preflight lists all that is sure to fail, sends nothing, and lets other scenarios run', async () => {
  const backend = app();
  const doomed = flow(
    'tap: { label: Go }',
    'navigate: /a',
    'tap: { css: b }',
    'press: "${secrets.NOT_SET}"',
  );
  const { manifest } = await runYaml(doomed + flow('press: A'), backend);
  expect(manifest.scenarios[0].failure.match(/^Line.*/gm)).toEqual([
    'Line 4: navigate needs a web target.',
    'Line 5: A css selector needs a web target.',
    'Line 6: The secret NOT_SET is not set.',
  ]);
  expect(backend.actions).toEqual(['press A']);
});

test('binds tokens once, in text and in numbers', async () => {
  const steps = `- fill: { into: { label: Name }, text: "\${ vars.a }-$\${vars.a}" }
- assert: [{ value: { sel: { label: Name }, equals: "$\${vars.n}-$\${vars.a}" } }, { count: { sel: { role: textbox }, equals: "\${vars.n}" } }]`;
  expect(await runSteps(steps, app(), { vars: { a: '${vars.n}', n: '2' } })).toBeNull();
  expect(await runSteps(steps, app(), { vars: { a: '', n: 'two' } })).toContain(
    '"equals" must be a number',
  );
});

test('refuses a secret that the config does not declare', async () => {
  const settings = { secrets: [], environment: { HOME: '/home/qa' } };
  expect(await runSteps('- press: "${secrets.HOME}"', app(), settings)).toContain(
    'The secret HOME is not declared.',
  );
});

test('a password that is written out is masked too, even when its step is never reached', async () => {
  const yaml = flow(
    'fill: { into: { label: Key }, text: written-out }',
    'assert: [{ value: { sel: { label: Key }, equals: other } }]',
    'fill: { into: { id: login.password }, text: never-reached }',
  );
  const { manifest, files } = await runYaml(yaml, app(), { ...BRIEFLY, keep: 'all' });
  const everything = JSON.stringify([manifest, [...files.values()].map(String)]);
  expect(everything).toContain('[REDACTED]');
  expect(everything).not.toMatch(/written-out|never-reached/);
});

test('a skipped scenario does not run, and does not fail the run', async () => {
  const backend = app();
  const { manifest } = await runYaml(`${flow('tap: { label: Go }')}  skip: not ready\n`, backend);
  expect(manifest).toMatchObject({
    ok: true,
    scenarios: [{ status: 'skipped', skip_reason: 'not ready' }],
  });
  expect(backend.actions).toEqual([]);
});

test('cancelling fails the running scenario and those after it', async () => {
  const controller = new AbortController();
  const listener = ({ type }) =>
    void (type === 'stepStarted' && controller.abort(new UserError('cancelled')));
  const { manifest } = await runYaml(flow('wait: { for: { id: never } }').repeat(2), app(), {
    signal: controller.signal,
    listener,
  });
  expect(manifest.scenarios.map(({ failure }) => failure)).toEqual(['cancelled', 'cancelled']);
});

test('a scenario has a time limit of its own', async () => {
  expect(
    await runSteps('- wait: { for: { id: never } }', app(), { scenarioTimeout: 0.1 }),
  ).toContain('took more than 0.1 s');
});

test('stores equal files once, and with keep: failures only those of a failing step', async () => {
  const yaml = flow(
    'press: A',
    '{ name: Name it, fill: { into: { label: Name }, text: a } }',
    'tap: { label: Gone }',
  );
  const stored = async (keep) =>
    [...(await runYaml(yaml, app(), { ...BRIEFLY, keep })).files.keys()].map((name) =>
      name.replace('00-try-it/', ''),
    );
  expect(await stored('all')).toEqual([
    'step0/before.png',
    'step0/elements.json',
    'name-it/elements.json',
    'step2/wait-timeout.json',
    'device.log',
    'fingerprints.json',
    'scenario.yaml',
  ]);
  expect(await stored('failures')).toEqual([
    'step2/after.png',
    'step2/elements.json',
    'step2/wait-timeout.json',
    'device.log',
    'fingerprints.json',
    'scenario.yaml',
  ]);
});
