import { expect, test } from 'vitest';
import { sizeOf, totalsOf, verdictOf } from '../../../core/engine/evidence/verdict.ts';
import { assemble } from '../../../core/hosts/team/jobs/assembly.ts';
import { summarise } from '../../../core/results/history/attempts.ts';
import { runYaml, testTarget } from '../../fixtures/run-steps.ts';
import { EVERY_STATUS, shop } from '../../results/reports/runs.ts';

const PASSES = '- { name: a, steps: [] }\n';
const NEWER_BROWSER = { browser: { ...testTarget().browser, version: '>=2' } };

test.each([
  [
    'PASS',
    '2 passed, 1 quarantined',
    `${PASSES}- { name: b, steps: [] }\n- { name: c, quarantine: { reason: slow }, steps: [tap: { id: no }] }`,
    {},
  ],
  [
    'FAIL',
    '1 passed, 2 failed, 1 flaky, 1 skipped, 1 quarantined',
    EVERY_STATUS,
    { plan: { retries: 1 } },
  ],
  ['PASS', '1 skipped', '- { name: a, skip: "not applicable: retired", steps: [] }', {}],
  ['FAIL', '2 skipped', `${PASSES}- { name: b, skip: later, steps: [] }`, NEWER_BROWSER],
])(
  'a run, its summary and a team server all say %s, %s',
  async (verdict, totals, yaml, settings) => {
    const backend = Object.assign(shop(), { version: '1' });
    const { manifest } = await runYaml(yaml, backend, { timeout: 0, ...settings });
    const jobs = manifest.scenarios.map((one, position) => ({
      scenarios: [one],
      yaml: '',
      position,
    }));
    for (const run of [manifest, summarise(manifest), assemble(manifest, jobs).manifest])
      expect([verdictOf(run), totalsOf(run)]).toEqual([verdict, totals]);
    expect(sizeOf(summarise(manifest))).toBe(manifest.scenarios.length);
  },
);
