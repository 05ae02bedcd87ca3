import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { convert } from '../../../core/features/convert/import/convert.ts';
import { fromXpath } from '../../../core/features/convert/import/web-selectors.ts';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { runYaml } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { RECORDING } from './recording.ts';
import { side } from './sources.ts';

const web = useWeb();
const converted = (text, files = {}) =>
  convert({ file: 'a', text }, { read: (file) => files[file.split(/[/\\]/).at(-1)] });
const titled = (title) => `  expect: [{ title: { equals: ${JSON.stringify(title)} } }]\n`;

test('a Maestro flow runs, with its sub-flows, variables and whole-text regexes', async () => {
  const { text, unconverted } = converted(
    `url: ${web.url}
env: { TEA: Sencha }
---
- launchApp
- runFlow: { file: parts/add.yaml, env: { WHAT: "\${TEA}" } }
- tapOn: { text: Cookies, optional: true }
- assertVisible: "total: $8.50 (net)"
- assertVisible: Total.*
- assertNotVisible: Total
- runFlow: { when: { notVisible: Nothing }, commands: [tapOn: { id: "fi.*" }, inputText: "\${WHO || 'Mina'}"] }
- copyTextFrom: { id: total }
- pasteText
- assertTrue: \${TEA == 'Sencha'}
`,
    { 'add.yaml': 'url: a\n---\n- tapOn: add ${WHAT}' },
  );
  expect([text, unconverted]).toMatchInlineSnapshot(`
    [
      "# Lost: On a page, an element that is scrolled out of view counts as visible.
    # Lost: Except on Android, a text is not looked for in what a field holds. \`value\` does that.
    components:
      add:
        params: [WHAT]
        steps:
          - tap: { labelMatches: "(?i)^add \${params.WHAT}$" }
    scenarios:
      - name: a
        data: [{ TEA: Sencha }]
        steps:
          # launchApp: a scenario starts its app, as its preconditions say.
          - use: { component: add, with: { WHAT: "\${row.TEA}" } }
          - if:
              condition: { exists: { labelMatches: (?i)^Cookies$ } }
              then:
                - tap: { labelMatches: (?i)^Cookies$ }
          - assert:
              - exists: { labelMatches: "(?i)^(?:total: $8.50 (net)|total: \\\\$8\\\\.50 \\\\(net\\\\))$" }
          - assert:
              - exists: { labelMatches: (?i)^Total.*$ }
          - assert:
              - exists: { labelMatches: (?i)^Total$, negate: true }
          - if:
              condition: { exists: { labelMatches: (?i)^Nothing$, negate: true } }
              then:
                - tap: { css: '[id^="fi" i], [aria-label^="fi" i]:not([id]), [name^="fi" i]:not([id],[aria-label]), [title^="fi" i]:not([id],[aria-label],[name]), [for^="fi" i]:not([id],[aria-label],[name],[title]), [data-testid^="fi" i]:not([id],[aria-label],[name],[title],[for])' }
                - type: { text: Mina }
          - wait: { for: { css: '[id="total" i], [aria-label="total" i]:not([id]), [name="total" i]:not([id],[aria-label]), [title="total" i]:not([id],[aria-label],[name]), [for="total" i]:not([id],[aria-label],[name],[title]), [data-testid="total" i]:not([id],[aria-label],[name],[title],[for])' } }
            extract: { copiedText: { sel: { css: '[id="total" i], [aria-label="total" i]:not([id]), [name="total" i]:not([id],[aria-label]), [title="total" i]:not([id],[aria-label],[name]), [for="total" i]:not([id],[aria-label],[name],[title]), [data-testid="total" i]:not([id],[aria-label],[name],[title],[for])' }, prop: text } }
          - type: { text: "\${vars.copiedText}" }
          - assert:
              - compare: { text: "\${row.TEA}", equals: Sencha }
    ",
      [],
    ]
  `);
  const page = `<button onclick="total.hidden = false">Add Sencha</button><button>Add Sencha twice</button><p id="total" data-testid="total" hidden>Total: $8.50 (net)</p><input data-testid="field" oninput="document.title = value">`;
  expect(
    (await runYaml(`${text}  ${titled('MinaTotal: $8.50 (net)')}`, web.serve(page))).failures,
  ).toEqual([null]);
});

test.each([
  ['//*[@id="a"]/div[2]//a', { css: '#a > div:nth-of-type(2) a' }],
  [
    `(//input[@type='text' and contains(@class, "b")])[3]`,
    { css: 'input[type="text"][class*="b"]', index: 2 },
  ],
  ["//*[text()='A / [b]']", { label: 'A / [b]' }],
  ["//b[@data-testid='x']", { id: 'x' }],
  ["//a[@b='c'][2]", undefined],
  ["//a[.='b']/..", undefined],
  ['//a/following-sibling::b', undefined],
])('the XPath %s', (xpath, selector) => expect(fromXpath(xpath, 'data-testid')).toEqual(selector));

test('what has no equivalent is listed with its line, and stands as a step that fails', async () => {
  const cwd = tempFolder({
    'a.side': side({
      A: [['open', '/'], ['ofAPlugin', 'a > 1'], ['click', 'id=b'], ['end'], ['click', 'id=c']],
    }),
    'a.yaml':
      'appId: a\n---\n- back\n- evalScript: ${output.a = 1}\n- runFlow: gone.yaml\n- runFlow: a.yaml\n',
  });
  const listed = [
    '3 of 5 commands',
    'a.side:23: ofAPlugin | a > 1',
    'a.yaml:4: { evalScript',
    'Cannot read gone.yaml',
    'in a circle',
  ];
  expectRefusal(await runCli(['import', 'a.side', 'a.yaml', '-o', 'out'], { cwd }), 1, ...listed);
  expect(readFileSync(join(cwd, 'out/a.yaml'), 'utf8').match(/- \w+/g)).toEqual([
    '- name',
    '- navigate',
    '- manual',
    '- tap',
    '- manual',
    '- tap',
  ]);
  expectRefusal(await runCli(['lint', 'out'], { cwd }), 0, 'ok');
});

test.each([
  [JSON.stringify(RECORDING('http://a.test/', '')).slice(0, -40), 'cut short or damaged'],
  ['appId: a\n---\n- tapOn: "Pa', 'b:3: it is cut short'],
  ['appId: a\n', 'no commands follow'],
  ['{ "name": "a package" }', 'neither `steps` nor `tests`'],
  ['{ "tests": [{ "name": "a" }] }', 'tests.0.commands is missing'],
  ['- name: A\n  steps: [back: {}]', 'of Reins already'],
  ['<html></html>', 'in no format'],
  ['', 'is empty'],
])('%j is refused, and no file of the batch is written', async (text, cause) => {
  const cwd = tempFolder({ a: 'appId: a\n---\n- back', b: text });
  expectRefusal(await runCli(['import', 'a', 'b'], { cwd }), 2, cause);
  expect(readdirSync(cwd)).toEqual(['a', 'b']);
});
