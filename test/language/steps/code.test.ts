import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isAlive } from '../../../core/base/processes.ts';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { Bindings } from '../../../core/engine/session/bindings.ts';
import { AgentSession } from '../../../core/features/agent/agent-session.ts';
import { loadStep } from '../../../core/language/scenario/load.ts';
import { html, json } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runYaml, scenarioOf, testTarget, titled } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const AWKWARD = `"'\`); $& \${x} $HOME * | \\ é`;

/** A live session, on which a step gives its variable `out` or else why it failed. */
async function sessionOn(pages = '<title>Tea</title>', environment = {}) {
  const session = await web.open(pages, environment);
  session.vars.set('awkward', AWKWARD);
  return async (yaml, signal) => {
    const { step, problems } = loadStep(typeof yaml === 'string' ? yaml : JSON.stringify(yaml));
    expect(problems).toEqual([]);
    session.vars.delete('out');
    const { reason } = await session.execute(step, { signal });
    return reason === null ? session.vars.get('out') : `Failed: ${session.masker.text(reason)}`;
  };
}
const into = { var: 'out' };
const node = (code, { args = [], ...more } = {}) => ({
  exec: { command: 'node', args: ['-e', code, ...args], into, ...more },
});

test('a script sees the page and its arguments, under any content security policy', async () => {
  const run = await sessionOn({
    '/': html('<title>Tea</title><script>var own = 7</script>', {
      'content-security-policy': "script-src 'unsafe-inline'",
    }),
  });
  const cases = {
    'document.title;': 'Tea',
    'own // of the page': '7',
    'const n = await Promise.resolve(2); return `$${n} ${n + 1}`': '$2 3',
    '({ css }) => css': `#${AWKWARD}`,
    '[args.n + 1, args.on, { a: null }]': '[3,true,{"a":null}]',
    false: 'false',
    'document.body': expect.stringContaining('no plain data'),
    'own++; own++': expect.stringContaining('gave no value to store in out'),
    'null.x': expect.stringContaining('The script threw TypeError: Cannot read'),
    'throw { code: 5 }': 'Failed: The script threw {"code":5}.',
    'if (': expect.stringContaining('The script is not JavaScript'),
    '"x".repeat(1e6 + 1)': expect.stringContaining('over 1,000,000 characters'),
    'location.reload(); await new Promise(() => {})': expect.stringContaining('page was left'),
  };
  for (const [script, wanted] of Object.entries(cases)) {
    const args = '{ css: "#${vars.awkward}", n: 2, on: true }';
    const step = `eval: { script: ${JSON.stringify(script)}, args: ${args}, into: { var: out } }`;
    expect(await run(step), script).toEqual(wanted);
  }
});

test('an endless script fails its step, and leaves the page usable', async () => {
  const run = await sessionOn();
  for (const script of ['while (true) {}', 'new Promise(() => {})']) {
    expect(await run({ eval: script, timeout: 1 })).toContain('did not end within 1 s');
    expect(await run({ eval: { script: 'document.title', into } })).toBe('Tea');
  }
});

