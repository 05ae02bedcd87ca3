import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { expectRefusal, runCli } from '../../hosts/cli/cli.ts';
import { configOf } from '../../fixtures/project.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { underPlaywright } from './under-playwright.ts';

const web = useWeb();
const LONG = { timeout: 240_000 };
const CODEGEN = ['codegen', 'scenarios/a.yaml', '-o', 'e2e/a.spec.ts'];

const projectOf = (flow, config = '') =>
  tempFolder({ 'reins.config.yaml': configOf(config, web.url), 'scenarios/a.yaml': flow });

function written(cwd) {
  const read = (name) => readFileSync(join(cwd, 'e2e', name), 'utf8');
  const names = readdirSync(join(cwd, 'e2e')).filter((name) => name.startsWith('reins-'));
  const helpers = Object.fromEntries(names.map((name) => [name, read(name)]));
  return { code: read('a.spec.ts'), helpers };
}

const FORM = (save) => `<style>.req::after { content: " *" }</style>
  <label class="req" for="u">Username</label><input id="u">
  <label>Email <span aria-hidden="true">*</span> <input id="e"></label>
  <label>Sort <select id="s"><option>Price<option>Name</select></label>
  <label>Note <textarea id="n">old</textarea></label>
  <ul><li>Assam <button onclick="out.append('assam ')">Remove</button>
    <li>Sencha <button onclick="out.append('sencha ')">Remove</button></ul>
  <div inert><button>Save</button></div><button onclick="${save}">Save</button>
  <div id="host"></div><p id="out" data-testid="out"></p>
  <iframe title="Payment" src="${web.url.replace('127.0.0.1', 'localhost')}pay"></iframe>
  <script>
    host.attachShadow({ mode: 'open' }).innerHTML = '<button>Gift</button>';
    host.onclick = () => out.append('gift ');
    onmessage = ({ data }) => out.append(data + ' ');
  </script>`;
const PAY = `<button onclick="parent.postMessage('paid', '*')">Pay</button>`;

const FLOW = `- name: Form
  steps:
    - fill: { into: { role: textbox, label: Username }, text: qa }
    - fill: { into: { role: textbox, name: Email }, text: "\${secrets.MAIL}" }
    - selectOption: { sel: { name: Sort }, label: Name }
    - fill: { into: { name: Note }, text: new }
    - tap: { label: Remove, near: { text: Sencha } }
    - tap: { label: Remove, above: { text: Sencha } }
    - tap: { role: button, name: Gift }
    - tap: { role: button, name: Pay }
    - assert: [{ text: { sel: { id: out }, equals: sencha assam gift paid } }]
    - tap: { role: button, label: Save }
    - assert: [{ exists: { role: alert, negate: true } }]
    - assert: [{ text: { sel: { id: out }, contains: qa 8 Name new } }]
`;

