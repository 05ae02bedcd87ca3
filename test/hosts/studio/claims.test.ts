// Whatever is done in the Studio, it claims a pass only for what `reins run` passes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRouter } from '../../../core/hosts/studio/router.ts';
import { Studio } from '../../../core/hosts/studio/studio.ts';
import { html, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { runCli } from '../cli/cli.ts';

const PAGE = `<body style="margin: 0"><button style="width: 200px; height: 100px" onclick="count.textContent++">More</button>
  <button onclick="count.textContent = 0">Reset</button><p data-testid="count" id="count">0</p>`;

const is = (number) => ({ text: { sel: { id: 'count' }, equals: `${number}` } });
const MORE = { tap: { label: 'More' } };
const STEPS = [
  MORE,
  { tap: { label: 'Reset' } },
  { tap: { label: 'Gone' }, timeout: 0 },
  { assert: [is(1)], timeout: 0 },
  { assert: [is(2)], timeout: 0 },
  { assert: [is('${row.count}')], timeout: 0 },
  { use: { component: 'components/part.yaml' } },
];
const PARTS = [
  [MORE],
  [MORE, MORE],
  [MORE, STEPS[2]],
  [{ if: { condition: is(0), then: [MORE, STEPS[4]] } }],
];
const FLOW = `- name: Count
  data: [{ count: '1' }]
  steps:
    - use: { component: components/part.yaml }
    - { assert: [{ text: { sel: { id: count }, equals: '\${row.count}' } }], timeout: 0 }
`;

const place = fc.nat(3);
const move = fc.oneof(
  { weight: 3, arbitrary: fc.constant(['run', {}]) },
  { weight: 4, arbitrary: fc.constant(['run', { goesOn: true }]) },
  { weight: 4, arbitrary: fc.constant(['run', { goesOn: true, isOneStep: true }]) },
  place.map((at) => ['run', { to: at + 1 }]),
  place.map((from) => ['run', { from }]),
  fc.tuple(fc.constantFrom('insert', 'replace'), place, fc.constantFrom(...STEPS)),
  fc.tuple(fc.constant('remove'), place),
  fc.tuple(
    fc.constant('set'),
    fc.constant('data'),
    fc.constantFrom(
      ...[[1, 1], [1, 2], [2, 1], [2]].map((all) => all.map((count) => ({ count: `${count}` }))),
    ),
  ),
  fc.tuple(fc.constant('set'), fc.constant('expect'), fc.constantFrom([is(1)], [is(2)])),
  fc.tuple(fc.constant('component'), fc.constantFrom(...PARTS)),
  { weight: 3, arbitrary: fc.constantFrom(['undo'], ['click'], ['record']) },
);

const run = (range = {}) => ['run', range];
/** Each of these ends with all its steps green, in a flow that fails from a clean start. */
const TRAPS = [
  [['set', 'expect', [is(2)]], run({ to: 1 }), run({ goesOn: true, isOneStep: true })],
  [['set', 'data', [{ count: '2' }]], run(), ['click'], run({ goesOn: true })],
  [
    ['set', 'data', [{ count: '2' }]],
    run(),
    run({ to: 1 }),
    ['insert', 1, MORE],
    run({ goesOn: true, isOneStep: true }),
    ['remove', 1],
    run({ goesOn: true }),
  ],
  [
    ['set', 'data', [{ count: '1' }, { count: '2' }]],
    run(),
    ['insert', 1, MORE],
    run({ goesOn: true }),
  ],
  [['insert', 1, STEPS[2]], run(), run({ from: 2 })],
  [['record'], ['component', PARTS[1]]],
];

test('Passed and Verified show only where `reins run` exits 0', async () => {
  vi.stubEnv('REINS_HOME', tempFolder({}));
  const url = await serve(html(PAGE));
  const config = `targets: { web: { platform: web, app: { url: '${url}' }, run: { timeout: 1.5 } } }`;
  const root = tempFolder({ 'reins.config.yaml': config });
  mkdirSync(join(root, 'scenarios/components'), { recursive: true });
  const studio = new Studio({ kind: 'browser' });
  onTestFinished(() => studio.close());
  const api = createRouterClient(createRouter(studio));
  const { store, playback, live } = studio;
  await api.project.open({ directory: root });

  let [part, flows] = ['', 0];
  const writePart = (steps) =>
    writeFileSync(join(root, 'scenarios/components/part.yaml'), (part = JSON.stringify({ steps })));
  const click = () =>
    api.mirror.input({
      events: ['move', 'down', 'up'].map((phase) => ({
        kind: 'pointer',
        phase,
        point: { x: 50, y: 50 },
      })),
    });
  const idle = () => vi.waitUntil(() => !playback.isBusy, { timeout: 60_000, interval: 10 });
  const perform = async ([kind, first, second]) => {
    const count = studio.workspace.flow.steps.length;
    if (kind === 'run') {
      const { goesOn, from } = first;
      const mayGoOn = store.state.playback?.mayGoOn === true;
      if (!from || (live.session && from < count))
        await api.playback.run({ ...first, goesOn: goesOn && mayGoOn });
    } else if (kind === 'set') await api.editing.edit({ op: 'set', path: [first], value: second });
    else if (kind === 'undo') await api.editing.undo();
    else if (kind === 'click') await click();
    else if (kind === 'component') {
      writePart(first);
      await playback.followDisk();
    } else if (kind === 'record') {
      await api.recorder.start({});
      if (store.state.recording) await click();
      await api.recorder.stop();
    } else if (count > 1 || kind !== 'remove')
      await api.editing.edit({ op: kind, index: first % count, step: second });
    await idle();
  };

  const exitCodes = new Map();
  const claims = { passed: 0, verified: 0 };
  const holds = async (moves) => {
    const file = `scenarios/${++flows}.yaml`;
    writePart(PARTS[0]);
    writeFileSync(join(root, file), FLOW);
    await api.flow.open({ file });
    for (const one of moves) {
      await perform(one);
      const { flow, playback: view } = store.state;
      if (view?.status !== 'passed' && !flow.proof) continue;
      claims[flow.proof === 'verified' ? 'verified' : 'passed']++;
      const files = {
        'reins.config.yaml': config,
        'scenarios/a.yaml': flow.text,
        'scenarios/components/part.yaml': part,
      };
      const key = JSON.stringify(files);
      if (!exitCodes.has(key))
        exitCodes.set(key, await runCli(['run'], { cwd: tempFolder(files) }));
      const { code, output } = exitCodes.get(key);
      expect(code, `${view?.status}, ${flow.proof}\n${flow.text}${part}\n${output}`).toBe(0);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 12 }), holds), {
    seed: Number(process.env.SEED ?? 7),
    numRuns: TRAPS.length + Number(process.env.RUNS ?? 8),
    examples: TRAPS.map((moves) => [moves]),
    endOnFailure: true,
  });
  expect(claims.passed).toBeGreaterThan(5);
  expect(claims.verified).toBeGreaterThan(0);
}, 600_000);
