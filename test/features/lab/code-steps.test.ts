import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html, serve } from '../../fixtures/http.ts';
import { configOf } from '../../fixtures/project.ts';
import { scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { runCli } from '../../hosts/cli/cli.ts';

const LONG = { timeout: 120_000 };
const NOTE = `require('fs').appendFileSync('notes', process.argv[2] + ' ')`;
const HOOKS = `setup: [exec: [node, note.js, start]]
cleanup: [{ on: always, steps: [exec: [node, note.js, end]] }]`;

async function projectOf(page, steps) {
  const url = await serve((request, response) => html(page())(request, response));
  const cwd = tempFolder({
    'reins.config.yaml': configOf('', url),
    'note.js': NOTE,
    'scenarios/a.yaml': scenarioOf(steps, HOOKS),
  });
  return {
    reins: (...args) => runCli(args, { cwd }),
    notes: () => readFileSync(join(cwd, 'notes'), 'utf8'),
  };
}

test('check never overlaps the replays of a flow that runs a program', LONG, async () => {
  const { reins, notes } = await projectOf(
    () => '<h1>Tea</h1>',
    '- assert: [exists: { role: heading }]',
  );
  expect(await reins('check', 'scenarios/a.yaml')).toMatchObject({ code: 0 });
  expect(notes()).toMatch(/^(start end ){3,}$/);
});

test('repair does not run a program again for the selector of its `extract`', LONG, async () => {
  let id = 'total';
  const { reins, notes } = await projectOf(
    () => `<h1>Tea</h1><label>Total <input data-testid=${id} value=7></label>`,
    '- { exec: [node, note.js, pay], timeout: 3, extract: { sum: { sel: { id: total } } } }',
  );
  expect(await reins('run')).toMatchObject({ code: 0 });
  id = 'order-total';
  expect(await reins('run')).toMatchObject({ code: 1 });
  const { code, stdout } = await reins('repair', '--write');
  expect(code, stdout).toBe(0);
  expect(notes()).toMatch(/^(start pay end ){3,}$/);
});
