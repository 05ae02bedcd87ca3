import { join } from 'node:path';
import { parse } from 'yaml';
import { expect, test, vi } from 'vitest';
import { parseAddress } from '../../core/project/config/address.ts';
import { ciWorkflow } from '../../core/project/ci-workflow.ts';
import { readUserFile } from '../../core/base/files.ts';
import { chooseTarget, loadEnvironment, parseProject } from '../../core/project/project.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';

const CONFIG = join(process.cwd(), 'reins.config.yaml');
const project = (more = '', file = CONFIG) =>
  parseProject(
    `targets:\n  web:\n    platform: Web\n    app: { url: localhost:3000 }\n${more}`,
    file,
  );

test('fills in the defaults', () => {
  expect(project().targets).toMatchObject([
    {
      url: 'http://localhost:3000/',
      idAttribute: 'data-testid',
      timeout: 5,
      keep: 'all',
      browser: { viewport: { width: 1280, height: 720 }, locale: 'en-US' },
    },
  ]);
});

test.each(['390x844', '390 × 844', '{ width: 390, height: "844" }'])(
  'reads the viewport %s',
  (size) => {
    expect(
      project(`    runs_on: { browser: { viewport: ${size} } }`).targets[0].browser.viewport,
    ).toEqual({ width: 390, height: 844 });
  },
);

test.each([
  [
    '    run: { timeuot: 3 }',
    'reins.config.yaml:5:12: Unknown key "timeuot". Did you mean "timeout"?',
  ],
  [
    '    runsOn: { browser: { timezone: Mars } }',
    '"timezone" must be a time zone such as Europe/Paris',
  ],
  ['    run: { secrets: [my-key] }', 'must be the name of an environment variable'],
  ['  other: { platform: web }', '5:10: A web target needs its address'],
  ['    baseUrl: http://a.test', 'app.url is given twice'],
])('refuses %s', (line, message) => {
  expect(() => project(line)).toThrow(message);
});

test('asks which target is meant, and suggests a misspelt one', () => {
  const two = project('  demo: { platform: fake }');
  expect(() => chooseTarget(two, undefined)).toThrow('several targets: web, demo');
  expect(() => chooseTarget(two, 'dmeo')).toThrow('Did you mean "demo"?');
});

test.each([
  [' localhost:3000 ', 'http://localhost:3000/'],
  ['127.0.0.1:8080/a', 'http://127.0.0.1:8080/a'],
  ['example.com/cart', 'https://example.com/cart'],
  ['HTTP://Example.com', 'http://example.com/'],
  ['file:///etc/hosts', undefined],
  ['not an address', undefined],
  ['', undefined],
])('reads the address %j', (typed, url) => {
  expect(parseAddress(typed)).toBe(url);
});

test('a .env fills only what is unset or empty, however it was saved', async () => {
  vi.stubEnv('REINS_TEST_SET', 'kept');
  vi.stubEnv('REINS_TEST_EMPTY', '');
  const folder = tempFolder({
    '.env': '\ufeffREINS_TEST_EMPTY="a #b"\r\n# note\r\nexport REINS_TEST_SET=lost\r\n',
  });
  expect(await loadEnvironment([folder])).toMatchObject({
    REINS_TEST_SET: 'kept',
    REINS_TEST_EMPTY: 'a #b',
  });
});

test.each([
  ['PW=Summer#2027', 'Summer#2027'],
  ['PW=#2027#', '#2027#'],
  ['export PW = Summer#2027 # until autumn\r\n', 'Summer#2027'],
  ['PW=Summer # comment', 'Summer'],
  ['##PW=old\nPW="Summer #2027"#comment', 'Summer #2027'],
  [`PW='say "hi"#1'`, 'say "hi"#1'],
])('the .env line %j gives %j', async (line, value) => {
  expect(await loadEnvironment([tempFolder({ '.env': line })], {})).toEqual({ PW: value });
});

test('a .env value that its own quote would cut is refused by name, and never shown', async () => {
  const folder = tempFolder({ '.env': "PW='Summer's2027'" });
  await expect(loadEnvironment([folder], {})).rejects.toThrow(
    /^(?!.*(Summer|2027'))The value of PW in .*\.env goes on after its closing '/,
  );
  expect(await loadEnvironment([folder], { PW: 'set' })).toEqual({ PW: 'set' });
});

test('refuses a file that is not UTF-8, or is too large', async () => {
  const folder = tempFolder({
    latin: Buffer.from('caf\xe9', 'latin1'),
    large: ' '.repeat(10 * 1024 * 1024 + 1),
  });
  await expect(readUserFile(join(folder, 'latin'))).rejects.toThrow('is not UTF-8 text');
  await expect(readUserFile(join(folder, 'large'))).rejects.toThrow('over the limit of 10 MB');
});

test("a workflow goes to the repository's root, with its secrets and a quoted target", () => {
  const repository = tempFolder({ '.git/HEAD': '' });
  const nested = project(
    '  "a b; c": { platform: fake }',
    join(repository, 'e2e', 'reins.config.yaml'),
  );
  const { path, text } = ciWorkflow('github', nested, [nested.targets[1]], ['PIN']);
  expect(path).toBe(join(repository, '.github/workflows/reins.yml'));
  expect(parse(text).jobs.reins.steps).toContainEqual({
    run: "npx --no reins run --target 'a b; c'",
    'working-directory': 'e2e',
    env: { PIN: '${{ secrets.PIN }}' },
  });
});
