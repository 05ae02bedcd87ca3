import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { REPOSITORY } from '../../e2e/fixtures/processes.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { expectRefusal, FAKE_CONFIG, flow, runCli } from './cli.ts';

const web = useWeb();
const buttons = (...ids) => ids.map((id) => `<button data-testid=${id}>Go</button>`).join('');

describe('doctor', () => {
  const project = (url, run = '{}', top = '') =>
    tempFolder({
      'reins.config.yaml': `${top}\ntargets:\n  app: { platform: web, app: { url: "${url}", idNamespaces: [cart] }, run: ${run} }`,
    });

  test.each([
    [
      `${buttons('cart.a', 'cart.b', 'nav.c')}<a href=/>Help</a>`,
      0,
      /Partial: idCoverage 0.75, namespaceConformance 0.67, duplicateIds 0, named 1.00\nFlows can still.*\n.*\n {2}"Help" {2}link {2}\[.*\n.*\n {2}nav\.c\n$/,
    ],
    [buttons('cart.a', 'cart.a'), 1, /Blocked: .*duplicateIds 1.*\n.*\n {2}cart\.a\n$/],
  ])('where the config asks for ids, grades %s', async (page, code, grade) => {
    web.serve(page);
    const cwd = project(web.url, '{}', 'doctor: { idCoverageOk: 0.9 }');
    const result = await runCli(['doctor'], { cwd });
    expect(result.stdout).toMatch(/^✓ chromium \d/m);
    expect(result.stdout).toMatch(grade);
    expect(result.code).toBe(code);
  });

  test.each([
    [
      '<label>Note <input></label><button>Save</button><a href=/>Help</a>',
      0,
      /\nReady: idCoverage 0.00.* named 1.00\n$/,
    ],
    [
      '<button></button>'.repeat(3),
      1,
      /\nBlocked: .* named 0.00\n.*\nControls that only a fragile selector names:/,
    ],
  ])('otherwise grades by names: %s', async (page, code, grade) => {
    web.serve(page);
    const { stdout, code: exit } = await runCli(['doctor'], { cwd: project(web.url) });
    expect([stdout, exit]).toEqual([expect.stringMatching(grade), code]);
  });

  test('lists every fault with its remedy', async () => {
    const cwd = project(await deadAddress(), '{ secrets: [REINS_TEST_UNSET] }');
    const result = await runCli(['doctor'], { cwd });
    expect(result.stdout).toMatch(
      /✗ .*REINS_TEST_UNSET.*\n {2}Try: [^]*✗ Cannot reach.*\n {2}Try: /,
    );
    expect(result.code).toBe(1);
  });

  test('--scenario lists what the target lacks, and --environment-only grades nothing', async () => {
    const cwd = tempFolder({
      'reins.config.yaml': FAKE_CONFIG,
      'f.yaml': flow('press: A', 'navigate: /a'),
    });
    const result = await runCli(['doctor', '--scenario', 'f.yaml', '--environment-only'], { cwd });
    expectRefusal(result, 1, '✗ f.yaml:4: navigate needs', '✓ fake');
    expect(result.stdout).not.toContain('idCoverage');
  });
});

test.each([
  ['schema', 'scenarios/cart.yaml', 'tap:', 'tpa:'],
  ['config schema', 'reins.config.yaml', 'platform: web', 'platform: ios'],
])("reins %s takes the demo's %s, and refuses a mistake", async (command, file, right, wrong) => {
  const { stdout } = await runCli(command.split(' '), { cwd: tempFolder({}) });
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(stdout));
  const text = readFileSync(join(REPOSITORY, 'resources/demo', file), 'utf8');
  expect([text, text.replace(right, wrong)].map((one) => isValid(parse(one)))).toEqual([
    true,
    false,
  ]);
});

test('the manual names every command and flag that the help does', async () => {
  const manual = globSync(join(REPOSITORY, 'docs/{guides,reference}/*.md'))
    .map((page) => readFileSync(page, 'utf8'))
    .join('\n');
  const help = async (...command) =>
    (await runCli([...command, '--help'], { cwd: REPOSITORY })).stdout;
  const commands = (await help()).match(/(?<=^ {2})(?!help)[a-z]+/gm);
  expect(commands).toContain('merge');
  for (const command of commands) {
    const text = await help(command);
    expect(text).toContain(`Example:\n  reins ${command}`);
    const words = [`reins ${command}`, ...text.match(/(?<=^ {2}(-\w, )?)--[a-z-]+/gm)];
    expect(words.filter((word) => !new RegExp(`${word}(?![a-z-])`).test(manual))).toEqual([]);
  }
});
