import { expect, test } from 'vitest';
import { ASSERTIONS } from '../../../core/language/steps/assertion.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';
import { CASES, PAGES, STORED } from './assertion-cases.ts';

const web = useWeb();

test('every kind of assertion has a case in which it must fail', () => {
  const covered = Object.keys(CASES).filter((kind) => CASES[kind].length > 1);
  // `intact` needs a page of its own to fail on, which the crawl's test gives it.
  // Those on an API fail in test/features/api.
  expect([...covered, 'intact', 'contract', 'drift', 'message'].sort()).toEqual(
    Object.keys(ASSERTIONS).sort(),
  );
});

test('each holds where it should, and where it should not, fails and says why', async () => {
  const holding = Object.entries(CASES).flatMap(([kind, [cases]]) =>
    cases.map((args) => `  - ${kind}: ${args}`),
  );
  const failing = Object.entries(CASES).flatMap(([kind, [, ...cases]]) =>
    cases.map(([args, reason]) => ({ entry: `${kind}: ${args}`, reason })),
  );
  // Clean-up entries all run, and each fails by itself, so one page load serves them all.
  const cleanup = failing.map(
    ({ entry }) => `- { on: always, steps: [{ timeout: 0, assert: [${entry}] }] }`,
  );
  const { manifest } = await runFiles(
    {
      'reins.config.yaml': configOf('', web.url),
      'scenarios/all.yaml': scenarioOf(
        ['- assert:', ...holding],
        `cleanup:\n${cleanup.join('\n')}`,
      ),
      ...STORED,
    },
    { backend: web.serve(PAGES) },
  );
  const [held, ...failed] = manifest.scenarios[0].steps;
  expect(held.reason).toBeNull();
  expect(manifest.ok).toBe(false);
  expect(failed).toHaveLength(failing.length);
  failing.forEach(({ entry, reason }, at) => {
    expect.soft(failed[at].ok, entry).toBe(false);
    expect.soft(failed[at].reason ?? '', entry).toMatch(reason);
  });
});

test('two request entries of one list each need an exchange of their own', async () => {
  const steps = `- wait: { until: { request: { path: /api/orders } } }
- { timeout: 0, assert: [request: { path: /api/orders }, request: { method: POST }] }`;
  expect(await web.run(PAGES, steps)).toContain('step 1 (assert): request { method: POST }');
});
