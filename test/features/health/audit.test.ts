import { expect, test } from 'vitest';
import { auditScenario } from '../../../core/features/health/audit/grades.ts';
import { compareRepeats } from '../../../core/features/health/audit/repeats.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { shop } from '../../results/reports/runs.ts';

test.each([
  ['- press: Enter', 'Stable', 1, []],
  ['- swipe: { on: { id: list }, direction: up }', 'Stable', 1, []],
  ['- wait: { until: settled }', 'Moderate', 1, ['loose-wait']],
  ['- dragTo: { from: { id: tea }, to: { label: Cart } }', 'Moderate', 0.5, ['moderate-selector']],
  ['- swipe: { from: [1, 2], to: [3, 4] }', 'Fragile', 1, ['coordinate-gesture']],
  ['- tapPoint: { x: 0, y: 0 }', 'Fragile', 1, ['coordinate-gesture']],
  [
    '- if: { condition: { exists: { id: a } }, then: [tap: { id: ember412 }] }',
    'Fragile',
    0.5,
    ['fragile-selector'],
  ],
])('%s is %s', (steps, grade, stability, kinds) => {
  const [scenario] = loadScenarios(scenarioOf(steps), 'f').scenarios;
  expect(auditScenario(scenario)).toMatchObject({
    grade,
    stability,
    findings: kinds.map((kind) => ({ kind })),
  });
});

test('repeats name what varied, and not the steps that a failure kept from running', async () => {
  const yaml = `- name: t
  steps:
    - tap: { id: pay }
    - assert: [exists: { id: pay }, exists: { label: Late }]
    - tap: { id: pay }`;
  const [app, records] = [shop(), []];
  while (records.length < 3)
    records.push((await runYaml(yaml, app, { timeout: 0 })).manifest.scenarios[0]);
  const { varied, ...summary } = compareRepeats(records);
  expect(summary).toEqual({ runs: 3, passed: 2, class: 'flaky' });
  expect(varied).toMatchObject([
    { kind: 'verdict', passed: 2, failed: 1 },
    { kind: 'step', where: expect.stringMatching(/:4$/) },
    { kind: 'assertion', detail: expect.stringContaining('Late') },
  ]);
  expect(compareRepeats(records.slice(1))).toMatchObject({ class: 'deterministic', varied: [] });
});
