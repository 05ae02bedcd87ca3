import { expect, test } from 'vitest';
import { html } from '../../fixtures/http.ts';
import { runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

/** An app that keeps its sign-in in a cookie and in both storages. The server can end it. */
function shop() {
  const state = { signIns: 0, token: undefined };
  const pages = {
    '/': (request, response) => {
      const isIn = request.headers.cookie === `sid=${state.token}`;
      const page = isIn
        ? `<h1>Account</h1><script>document.title = [localStorage.user, sessionStorage.user, localStorage.mark]; localStorage.mark = 'left'</script>`
        : `<input aria-label=User id=user><button onclick="localStorage.user = sessionStorage.user = user.value; fetch('/in')">Sign in</button>`;
      html(page)(request, response);
    },
    '/in': (request, response) => {
      state.token = `token-of-${++state.signIns}`;
      html('', { 'set-cookie': `sid=${state.token}; HttpOnly` })(request, response);
    },
    '/out': (_request, response) => response.end((state.token = undefined)),
  };
  return { state, backend: web.serve(pages) };
}

const COMPONENTS = `components:
  signIn:
    params: [user]
    steps:
      - fill: { into: { label: User }, text: "\${params.user}" }
        timeout: 20
      - tap: { label: Sign in }
        timeout: 20
scenarios:
`;
const as = (user, steps, check = 'exists: { label: Account }') =>
  scenarioOf(
    steps,
    `preconditions: { session: { component: signIn, with: { user: ${user} }, validWhen: { ${check} } } }`,
  );

test('signs in once, again when the session has ended, and writes none of it to a file', async () => {
  const { state, backend } = shop();
  const yaml = [
    as('ada', titled('ada,ada,')),
    as('ada', [titled('ada,ada,'), '- http: { url: /out }']),
    as('ada', titled('ada,ada,')),
    scenarioOf('- assert: [exists: { label: Sign in }]'),
  ];
  const { manifest, files, failures } = await runYaml(COMPONENTS + yaml.join(''), backend, {
    keep: 'failures',
    timeout: 0.5,
  });
  expect(failures).toEqual([null, null, null, null]);
  expect(state.signIns).toBe(2);
  expect(manifest.scenarios.map(({ steps }) => steps[0].phase)).toEqual([
    'signIn',
    'steps',
    'signIn',
    'steps',
  ]);
  expect([...files.values()].join()).not.toContain('token-of');
});

test('fails when the sign-in does not bring what validWhen asks for', async () => {
  const yaml = as('ada', '- press: A', 'exists: { label: Admin }');
  const { failures } = await runYaml(COMPONENTS + yaml, shop().backend, { timeout: 0 });
  expect(failures[0]).toMatch(/^After the sign-in, validWhen does not hold.*label: Admin/);
  expect(failures[0].match(/Try: .*/g)).toEqual(["Try: check the sign-in's credentials and steps"]);
});

test('a sign-in made by hand is used where it is at hand, and named where it is not', async () => {
  const yaml = ['sso', 'other'].map((name) =>
    scenarioOf(titled('kept'), `preconditions: { session: { manual: ${name} } }`),
  );
  const session = await web.open('<script>localStorage.a = "kept"</script>');
  const stored = await session.app().signedInState();
  const backend = web.serve('<script>document.title = localStorage.a</script>');
  const plan = { manualSignIn: (name) => (name === 'sso' ? stored : undefined) };
  expect((await runYaml(yaml.join(''), backend, { plan })).failures).toEqual([
    null,
    expect.stringContaining('The sign-in "other" is made by hand in the Studio'),
  ]);
});

test('a sign-in that has failed twice is not tried again', async () => {
  const { state, backend } = shop();
  const yaml = as('ada', '- press: A', 'exists: { label: Admin }').repeat(4);
  const { failures } = await runYaml(COMPONENTS + yaml, backend, { timeout: 0.3 });
  expect(state.signIns).toBe(2);
  expect(failures[3]).toMatch(/^The sign-in has failed twice.*\nAfter the sign-in, validWhen/);
});
