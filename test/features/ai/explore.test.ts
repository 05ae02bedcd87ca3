import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectRefusal, stored } from '../../hosts/cli/cli.ts';
import { projectFor, servePages } from './projects.ts';
import { act, check, DONE } from './stand-ins.ts';

const GREETER =
  '<input aria-label="Name" id="who"><button onclick="out.textContent = `Hello ${who.value}`">Greet</button><p id="out" data-testid="out">Nobody</p>';
const FLUID = `# Greetings
- name: Greet
  data: [{ who: Mina }, { who: Omar }]
  steps:
    - explore: Greet \${row.who}
    # Still there
    - assert: [{ exists: { label: Greet } }]
`;
const greets =
  (more) =>
  ({ goal, ref }) => {
    const who = goal.replace('Greet ', '');
    return [act('fill', ref('"Name"'), who), act('tap', ref('"Greet"')), ...more(ref, who), DONE];
  };
const project = async (script, text = FLUID) =>
  projectFor(await servePages({ '/': GREETER }), script, { files: { 'scenarios/a.yaml': text } });

test('`run` refuses an explore step until it is pinned, with its comments and tokens', async () => {
  const { reins, withoutKey, read } = await project([
    greets((ref, who) => [check('text', ref('@out'), `Hello ${who}`)]),
  ]);
  expectRefusal(await withoutKey('run'), 2, 'a.yaml:5:', 'reins explore --pin');
  expectRefusal(await reins('explore', 'scenarios/a.yaml', '--pin'), 0, 'Pinned 1 goal');
  expect(read('scenarios/a.yaml')).toMatchInlineSnapshot(`
    "# Greetings
    - name: Greet
      data: [{ who: Mina }, { who: Omar }]
      steps:
        - fill: { into: { role: textbox, label: Name }, text: "\${row.who}" }
          from: "Greet \${row.who}"
        - tap: { role: button, label: Greet }
        - assert:
            - text: { sel: { id: out }, equals: "Hello \${row.who}" }
        # Still there
        - assert: [{ exists: { label: Greet } }]
    "
  `);
  expectRefusal(await withoutKey('run'), 0, 'PASS');
});

test('a goal that rests on the model alone is advice, and stays fluid', async () => {
  const { reins, read, cwd } = await project([greets(() => [])]);
  expectRefusal(
    await reins('explore', 'scenarios/a.yaml', '--pin'),
    1,
    "met on the model's word alone",
    'no check bears it out',
  );
  expect(read('scenarios/a.yaml')).toBe(FLUID);
  expect(JSON.parse(stored(cwd, 'manifest.json'))).toMatchObject({
    advisory: true,
    usage: { calls: 2 },
  });
  const [run] = readdirSync(join(cwd, 'runs'));
  expect(readdirSync(join(cwd, 'runs', run)).filter((name) => /junit|ctrf/.test(name))).toEqual([]);
});

test('`triage --ai` stores its advice beside the verdict, and its fix is a diff until --write', async () => {
  const flow = '- name: Greet\n  steps:\n    - tap: { label: GREET }\n      timeout: 0.2\n';
  const advises = ({ ref, evidence }) => ({
    value: {
      blame: 'test',
      explanation: 'It is <b>renamed</b>.',
      evidence: [evidence[0], 'made-up.png'],
      fix: { kind: 'retarget', ref: ref('"Greet"') },
    },
  });
  const { reins, read, cwd } = await project([advises], flow);
  expectRefusal(await reins('run'), 1, 'FAIL');
  const { advice } = JSON.parse((await reins('triage', '--ai', '--json')).stdout);
  expect(advice).toMatchObject({
    blame: 'test',
    evidence: [expect.any(String)],
    fix: { before: '{ label: GREET }', weakens: false },
  });
  expect(read('scenarios/a.yaml')).toBe(flow);
  expect(stored(cwd, 'report.html')).toContain('It is \\u003cb>renamed');
  expect(JSON.parse(stored(cwd, 'manifest.json')).ok).toBe(false);
  expectRefusal(await reins('triage', '--ai', '--write', '--rerun'), 0, 'It now passes.');
  expect(read('scenarios/a.yaml')).toContain('label: Greet');

  const reworded = await project([advises], flow.replace('GREET', 'Salute'));
  expectRefusal(await reworded.reins('run'), 1, 'FAIL');
  const { output } = await reworded.reins('triage', '--ai', '--write');
  expect(output).toContain('may mean another action');
  expect(output).not.toContain('Similar: textbox');
  expect(reworded.read('scenarios/a.yaml')).toContain('label: Salute');
});
