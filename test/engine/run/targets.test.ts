import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { html, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, runCli, runJson } from '../../hosts/cli/cli.ts';

/** A board whose posts are stored only after a while. The cookie says who is signed in. */
async function board() {
  const [posts, signIns] = [[], []];
  const url = await serve(async (request, response) => {
    const user = /user=(\w+)/.exec(request.headers.cookie ?? '')?.[1] ?? 'nobody';
    if (request.method === 'POST') {
      const body = await text(request);
      if (request.url === '/sign-in') signIns.push(body);
      else if (request.url === '/clear') posts.length = 0;
      else posts.push(await delay(300, `${user} says ${body}`));
      const cookie = request.url === '/sign-in' && { 'set-cookie': `user=${body}` };
      return response.writeHead(200, { ...cookie }).end();
    }
    const button = (name, path) =>
      `<button onclick="fetch('${path}', { method: 'POST', body: field.value })">${name}</button>`;
    html(`<h1>${user}</h1><input aria-label="Text" id="field">${posts.map((one) => `<p>${one}</p>`).join('')}
      ${button('Sign in', '/sign-in')}${button('Post', '/post')}${button('Clear', '/clear')}`)(
      request,
      response,
    );
  });
  return { url, posts, signIns };
}

const COMPONENTS = `components:
  signIn:
    params: [user]
    steps:
      - fill: { into: { label: Text }, text: '\${params.user}' }
      - tap: { label: Sign in }
  post:
    params: [text]
    steps:
      - if:
          condition: { exists: { label: Text } }
          then: [{ fill: { into: { label: Text }, text: '\${params.text}' } }]
      - tap: { label: Post }
`;
const talk = (last) => `${COMPONENTS}scenarios:
  - name: Talk
    data: [{ word: yes }, { word: no }]
    preconditions: { session: { component: signIn, with: { user: author } } }
    targets:
      reviewer: { session: { component: signIn, with: { user: reviewer } } }
      guest:
    steps:
      - generate: { random: { string: { length: 8 } }, into: { var: topic } }
      - use: { component: post, with: { text: '\${vars.topic}' } }
      - { assert: [{ exists: { label: 'author says \${vars.topic}' } }], target: reviewer, timeout: 0 }
      - { use: { component: post, with: { text: '\${row.word}' } }, target: reviewer }
      - { assert: [{ exists: { label: ${last} } }], target: guest, timeout: 0 }
    expect: [{ exists: { role: heading, label: author } }]
    cleanup: [{ on: always, steps: [{ tap: { label: Clear }, target: reviewer }] }]
`;
const projectOf = (targets, flow) =>
  tempFolder({ 'reins.config.yaml': JSON.stringify({ targets }), 'scenarios/a.yaml': flow });
const web = (url, more) => ({ platform: 'web', app: { url }, ...more });

test('each person has a session, sees what the last one sent, and signs in once', async () => {
  const { url, posts, signIns } = await board();
  const cwd = projectOf({ web: web(url) }, talk("'reviewer says ${row.word}'"));
  const { code, output, manifest } = await runJson(['--workers', '1'], { cwd });
  expect(code, output).toBe(0);
  expect([signIns, posts]).toEqual([['author', 'reviewer'], []]);
  const [, second] = manifest.scenarios;
  expect(second.steps.map(({ title }) => title)).toContain('reviewer: tap { label: Post }');
  const { name } = second.artifacts.find(({ kind }) => kind === 'network');
  const log = JSON.parse(readFileSync(join(cwd, 'runs', manifest.runId, name), 'utf8'));
  expect(log.filter(({ path }) => path === '/post')).toHaveLength(2);
});

test("another person's failure is the scenario's, and the cleanup still runs", async () => {
  const { url, posts } = await board();
  const cwd = projectOf({ web: web(url) }, talk('reviewer'));
  const { code, manifest } = await runJson(['--workers', '1'], { cwd });
  expect([code, posts]).toEqual([1, []]);
  expect(manifest.scenarios[0].steps.find(({ ok }) => !ok).title).toMatch(/^guest: assert/);
});

test("another target of the config brings its app and its hooks, and check refuses both ones' writes", async () => {
  const [shop, admin] = [await board(), await board()];
  const hooks = { setup: [{ fill: { into: { label: 'Text' }, text: 'hooked' } }] };
  const cwd = projectOf(
    { shop: web(shop.url), admin: web(admin.url, { hooks }) },
    `- name: Both
  targets: [shop, admin]
  steps:
    - { tap: { label: Post }, target: admin }
    - { tap: { label: Post }, target: shop }
`,
  );
  expect((await runCli(['run', '--target', 'shop'], { cwd })).code).toBe(0);
  expect([shop.posts, admin.posts]).toEqual([['nobody says '], ['nobody says hooked']]);
  const { stdout } = await runCli(['check', '--target', 'shop', '--vary', 'writes', '--json'], {
    cwd,
  });
  const { writes } = JSON.parse(stdout).scenarios[0];
  expect(writes.map(({ line, outcome }) => `${line} ${outcome}`)).toEqual([
    '4 unnoticed',
    '5 unnoticed',
  ]);
});

test.each([
  ['', 'target: bob', 'The scenario has no `targets`'],
  ['targets: { reviewer: {} }', 'target: reviwer', 'reviewer'],
  ['targets: [andriod]', '', 'Unknown target "andriod"'],
  ['targets: { web: { session: { manual: me } } }', '', "the run's own target"],
  ['targets: [api]', 'target: api', 'needs a screen, and api is an api target'],
  [
    'targets: { bob: {} }, interrupts: [{ condition: { exists: { id: a } }, steps: [{ back: {}, target: bob }] }]',
    '',
    'take no `target`',
  ],
])('a scenario with `%s` and a step with `%s` is refused', async (keys, option, message) => {
  const url = 'http://127.0.0.1:9/';
  const cwd = projectOf(
    { web: web(url), api: { platform: 'api', api: { url } } },
    `- { name: t, steps: [{ tap: { id: a }, ${option} }], ${keys} }`,
  );
  expectRefusal(await runCli(['run', '--target', 'web'], { cwd }), 2, 'a.yaml:1', message);
});
