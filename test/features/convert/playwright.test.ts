import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../hosts/cli/cli.ts';
import { json } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { CASES, PAGES, STORED } from '../../language/steps/assertion-cases.ts';
import { AWKWARD, AWKWARD_FLOW } from './samples.ts';
import { underPlaywright } from './under-playwright.ts';

const web = useWeb();
const LONG = { timeout: 240_000 };

async function generated(flow, files = {}) {
  const all = { 'reins.config.yaml': configOf('', web.url), 'scenarios/a.yaml': flow, ...files };
  const cwd = tempFolder(all);
  const { code, stdout, stderr } = await runCli(['codegen', 'scenarios/a.yaml'], { cwd });
  expect([code, stderr]).toEqual([0, '']);
  return { all, cwd, results: await underPlaywright(stdout, { cwd }) };
}

const verdicts = (results) =>
  results.map(({ title, error }) => `${title}: ${error ? 'Fails' : 'Passes'}`);

test('each assertion holds and fails where it does in Reins', LONG, async () => {
  const cases = Object.entries(CASES)
    .flatMap(([kind, [holding, ...failing]]) => [
      ...holding.map((args) => [`${kind}: ${args}`, 'Passes']),
      ...failing.map(([args, reason]) => [`${kind}: ${args}`, 'Fails', reason]),
    ])
    .filter(([entry]) => !/^(message|drift|contract)/.test(entry));
  web.serve(PAGES);
  const ready = '{ assert: [{ download: { nameMatches: csv } }] }';
  const flow = cases.map(
    ([entry, verdict]) =>
      `- { name: ${JSON.stringify(`${verdict} ${entry}`)}, steps: [${ready}, { assert: [${entry}], timeout: ${verdict === 'Fails' ? 0.2 : 9} }] }\n`,
  );
  const { results } = await generated(flow.join(''), STORED);
  expect(verdicts(results)).toEqual(
    cases.map(([entry, verdict]) => `${verdict} ${entry}: ${verdict}`),
  );
});

test(
  'steps, components, rows, mocks and tabs give the verdicts that they give in Reins',
  LONG,
  async () => {
    web.serve({
      '/': readFileSync(join(import.meta.dirname, 'steps.html'), 'utf8'),
      '/popup':
        '<button onclick="opener.out.textContent = `allowed`; window.close()">Allow</button>',
      '/api/teas': json([{ name: 'Sencha' }]),
    });
    const { all, results } = await generated(
      readFileSync(join(import.meta.dirname, 'steps.yaml'), 'utf8'),
      { 'scenarios/cup.txt': 'tea' },
    );
    const { manifest } = await runFiles(all);
    const inReins = manifest.scenarios.map(({ failure }) => failure);
    const mustFail = results.map(({ title }) =>
      title.startsWith('Fails') ? expect.any(String) : null,
    );
    expect(results.map(({ error }) => error)).toEqual(mustFail);
    expect(inReins).toEqual(mustFail);
  },
);

test('a shared sign-in is answered before the app is opened again', LONG, async () => {
  web.serve({
    '/': `<h1 id="who"></h1><script>who.textContent = localStorage.user ?? 'Nobody'</script>
      <button onclick="fetch('/session').then(() => (localStorage.user = 'Member'))">Sign in</button>`,
    '/session': (_request, response) => setTimeout(() => response.end(), 600),
  });
  const { results } = await generated(
    `- name: A member
  preconditions: { session: { component: components/sign-in.yaml } }
  steps:
    - assert: [{ exists: { label: Member } }]
`,
    { 'scenarios/components/sign-in.yaml': 'steps:\n  - tap: { label: Sign in }\n' },
  );
  expect(results).toEqual([{ title: 'A member', error: null }]);
});

test("users' text stays text", LONG, async () => {
  const seen = [];
  const buttons = AWKWARD.map((text) => `<button onclick="send()">${text}</button>`).join('');
  web.serve({
    '/': `<textarea data-testid="note" id="note"></textarea>${buttons}
      <script>function send() { const call = new XMLHttpRequest(); call.open('GET', '/seen?' + new URLSearchParams({ text: note.value }), false); call.send() }</script>`,
    '/seen': (request, response) =>
      response.end(String(seen.push(new URL(request.url, web.url).searchParams.get('text')))),
  });
  const { results } = await generated(AWKWARD_FLOW);
  expect(results).toEqual(AWKWARD.map((text) => ({ title: `${text} [row 1]`, error: null })));
  expect(seen).toEqual(AWKWARD.map((text) => `[${text}]`));
});