test.each([
  ['eval: alert("${vars.name}")', 'args: { name: "${vars.name}" }`, and read `args.name`'],
  ['eval: { script: "go(${secrets.KEY})" }', 'args: { KEY: "${secrets.KEY}" }'],
  ['exec: npm run reset', 'a list such as [node, reset.js]'],
  ['exec: []', 'must name a program'],
  ['http: { url: /a, cookies: true, undo: { url: /b } }', 'Send that request from `cleanup`'],
])('%s does not load', (yaml, message) => {
  expect(loadStep(yaml).problems).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('a program gets its values as they are, and only the secrets that it is passed', async () => {
  vi.stubEnv('DEPLOY_TOKEN', 'of-the-process');
  vi.stubEnv('SHOP_REGION', 'north');
  onTestFinished(() => vi.unstubAllEnvs());
  const run = await sessionOn(undefined, { DB: 'kettle-5512', FROM_FILE: 'x' });
  const report = `const { env, argv } = process;
    console.error('noise');
    console.log(JSON.stringify([argv[1], fs.readFileSync(0, 'utf8'), path.basename(process.cwd()),
      env.GIVEN, env.SHOP_REGION, env.DEPLOY_TOKEN, env.DB, env.FROM_FILE]))`;
  const given = { args: ['${vars.awkward}'], stdin: 'a\n${vars.awkward}', cwd: 'docs' };
  const env = { GIVEN: '${secrets.DB}' };
  expect(JSON.parse(await run(node(report, { ...given, env })))).toEqual([
    ...[AWKWARD, `a\n${AWKWARD}`, 'docs', 'kettle-5512', 'north'],
    ...[null, null, null],
  ]);

  const failing = `for (let n = 0; n < 99; n++) console.log(n, process.env.GIVEN); process.exitCode = 3`;
  const failure = await run(node(failing, { env }));
  expect(failure).toMatch(/^Failed: node exited with code 3\. It printed:\n {2}89 [^]*98 /);
  expect(failure).not.toContain('kettle');
  expect(await run(node('console.log("x".repeat(1e6))'))).toHaveLength(1e6);
  expect(await run(node('console.log("x".repeat(5e6))'))).toContain('over 1,000,000 characters');
  expect(await run('exec: [node reset.js]')).toContain('There is no program "node reset.js"');
  expect(await run(node('', { cwd: 'nowhere' }))).toContain('nowhere does not exist');
});

test.each(['timeout', 'stop'])('a %s ends a program with all that it started', async (cause) => {
  const [run, file] = [await sessionOn(), join(tempFolder({}), 'pids')];
  const parent = `const idle = ['-e', 'setInterval(() => {}, 1000)'];
    const pids = [false, true].map((detached) => child_process.spawn(process.execPath, idle, { detached }).pid);
    fs.writeFileSync(process.argv[1] + '~', JSON.stringify([process.pid, ...pids]));
    fs.renameSync(process.argv[1] + '~', process.argv[1]);`;
  const stop = new AbortController();
  const timeout = cause === 'timeout' ? 4 : undefined;
  const ending = run(node(parent, { args: [file], timeout }), stop.signal);
  await expect.poll(() => existsSync(file), { timeout: 20_000 }).toBe(true);
  if (cause === 'stop') stop.abort(new Error('Stopped'));
  expect(await ending).toContain(cause === 'stop' ? 'Stopped' : 'did not end within 4 s');
  const pids = JSON.parse(readFileSync(file, 'utf8'));
  await expect.poll(() => pids.filter(isAlive), { timeout: 20_000 }).toEqual([]);
});

test('both run in the hooks of a config and of a scenario, and a saved credential is masked', async () => {
  const note = (word) => `{ exec: [node, note.js, ${word}] }`;
  const hooks = `hooks:
  setup: [${note('first')}, { eval: 'document.title = \`\${1 + 1}\`' }]
  cleanup: [{ on: always, steps: [${note('last')}] }]`;
  const keys = `data: [{ tea: Sencha }]
setup: [{ exec: { command: node, args: [-p, '"oolong-" + 7731'], into: { var: token } } }]
cleanup: [{ on: failure, steps: [${note('"${row.tea}"')}] }]`;
  const thrower = '- eval: { script: throw args.text, args: { text: "${vars.token}" } }';
  const backend = web.serve('<p>Tea');
  const { root, failures, manifest } = await runFiles(
    {
      'reins.config.yaml': configOf(hooks, web.url),
      'note.js': `require('fs').appendFileSync('notes', process.argv[2] + ' ')`,
      'scenarios/a.yaml': scenarioOf([titled('2'), thrower], keys),
    },
    { backend },
  );
  expect(failures).toEqual([expect.stringContaining('The script threw')]);
  expect(JSON.stringify(manifest)).not.toContain('oolong-7731');
  expect(readFileSync(join(root, 'notes'), 'utf8')).toBe('first Sencha last ');
});

test("a team's worker refuses both before anything runs, unless it allows commands", async () => {
  const flow = scenarioOf('- eval: 1', 'setup: [exec: [node, -v]]');
  const on = async (mayRunCommands) =>
    (await runYaml(flow, web.serve('<p>Tea'), { guest: { mayRunCommands } })).manifest.scenarios[0];
  expect(await on(false)).toMatchObject({
    failure: expect.stringMatching(/`exec` step runs a program[^]*--allow-commands[^]*`eval` step/),
    steps: [],
  });
  expect(await on(true)).toMatchObject({ failure: null });
});

test('a target with no browser runs a program, and refuses a script', async () => {
  const failureOf = async (step) =>
    (await runYaml(scenarioOf(step), new FakeBackend(() => []))).failures[0];
  expect(await failureOf('- exec: [node, -v]')).toBeNull();
  expect(await failureOf('- eval: 1')).toContain('eval needs a web target');
});

test('a coding agent can run neither, also not inside another step or a component', async () => {
  const root = tempFolder({ 'scenarios/part.yaml': 'steps: [exec: [node, -v]]' });
  const target = testTarget(web.url, { root, scenariosDirectory: join(root, 'scenarios') });
  const [backend, masker, bindings] = [web.serve('<p>Tea'), new Masker(), new Bindings(target, {})];
  const runtime = async (signal) => ({ target, backend, masker, signal, bindings });
  const agent = new AgentSession({ target, masker, runtime, close: async () => {} });
  onTestFinished(() => agent.close());
  for (const yaml of [
    'eval: document.cookie',
    'if: { condition: { exists: { text: Tea } }, then: [exec: [node, -v]] }',
    'use: { component: part.yaml }',
  ]) {
    const order = { command: 'device', words: ['do', yaml], flags: {}, cwd: '.' };
    const answer = await agent.handle(order, new AbortController().signal).catch(String);
    expect(answer.text ?? answer).toContain("runs code, which an agent's command may not");
  }
});

test('http shares the cookies of the browser both ways, and only when it is asked to', async () => {
  const run = await sessionOn({
    '/': html('<p>Tea', { 'set-cookie': ['own=1; HttpOnly', 'old=1', 'part=1; Path=/wh'] }),
    '/who': (request, response) => json(request.headers.cookie ?? 'nobody')(request, response),
    '/away': (_request, response) =>
      response.writeHead(302, { location: `${web.otherSite}who` }).end(),
    '/enter': (_request, response) =>
      response
        .writeHead(303, {
          location: '/who',
          'set-cookie': ['user=a%20b; Max-Age=60', 'old=; Max-Age=-1', 'x=1; Domain=localhost'],
        })
        .end(),
  });
  const ask = (url, cookies) => run({ http: { url, cookies, saveBody: 'out' } });
  expect(await ask('/who', false)).toBe('"nobody"');
  expect(await ask('/enter', false)).toBe('"nobody"');
  expect((await ask('/who', true)).match(/\w+=1/g).sort()).toEqual(['old=1', 'own=1']);
  expect(
    JSON.parse(await ask('/enter', true))
      .split('; ')
      .sort(),
  ).toEqual(['own=1', 'user=a%20b']);
  expect(await ask('/away', true)).toBe('"nobody"');
  expect(await run({ eval: { script: 'document.cookie', into } })).toBe('user=a%20b');
});
