import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addressOf, ask } from '../../../core/features/agent/socket.ts';
import { isAlive } from '../../../core/base/processes.ts';
import { projectFor, servePages } from '../ai/projects.ts';
import { expectRefusal, runCli, startCli } from '../../hosts/cli/cli.ts';
import { filesHolding } from '../../e2e/fixtures/projects.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const ORDER = `<title>Seed order</title><h1>Seed order</h1>
<label>Packets <input data-testid="order.qty" value="2"></label><input type="password" aria-label="Password">
<label><input type="checkbox" data-testid="order.gift" checked>Gift wrap</label>
<p><button onclick="total.textContent = 'Total ' + ++window.count; this.replaceWith(this.cloneNode(true))">Apply</button></p>
<p id="total" data-testid="order.total">Total 0</p><script>count = 0</script>`;

async function opened(pages) {
  const project = await projectFor(await servePages(pages));
  const device = (...args) => project.reins('device', ...args);
  onTestFinished(() => device('stop'));
  const { stdout: screen } = await device('start');
  return {
    ...project,
    device,
    screen,
    pid: Number(/process (\d+)/.exec((await device('status')).stdout)[1]),
  };
}

test('drives an app by refs, acts on no stale one, and saves a scenario that passes', async () => {
  const { device, reins, screen, read, cwd, pid } = await opened({ '/': ORDER });
  expect(screen).toMatchInlineSnapshot(`
    "screen / "Seed order"
    e1 heading "Seed order"
    e2 field "Packets" ="2" @order.qty
    e3 field "Password"
    e4 checkbox "Gift wrap" on @order.gift
    e5 button "Apply"
    e6 text "Total 0" @order.total
    "
  `);
  if (process.getuid) expect(statSync(join(addressOf(cwd, 'daemon'), '..')).mode & 0o077).toBe(0);
  const ref = (part) => new RegExp(`(e\\d+) ${part}`).exec(screen)[1];
  expect((await device('tap', ref('checkbox'))).stdout).toBe(
    `ok\n~ ${ref('checkbox')} checkbox "Gift wrap" off @order.gift\n`,
  );
  expectRefusal(await reins('flow', 'tap label=Apply', 'tpa e1'), 2, 'Step 2', 'No step was run');
  // The first tap puts a twin in the button's place.
  expectRefusal(
    await reins(
      'flow',
      'type label=Password hunter-22',
      `tap ${ref('button')}`,
      `tap ${ref('button')}`,
    ),
    1,
    'failed 2/3',
    'stale-ref',
    'report.html',
  );
  expectRefusal(await device('tap', ref('button')), 1, 'stale-ref');
  expectRefusal(
    await device('assert', '@order.total', 'text', 'Total 2', '--timeout', '0'),
    1,
    '"Total 1"',
  );
  expectRefusal(
    await reins('flow', 'assert @order.total text Total 1', '--save', 'scenarios/apply-once.yaml'),
    0,
    'ok 1/1',
    'saved',
    'Set PASSWORD',
  );
  expect(read('scenarios/apply-once.yaml')).toMatchInlineSnapshot(`
    "- name: Apply once
      steps:
        - setChecked: { sel: { id: order.gift }, checked: false }
        - fill: { into: { label: Password }, text: "\${secrets.PASSWORD}" }
        - tap: { role: button, label: Apply }
        - assert:
            - text: { sel: { id: order.total }, equals: Total 1 }
    "
  `);
  expect(await filesHolding(cwd, 'hunter-22')).toEqual([]);
  expectRefusal(await device('save', 'scenarios/apply-once.yaml'), 2, 'overwrites nothing');
  expect((await device('launch')).stdout).not.toMatch(/^e1 /m);
  await device('stop');
  await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
});

test.skipIf(process.env.REINS_TEST_NO_FFMPEG)('films a flow, even one that fails', async () => {
  const { reins, cwd } = await opened({ '/': ORDER });
  expectRefusal(await reins('flow', '--video', 'tap e2'), 2, 'would end e2');
  const { code, stdout } = await reins(
    'flow',
    '--video',
    '--json',
    'tap label=Apply',
    'do {tap: {label: Pay}, timeout: 0}',
  );
  const { recording, ...result } = JSON.parse(stdout);
  expect([code, result, recording.ok]).toMatchObject([
    1,
    { schema: 'reins.flow.v1', status: 'failed', passed: 1 },
    true,
  ]);
  expect(readFileSync(join(cwd, recording.file)).subarray(4, 8).toString()).toBe('ftyp');
});

test('does not send a command again when its owner dies, and gives way to another build', async () => {
  const [taps, first] = [[], Promise.withResolvers()];
  const holds = (request) => first.resolve(taps.push(request.url));
  const page = `<button onclick="const call = new XMLHttpRequest(); call.open('GET', '/pay', false); call.send()">Pay</button>`;
  const { device, pid, cwd } = await opened({ '/': page, '/pay': holds });
  const tap = device('tap', 'label=Pay');
  await first.promise;
  process.kill(pid, 'SIGKILL');
  expectRefusal(await tap, 1, 'uncertain');
  expectRefusal(await device('look'), 0, 'button "Pay"');
  expect(
    await ask(addressOf(cwd, 'daemon'), {
      build: 'other',
      command: 'device',
      args: ['tap', 'label=Pay'],
      cwd,
      env: {},
    }),
  ).toBeNull();
  expectRefusal(await device('status'), 0, 'No session');
  expect(taps).toHaveLength(1);
});

test('the shell takes the same verbs from a pipe, and goes on after a failure', async () => {
  const { child, ended } = startCli(
    ['repl', '--url', await servePages({ '/': ORDER })],
    tempFolder({}),
  );
  child.stdin.end('\ntap label=Apply\nlook --within @order.total\ntree\ntpa\ntap label=Apply\n');
  const { code, output } = await ended;
  expect(output).toMatch(
    /Seed order[^]*\nok\n[^]*"Total 1" @order.total\n[^]*\[\d+, \d+, \d+, \d+\][^]*"tpa"[^]*line 5/,
  );
  expect([code, output.includes('Total 2')]).toEqual([2, false]);
});

test('`init --agent` writes a small skill, and nothing else', async () => {
  const cwd = tempFolder({ '.claude/skills/reins/SKILL.md': 'old' });
  expectRefusal(await runCli(['init', '--agent', 'claude,codx'], { cwd }), 2, 'codex');
  expectRefusal(
    await runCli(['init', '--agent', 'claude,codex,opencode'], { cwd }),
    0,
    '.opencode',
  );
  for (const folder of ['.claude', '.agents', '.opencode']) {
    const skill = readFileSync(join(cwd, folder, 'skills/reins/SKILL.md'));
    expect([skill.length < 4000, String(skill)]).toEqual([
      true,
      expect.stringMatching(/version: ['"]\d/),
    ]);
  }
  expect(existsSync(join(cwd, 'reins.config.yaml'))).toBe(false);
});
