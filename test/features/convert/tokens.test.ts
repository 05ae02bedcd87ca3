import { expect, test } from 'vitest';
import { codeOf } from '../../../core/features/convert/codegen/emitters.ts';
import { runCli, runJson } from '../../hosts/cli/cli.ts';
import { configOf } from '../../fixtures/project.ts';
import { scenarioOf, testTarget } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { underPlaywright } from './under-playwright.ts';

const web = useWeb();

const COMPONENTS = `components:
  shows:
    params: [price]
    steps: [assert: [exists: { labelMatches: '^Total \${params.price}$' }]]
  fits:
    params: [pattern]
    steps: [assert: [exists: { labelMatches: '\${params.pattern}' }]]
scenarios:
`;
const row = (cell) => `data: [{ x: '${cell}' }]`;
const shows = (price) => `- use: { component: shows, with: { price: '${price}' } }`;
const exists = (selector) => `- assert: [exists: { ${selector} }]`;
const CASES = [
  ['Passes with a row', exists("labelMatches: '\\ATotal ${row.x}'"), row('(8.50)')],
  ['Fails with a dot for any', exists("labelMatches: 'Stock ${row.x}'"), row('8.50')],
  ['Passes with a param', shows('(8.50)')],
  ['Passes with a row through a param', shows('${row.x}'), row('(8.50)')],
  ['Passes with a variable through a param', shows('${vars.price}')],
  ['Passes with a secret', exists("labelMatches: 'Total ${secrets.PRICE}'")],
  ['Passes with a whole pattern', "- use: { component: fits, with: { pattern: 'Stock 8.50' } }"],
  ['Passes with a glob', exists("idMatches: 'row.${row.x}*'"), row('[1]')],
  ['Fails with a star for any', exists("idMatches: 'row.${row.x}'"), row('*')],
  ['Passes with CSS', exists(`css: '#item-\${row.x}[title="\${vars.size}"]'`), row('8.50')],
  ['Passes with a status that is asked for', '- http: { url: /missing, status: 404 }'],
  ['Fails with one that is not', '- http: { url: /missing }'],
];

test('a value in a pattern is text, in Reins and in the exported test alike', async () => {
  web.serve(`<p data-testid="row.[1].total">Total (8.50)</p>
    <p id="item-8.50" title='12" pot'>Stock 8150</p>`);
  const vars = `vars: { price: (8.50), size: '12" pot' }`;
  const env = { PRICE: '(8.50)' };
  const cwd = tempFolder({
    'reins.config.yaml': configOf(`run: { secrets: [PRICE], ${vars} }`, web.url),
    'scenarios/a.yaml':
      COMPONENTS +
      CASES.map(([name, step, keys]) => {
        const isBrief = name.startsWith('Fails') && step.includes('assert');
        return scenarioOf(isBrief ? `${step}\n  timeout: 0.2` : step, keys, name);
      }).join(''),
  });
  const expected = CASES.map(([name]) => (name.startsWith('Fails') ? expect.any(String) : null));
  const { manifest } = await runJson([], { cwd, env });
  expect(manifest.scenarios.map(({ failure }) => failure)).toEqual(expected);
  const { stdout } = await runCli(['codegen', 'scenarios/a.yaml'], { cwd });
  const results = await underPlaywright(stdout, { cwd, env });
  expect(results.map(({ error }) => error)).toEqual(expected);
}, 120_000);

const generated = (text, emitter) => codeOf({ text, file: 'a.yaml' }, emitter, testTarget());

test.each([
  ['uiautomator', 'Regex("Total ${Pattern.quote(lookUp(vars, "x"))}")'],
  ['xcuitest', '"Total \\(NSRegularExpression.escapedPattern(for: lookUp(vars, "x")))"'],
])('%s quotes the value', async (emitter, quoted) => {
  const step = "- assert: [text: { sel: { id: a }, matches: 'Total ${vars.x}' }]";
  const { code, gaps } = await generated(scenarioOf(step), emitter);
  expect(gaps).toEqual([]);
  expect(code).toContain(quoted);
});

test('a pattern that is passed on with a token inside is listed as a gap', async () => {
  const step = "- use: { component: fits, with: { pattern: '^Total ${vars.x}' } }";
  const { gaps } = await generated(COMPONENTS + scenarioOf(step), 'playwright');
  expect(gaps).toMatchObject([{ message: expect.stringContaining('with a token inside') }]);
});
