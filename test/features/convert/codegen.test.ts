import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codeOf } from '../../../core/features/convert/codegen/emitters.ts';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { testTarget } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { AWKWARD_FLOW, everythingFor } from './samples.ts';

// The soak tests give these files to each language's parser.
test.each([
  ['robot', 'robot'],
  ['xcuitest', 'swift'],
  ['uiautomator', 'kt'],
])('%s writes what has been checked', async (emitter, extension) => {
  const target = testTarget();
  target.device.appId = 'org.example.shop';
  for (const [name, text] of Object.entries({
    Everything: everythingFor(emitter),
    Awkward: AWKWARD_FLOW,
  })) {
    const { code, gaps } = await codeOf(
      { text, file: 'a.yaml' },
      emitter,
      target,
      `${name}.${extension}`,
    );
    expect(gaps).toEqual([]);
    await expect(code).toMatchFileSnapshot(`generated/${name}.${extension}`);
  }
});

test('a step that the framework lacks is listed with its line, and with --partial fails the test', async () => {
  const cwd = tempFolder({
    'a.yaml': '- name: A\n  steps:\n    - tap: { id: a }\n    - hover: { id: a }\n',
  });
  const codegen = (...args) =>
    runCli(['codegen', 'a.yaml', '--emit', 'xcuitest', '-o', 'CartTests.swift', ...args], { cwd });
  expectRefusal(await codegen(), 2, 'a.yaml:4: hover { id: a }', 'XCUITest', '--partial');
  expect(existsSync(join(cwd, 'CartTests.swift'))).toBe(false);
  expectRefusal(await codegen('--partial'), 0, 'a.yaml:4');
  expectRefusal(await codegen('--partial'), 2, 'exists', '--force');
  expect(readFileSync(join(cwd, 'CartTests.swift'), 'utf8')).toMatch(
    /class CartTests: [^]*XCTFail\("hover/,
  );
});

test('params that Robot would take for one stay apart', async () => {
  const text = `components:
  go: { params: [a_b, aB], steps: [navigate: "/\${params.aB}/\${params.a_b}"] }
scenarios: [{ name: A, steps: [use: { component: go, with: { a_b: x, aB: y } }] }]`;
  const { code } = await codeOf({ text, file: 'a.yaml' }, 'robot', testTarget());
  expect(code).toMatch(
    /\{param_a_b\} +\$\{param_aB_no2\}[^]*\/\$\{param_aB_no2\}\/\$\{param_a_b\}/,
  );
});