test('an export finds what Reins finds, with and without a replay', LONG, async () => {
  const save = "out.append([u.value, e.value.length, s.value, n.value].join(' '))";
  web.serve({ '/': FORM(save), '/pay': PAY });
  const [cwd, env] = [projectOf(FLOW, 'run: { secrets: [MAIL] }'), { MAIL: 'a@b.test' }];
  expect((await runCli(CODEGEN, { cwd })).code).toBe(0);
  const plain = written(cwd);
  const [outcome] = await underPlaywright(plain.code, { ...plain, cwd, env, checksTypes: false });
  expect(outcome).toEqual({ title: 'Form', error: null });

  const verified = await runCli([...CODEGEN, '--force', '--verify'], { cwd, env });
  expectRefusal(verified, 0, 'passed  Form', 'The export passed under Playwright.');
  const proven = written(cwd);
  await expect(proven.code.replace(web.url, 'http://shop.test/')).toMatchFileSnapshot(
    'generated/Form.playwright',
  );

  expect(proven.code).not.toMatch(/page\..*MAIL/);
  web.serve({ '/': `${FORM(save)}<style>#out { display: none }</style>`, '/pay': PAY });
  const [hidden] = await underPlaywright(proven.code, { ...proven, cwd, env, checksTypes: false });
  expect(hidden.error).toContain('No element matches');

  const cover = '<div style="position: fixed; top: 0; width: 260px; height: 40px"></div>';
  web.serve({ '/': FORM(save) + cover, '/pay': PAY });
  const [blocked] = await underPlaywright(proven.code, { ...proven, cwd, env, checksTypes: false });
  expect(blocked.error).toMatch(/Username[^]*intercepts pointer events/);

  // The error comes late, after Playwright's own click, and the other checks would still hold.
  const late =
    "fetch('/slow').then(() => out.insertAdjacentHTML('afterend', `<p role=alert>No</p>`))";
  web.serve({
    '/': FORM(`${save}; ${late}`).replace('<div inert><button>Save</button></div>', ''),
    '/pay': PAY,
    '/slow': (_request, response) => setTimeout(() => response.end(), 700),
  });
  const clicked = proven.code.replace(
    /await app\.tap\(.*'Save'.*/,
    "await page.getByRole('button', { name: 'Save' }).click();",
  );
  const [{ error }] = await underPlaywright(clicked, { ...proven, cwd, env });
  expect(error).toContain('Expected no match, but alert "No" is there');
});

test('the step after a `scroll` stays on the engine', LONG, async () => {
  web.serve('<button>Top</button><p style="height: 3000px"></p><button>End</button>');
  const steps = 'tap: { name: Top }, scroll: { to: { name: End } }, tap: { name: End }';
  const cwd = projectOf(`- name: Long\n  steps: [${steps}]\n`);
  expect((await runCli([...CODEGEN, '--verify'], { cwd })).code).toBe(0);
  expect(written(cwd).code).toMatch(/page\..*'Top'.*\.click\(\)[^]*app\.tap\(.*'End'/);
});

test('--verify exits 1 with the failure, and keeps a secret out of it', LONG, async () => {
  web.serve('<h1>Shop</h1>');
  const cwd = projectOf(
    '- { name: Greets, steps: [{ tap: { label: "${secrets.WHO}" }, timeout: 0.2 }] }',
    'run: { secrets: [WHO] }',
  );
  const result = await runCli([...CODEGEN, '--verify'], { cwd, env: { WHO: 'kettle-4711' } });
  expectRefusal(result, 1, 'failed  Greets', 'The export failed under Playwright: 1 of 1 test.');
  expect(result.stderr).not.toContain('kettle-4711');
});

test('the tests of a folder share their helpers, and changed ones are kept', async () => {
  const cwd = projectOf('- { name: A, steps: [tap: { id: a }] }');
  const codegen = (out) => runCli([...CODEGEN.slice(0, -1), out], { cwd });
  expectRefusal(await codegen('e2e/a.spec.ts'), 0, 'reins-helpers.ts');
  expect((await codegen('e2e/b.spec.ts')).stderr).not.toContain('reins-helpers.ts');
  writeFileSync(join(cwd, 'e2e/reins-helpers.ts'), 'mine');
  expectRefusal(await codegen('e2e/c.spec.ts'), 2, 'reins-helpers.ts exists', '--force');
  expect(written(cwd).helpers['reins-helpers.ts']).toBe('mine');
});

test('two users sign in once each, and http steps save, check and undo', LONG, async () => {
  const [signIns, notes, calls] = [[], [], []];
  const user = (request) => request.headers.cookie?.slice('user='.length);
  web.serve({
    '/': (request, response) =>
      response.setHeader('content-type', 'text/html').end(
        `<h1>${user(request) ?? 'Nobody'}</h1><input aria-label="Name" id="who"><p>${notes.join()}</p>
        <button onclick="fetch('/session', { method: 'POST', body: who.value })">Sign in</button>`,
      ),
    '/session': async (request, response) => {
      signIns.push(await text(request));
      response.setHeader('set-cookie', `user=${signIns.at(-1)}`).end();
    },
    '/notes': async (request, response) => {
      calls.push(`${request.method} ${request.url} ${await text(request)}`.trim());
      if (request.method === 'POST') notes.push(`Note of ${user(request)}`);
      response.setHeader('content-type', 'application/json').end('{"id":7}');
    },
  });
  const as = (name) => `{ session: { component: signIn, with: { name: ${name} } } }`;
  const cwd = projectOf(`components:
  signIn:
    params: [name]
    steps: [fill: { into: { label: Name }, text: "\${params.name}" }, tap: { label: Sign in }]
scenarios:
  - name: Shares
    preconditions: ${as('Ada')}
    targets: { guest: ${as('Omar')} }
    steps:
      - http: { method: POST, url: /notes, cookies: true, save: { id: $.id }, check: [{ at: $.id, equals: 7 }] }
      - http: { method: PUT, url: /notes, json: { id: "\${vars.id}" }, status: 2xx, save: { made: $.id }, undo: { method: DELETE, url: "/notes?id=\${vars.made}" } }
      - target: guest
        group: { name: Reads, steps: [assert: [exists: { label: Omar }, exists: { text: Note of Ada }]] }
    expect: [exists: { label: Ada }]
  - name: Fails for the other user
    preconditions: ${as('Ada')}
    targets: { guest: ${as('Omar')} }
    steps: [{ target: guest, assert: [exists: { label: Ada }], timeout: 0.2 }]
`);
  expect((await runCli(CODEGEN, { cwd })).code).toBe(0);
  const { code, helpers } = written(cwd);
  expect(await underPlaywright(code, { helpers, cwd })).toEqual([
    { title: 'Shares', error: null },
    { title: 'Fails for the other user', error: expect.stringContaining('Ada') },
  ]);
  expect(signIns).toEqual(['Ada', 'Omar']);
  expect(calls).toEqual(['POST /notes', 'PUT /notes {"id":7}', 'DELETE /notes?id=7']);
});
