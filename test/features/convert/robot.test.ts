import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { json } from '../../fixtures/http.ts';
import { configOf } from '../../fixtures/project.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { AWKWARD, AWKWARD_FLOW, everythingFor } from './samples.ts';
import { robotEnv, underRobot } from './under-robot.ts';

const web = useWeb();
const own = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');
const CODEGEN = ['codegen', 'scenarios/a.yaml', '--emit', 'robot'];

function projectOf(flow, { config = '', files = {} } = {}) {
  return tempFolder({
    'reins.config.yaml': configOf(config, web.url),
    'scenarios/a.yaml': flow,
    ...files,
  });
}

async function exported(flow, options) {
  const cwd = projectOf(flow, options);
  expect(await runCli([...CODEGEN, '-o', 'a.robot'], { cwd })).toMatchObject({ code: 0 });
  return cwd;
}

/** A test whose name starts with "Fails" must fail, and no other. */
function expectVerdicts(results, count) {
  expect(results).toEqual(
    results.map(({ title }) => ({
      title,
      error: title.startsWith('Fails') ? expect.any(String) : null,
    })),
  );
  expect(results.length).toBeGreaterThanOrEqual(count);
}

describe.skipIf(process.env.REINS_TEST_NO_ROBOT)('under Robot', { timeout: 240_000 }, () => {
  test('steps, components, rows, mocks and tabs keep their verdicts', async () => {
    web.serve({
      '/': own('steps.html'),
      '/popup':
        '<button onclick="opener.out.textContent = `allowed`; window.close()">Allow</button>',
      '/api/teas': json([{ name: 'Sencha' }]),
    });
    const cwd = await exported(own('steps.yaml'), { files: { 'scenarios/cup.txt': 'tea' } });
    expectVerdicts(await underRobot(['a.robot'], { cwd }), 14);
  });

  test('names, frames, quiet, users and secrets are as in Reins', async () => {
    let signIns = 0;
    const undone = [];
    web.serve({
      '/': own('robot.html'),
      '/frame': '<button onclick="parent.say(`framed`)">Pay</button>',
      '/slow': (_request, response) => setTimeout(() => response.end(), 400),
      '/session': (_request, response) => setTimeout(() => response.end(String(++signIns)), 300),
      '/undo': ({ url }, response) => response.end(String(undone.push(url))),
      '/echo': (request, response) => request.pipe(response),
    });
    const env = { PASSWORD: 'oolong-2049-kettle' };
    const cwd = await exported(own('robot.yaml'), { config: 'run: { secrets: [PASSWORD] }' });
    const mixed = `*** Test Cases ***
Mixes with the keywords of the Browser library
    Open The App
    Fill    into.label=Email *    text=typed
    Get Text    id=email    ==    typed
    Click    text=Save
    Assert    exists.label=Not saved
    Tap On    label=Open
    Switch Tab    urlMatches=frame
    Get Url    $=    /frame
`;
    const code = readFileSync(join(cwd, 'a.robot'), 'utf8');
    writeFileSync(join(cwd, 'a.robot'), code + mixed);
    const results = await underRobot(['a.robot'], { cwd, env });
    expectVerdicts(results, 14);
    expect([signIns, undone]).toEqual([2, ['/undo?id=7']]);
    const errorOf = (start) => results.find(({ title }) => title.startsWith(start)).error;
    expect(errorOf('Fails on an error')).toContain('Expected no match');
    expect(errorOf('Fails without showing')).toContain('[REDACTED]');
    const logs = readdirSync(join(cwd, 'robot-out'), { recursive: true })
      .map((name) => join(cwd, 'robot-out', name))
      .filter((file) => statSync(file).isFile());
    expect(logs.filter((file) => readFileSync(file, 'utf8').includes(env.PASSWORD))).toEqual([]);
  });

  test("users' text stays text", async () => {
    const seen = [];
    const buttons = AWKWARD.map((text) => `<button onclick="send()">${text}</button>`).join('');
    web.serve({
      '/': `<textarea data-testid="note" id="note"></textarea>${buttons}
        <script>function send() { fetch('/seen?' + new URLSearchParams({ text: note.value })) }</script>`,
      '/seen': (request, response) =>
        response.end(String(seen.push(new URL(request.url, web.url).searchParams.get('text')))),
    });
    // What is printed holds its helpers.
    const cwd = projectOf(AWKWARD_FLOW);
    writeFileSync(join(cwd, 'a.robot'), (await runCli(CODEGEN, { cwd })).stdout);
    const results = await underRobot(['a.robot'], { cwd });
    expect(results).toEqual(AWKWARD.map((text) => ({ title: `${text} [row 1]`, error: null })));
    expect(seen).toEqual(AWKWARD.map((text) => `[${text}]`));
  });

  test("the target's access, a phone and a skip reach the browser", async () => {
    web.serve({
      '/': ({ headers }, response) => {
        const status = headers.authorization === `Basic ${btoa('qa:oolong-2049')}` ? 200 : 401;
        response
          .writeHead(status, { 'www-authenticate': 'Basic', 'content-type': 'text/html' })
          .end(`<h1>${headers['x-stage']} ${/iPhone/.test(headers['user-agent'])}</h1>`);
      },
    });
    const config = `targets:
  web:
    platform: web
    app:
      url: ${web.url}
      headers: { x-stage: blue }
      basicAuth: { username: qa, password: "\${secrets.GATE}" }
    run: { secrets: [GATE] }`;
    const flow = `- { name: Later, skip: Not yet, steps: [manual: { label: Never }] }
- name: A phone
  preconditions: { runsOn: { browser: { emulate: iPhone 15 } } }
  steps: [assert: [exists: { label: blue true }]]`;
    const cwd = await exported(flow, { files: { 'reins.config.yaml': config } });
    expect(await underRobot(['a.robot'], { cwd, env: { GATE: 'oolong-2049' } })).toEqual([
      { title: 'Later', error: 'Not yet' },
      { title: 'A phone', error: null },
    ]);
  });

  test('every keyword is known, and means only one', async () => {
    const cwd = await exported(everythingFor('robot'));
    expectVerdicts(await underRobot(['--dryrun', '-t', 'Do*', 'a.robot'], { cwd }), 2);
  });

  test('--verify says which tests failed, and why', async () => {
    web.serve('<h1>Tea</h1>');
    const shows = (name) =>
      `- { name: ${name}, steps: [{ assert: [exists: { label: ${name} }], timeout: 0.2 }] }\n`;
    const verify = async (flow, env) =>
      runCli([...CODEGEN, '--verify'], { cwd: projectOf(flow), env: env ?? (await robotEnv()) });
    expect(await verify(shows('Tea'))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('The export passed under Robot Framework.'),
    });
    expect(await verify(shows('Tea') + shows('Coffee'))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /passed +Tea\nfailed +Coffee\n +Assert +exists.label=Coffee.*\n +No element[^]*1 of 2 tests/,
      ),
    });
    const { code, stderr } = await verify(shows('Tea'), { ...(await robotEnv()), PATH: '' });
    expect([code, stderr]).toEqual([2, expect.stringContaining('pip install robotframework')]);
  });
});

test.each([
  ['{ pressButton: home }', 'pressButton'],
  ['{ http: { url: /a }, timeout: 2 }', 'A `timeout` beside an http step'],
])('%s is refused by name', async (step, name) => {
  const cwd = projectOf(`- { name: A, steps: [${step}] }`);
  expectRefusal(await runCli(CODEGEN, { cwd }), 2, 'a.yaml:1', name, 'Robot Framework');
});
