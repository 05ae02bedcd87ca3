import { expect, onTestFinished, test, vi } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { DEVICE_STEPS } from '../../../core/language/steps/actions/device.ts';
import { STEPS } from '../../../core/language/steps/step.ts';
import { runYaml, scenarioOf, testTarget } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const FAIL = '- manual: { label: stop }';
const app = () => new FakeBackend(() => []);

test.each([
  ['{ reason: slow }', FAIL, 'quarantined', true],
  ['{ reason: slow, until: 2999/1/2 }', FAIL, 'quarantined', true],
  ['{ reason: slow, until: 2001-01-02 }', FAIL, 'failed', false],
  ['{ reason: slow }', '- press: A', 'passed', true],
])('in quarantine %s, %s is %s', async (quarantine, step, status, ok) => {
  const { manifest } = await runYaml(scenarioOf(step, `quarantine: ${quarantine}`), app());
  expect(manifest).toMatchObject({ ok, scenarios: [{ status }] });
});

test.each([
  [{ retries: 1 }, 'failed', false, 2],
  [{ retries: 5 }, 'flaky', false, 3],
  [{ retries: 2, allowFlaky: true }, 'flaky', true, 3],
])('with %j, what passes at the third attempt is %s', async (plan, status, ok, attempt) => {
  let launches = 0;
  const backend = new FakeBackend(() => [{ role: 'button', label: `Launch ${++launches}` }]);
  const yaml = scenarioOf('- tap: { label: Launch 3 }');
  const { manifest } = await runYaml(yaml, backend, { timeout: 0, plan });
  expect(manifest).toMatchObject({ ok, scenarios: [{ status, attempt }] });
  expect(manifest.scenarios[0].earlier_attempts.map(({ sid }) => sid)).toEqual(
    ['00-test', '00-test-retry1'].slice(0, attempt - 1),
  );
});

test('workers run scenarios side by side, but never two that share a lock', async () => {
  const [running, together] = [new Set(), []];
  const listener = (event) => {
    if (event.type === 'scenarioStarted') together.push([...running.add(event.name)].join());
    if (event.type === 'scenarioFinished') running.delete(event.scenario.scenario);
  };
  const yaml = ['a1', 'a2', 'b1', 'a3', 'b2'].map((name) =>
    scenarioOf('- sleep: { seconds: 0.02, reason: To overlap }', `lock: ${name[0]}`, name),
  );
  const { manifest } = await runYaml(yaml.join(''), app(), { listener, plan: { workers: 4 } });
  expect(together[1]).toBe('a1,b1');
  expect(together.filter((names) => /a.*a|b.*b/.test(names))).toEqual([]);
  expect(manifest.scenarios.map(({ scenario, status }) => `${scenario} ${status}`).join()).toBe(
    'a1 passed,a2 passed,b1 passed,a3 passed,b2 passed',
  );
});

test('each scenario runs on each kind of browser, or on those that it names', async () => {
  const backends = ['chromium', 'firefox'].map((engine) => Object.assign(app(), { engine }));
  const browser = { ...testTarget().browser, engines: ['chromium', 'firefox'] };
  const yaml =
    scenarioOf([]) + scenarioOf([], 'preconditions: { runsOn: { browser: { kind: firefox } } }');
  const { manifest } = await runYaml(yaml, app(), { browser, plan: { backends } });
  expect(manifest.scenarios.map(({ sid }) => sid)).toEqual([
    'chromium/00-test',
    'firefox/00-test',
    'firefox/01-test',
  ]);
});

test('what a scenario says of itself reaches its record', async () => {
  const keys = 'description: Why\ntags: smoke\nnetwork: { filter: { domains: [a.test] } }';
  const yaml = scenarioOf('- { press: A, name: First, from: Press it }', keys);
  expect((await runYaml(yaml, app())).manifest.scenarios[0]).toMatchObject({
    description: 'Why',
    tags: ['smoke'],
    network_domains: ['a.test'],
    steps: [{ name: 'First', from: 'Press it' }],
  });
});

test('REINS_MIN_WAIT_TIMEOUT is a floor on every timeout', async () => {
  vi.stubEnv('REINS_MIN_WAIT_TIMEOUT', '0.1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { failures } = await runYaml(scenarioOf('- { tap: { id: a }, timeout: 0 }'), app());
  expect(failures[0]).toContain('after 0.1 s');
});

test('on web, preflight refuses every device step even in a branch, and loads no page', async () => {
  const names = [...Object.keys(DEVICE_STEPS), 'web'];
  const steps = [
    '- if:\n    condition: { exists: { id: never } }\n    then:',
    ...names.map((name) => `      - ${name}: ${STEPS[name].example}`),
  ];
  let loads = 0;
  const backend = web.serve({ '/': (_request, response) => response.end(String(++loads)) });
  const yaml = scenarioOf(steps, 'permissions: { camera: grant }');
  const { manifest } = await runYaml(yaml, backend, { plan: { retries: 2 } });
  const [{ failure, attempt }] = manifest.scenarios;
  expect(failure.match(/\w+(?= needs an (Android or )?iOS device)/g)).toEqual([
    'permissions',
    ...names,
  ]);
  expect([loads, attempt]).toEqual([0, 1]);
});

test('every other step can run, is left to a model, or is replaced as the file loads', () => {
  const idle = Object.keys(STEPS).filter((name) => !STEPS[name].run);
  expect(idle).toEqual(['explore', 'use', 'group']);
});

test('on a browser of another version nothing is applicable, and the run fails', async () => {
  await web.backend.start();
  const run = async (version) => {
    const browser = { ...testTarget().browser, version };
    return (await runYaml(scenarioOf([]), web.serve(''), { browser })).manifest;
  };
  expect(await run('>=100')).toMatchObject({ ok: true, scenarios: [{ status: 'passed' }] });
  expect(await run('<100')).toMatchObject({
    ok: false,
    scenarios: [{ status: 'skipped', skip_reason: expect.stringMatching(/^not applicable/) }],
  });
});
