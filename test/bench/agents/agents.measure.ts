import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../features/agent/mcp-client.ts';
import { browserPath, CLI, REPOSITORY, runCli } from '../../e2e/fixtures/processes.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { APPS, servePage } from '../speed/apps.ts';
import { interleaved } from '../speed/whole-process.ts';
import { TASKS } from './tasks.ts';

const PEER = join(REPOSITORY, 'node_modules/@playwright/mcp/cli.js');

/** The ref of the line that holds the last text, after lines that hold the others. */
function refIn(screen, texts) {
  let lines = screen.split('\n');
  for (const text of texts) {
    const at = lines.findIndex(
      (line) =>
        (text.test?.(line) ?? line.includes(text)) &&
        !/\bgeneric\b|^- e\d|e\d+ text /.test(texts.at(-1) === text ? line : ''),
    );
    if (at < 0) throw new Error(`No line holds ${text}:\n${screen}`);
    lines = lines.slice(at);
  }
  return /\b(?:f\d+)?e\d+\b/.exec(lines[0])[0];
}

/** One call a turn. Its answer is what changed, so the agent knows the lines of every answer. */
async function withReins(url, turns) {
  const { call, meter, client } = await connect([CLI, 'mcp'], tempFolder({}));
  let answer = await call('session', { action: 'start', url });
  let screen = answer;
  for (const turn of turns) {
    const steps = turn.flatMap(([verb, texts, value]) => {
      if (verb === 'wait') return `wait {labelMatches: ${value}}`;
      const ref = refIn(screen, texts);
      if (verb === 'tap') return `tap ${ref}`;
      return [`type ${ref} ${value}`, ...(verb === 'submit' ? ['press Enter'] : [])];
    });
    answer = await call('flow', { steps });
    screen = `${answer}\n${screen}`;
  }
  await client.close();
  return { ...meter, answer };
}

/** The peer's shortest way: no optional argument, fields filled in one call, and one snapshot a turn. */
async function withPeer(url, turns) {
  const flags = [
    '--headless',
    '--isolated',
    '--no-sandbox',
    '--executable-path',
    await browserPath(),
  ];
  const { call, meter, client } = await connect([PEER, ...flags], tempFolder({}));
  await call('browser_navigate', { url });
  let answer = await call('browser_snapshot');
  for (const turn of turns) {
    const fields = turn
      .filter(([verb]) => verb === 'type')
      .map(([, texts, value]) => ({
        target: refIn(answer, texts),
        name: '',
        type: 'textbox',
        value,
      }));
    if (fields.length > 0) await call('browser_fill_form', { fields });
    for (const [verb, texts, text] of turn) {
      if (verb === 'wait') await call('browser_wait_for', { text });
      if (verb === 'tap') await call('browser_click', { target: refIn(answer, texts) });
      if (verb === 'submit')
        await call('browser_type', { target: refIn(answer, texts), text, submit: true });
    }
    answer = await call('browser_snapshot');
  }
  await client.close();
  return { ...meter, answer };
}

test('five tasks over MCP take at most half the bytes of @playwright/mcp', async () => {
  const rows = [];
  for (const { name, app, turns, shows } of TASKS) {
    using served = await APPS[app]();
    const [reins, peer] = [await withReins(served.url, turns), await withPeer(served.url, turns)];
    for (const { answer } of [reins, peer]) expect(answer).toContain(shows);
    rows.push({
      name,
      tools: reins.tools,
      calls: reins.calls,
      peerTools: peer.tools,
      peerCalls: peer.calls,
    });
    expect.soft(reins.tools + reins.calls, name).toBeLessThanOrEqual((peer.tools + peer.calls) / 2);
  }
  console.table(rows);
});

test('a warm `device tap` beside a bare start of Node', async () => {
  using page = await servePage(
    '<!doctype html><button onclick="out.value++">Add</button><output id="out">0</output>',
  );
  const cwd = tempFolder({});
  await runCli(['device', 'start', '--url', page.url], { cwd });
  onTestFinished(() => runCli(['device', 'stop'], { cwd }));
  const tap = { args: [CLI, 'device', 'tap', 'label=Add'], cwd };
  const [reins, bare] = await interleaved([tap, { args: ['-e', '0'] }], 31);
  console.log(
    `device tap: ${reins.toFixed(3)} s, ${(reins / bare).toFixed(1)} × ${bare.toFixed(3)} s`,
  );
  expect((await runCli(['device', 'look'], { cwd })).stdout).toContain('31');
  expect(reins / bare).toBeLessThan(3);
});
