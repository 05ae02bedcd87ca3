import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { filesIn, rowsIn } from '../../fixtures/outputs.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { webhook } from '../../results/reports/webhook.ts';
import { runCli } from './cli.ts';

const web = useWeb();

// No escaping changes its words, so a search for them finds it in every encoding but Base64.
const CANARY = `yellowbird & "coalmine"/<é>+100%\\'songless`;
const WORDS = ['yellowbird', 'coalmine', 'songless'];
const BASIC = btoa(`ann:${CANARY}`);
const BASIC_UTF8 = Buffer.from(`ann:${CANARY}`).toString('base64');

const PAGE = `<input aria-label=Key><input aria-label=Again type=password><button>Send</button><h1></h1><script>
  const [field, heading] = document.querySelectorAll('input:first-child, h1');
  document.querySelector('button').onclick = async () => {
    const secret = field.value;
    const asHtml = Object.assign(document.createElement('p'), { textContent: secret }).innerHTML;
    const form = new URLSearchParams({ q: secret });
    const parts = new FormData();
    parts.set('q', secret);
    const forms = [secret, encodeURIComponent(secret), encodeURI(secret), String(form), asHtml,
      JSON.stringify(secret), 'Basic ' + btoa('ann:' + secret),
      'Basic ' + btoa(unescape(encodeURIComponent('ann:' + secret)))];
    forms.forEach((one) => console.log(one));
    setTimeout(() => { throw new Error(secret); });
    alert(secret);
    for (const body of [forms.join('\\n'), JSON.stringify({ secret }), form, parts]) {
      const headers = { 'x-raw': secret, 'x-encoded': forms[1], 'x-basic': forms[6], authorization: forms[7] };
      await (await fetch('/echo?' + form + '&raw=' + secret, { method: 'POST', headers, body })).text();
    }
    await fetch('/missing/' + forms[1]);
    history.pushState(null, '', '/in?' + form);
    document.title = heading.dataset.echo = heading.textContent = secret;
  };
</script>`;

const SCENARIO = `
- name: Spill it
  steps:
    - fill: { into: { label: Key }, text: "\${secrets.CANARY}" }
    - type: { into: { label: Again }, text: "\${secrets.CANARY}" }
    - tap: { label: Send }
    - wait: { until: { url: { contains: /in } } }
    - timeout: 0
      assert:
        - url: { equals: x }
        - title: { equals: x }
        - label: { sel: { role: heading }, equals: "not \${secrets.CANARY}" }
        - request: { path: /nowhere }
        - golden: { path: in.json }
  cleanup: [{ on: always, steps: [{ tap: { label: yellow, role: heading }, timeout: 0 }] }]
`;

test('a secret that the app spills everywhere is in nothing that Reins writes, prints or posts', async () => {
  const received = [];
  web.serve({
    '/': PAGE,
    async '/echo'(request, response) {
      const body = await text(request);
      received.push(request.url, request.headers['x-raw'], body);
      const headers = {
        'content-type': 'text/plain; charset=utf-8',
        'x-echo': request.headers['x-encoded'],
      };
      response.writeHead(200, headers).end(body);
    },
  });
  const slack = await webhook();
  const cwd = tempFolder({
    'reins.config.yaml': `notify: [{ url: "\${secrets.HOOK}" }]
targets:
  app: { platform: web, app: { url: "${web.url}" }, run: { secrets: [CANARY, HOOK], timeout: 20 } }`,
    'scenarios/spill.yaml': SCENARIO,
  });
  const env = {
    CANARY,
    HOOK: `${slack.url}/hookpath`,
    GITHUB_ACTIONS: 'true',
    GITHUB_STEP_SUMMARY: join(cwd, 'summary.md'),
  };
  const run = await runCli(['run', '--json', '--zip', '--progress', '--score'], { cwd, env });
  const trace = await runCli(['trace'], { cwd });
  expect(run.code, run.stderr).toBe(1);
  expect(received.slice(0, 3)).toEqual([
    expect.stringContaining('%22coalmine%22%2F'),
    CANARY,
    expect.stringContaining(BASIC),
  ]);

  const outputs = [
    ['stdout', run.stdout],
    ['stderr', run.stderr],
    ['trace', trace.output],
    ['Slack', JSON.stringify(slack.posts.map(({ message }) => message))],
    ['database rows', rowsIn(join(cwd, '.reins', 'history.db'))],
    ...filesIn(cwd),
  ].map(([name, content]) => [
    name.replace(/\d{8}-\d{6}/, 'ID').replaceAll('\\', '/'),
    Buffer.from(content),
  ]);
  const holding = (needle) =>
    outputs.filter(([, bytes]) => bytes.includes(needle)).map(([name]) => name);

  for (const needle of [...WORDS, BASIC.slice(0, 24), BASIC_UTF8.slice(-16), 'hookpath'])
    expect(holding(needle), needle).toEqual([]);
  // Each of these would have shown it.
  expect(holding('REDACTED')).toEqual(
    expect.arrayContaining([
      ...['stdout', 'stderr', 'trace', 'Slack', 'database rows', 'summary.md'],
      ...['manifest.json', 'junit.xml', 'ctrf.json', 'report.html'].flatMap((name) => [
        `runs/ID/${name}`,
        `ID/${name}`,
      ]),
      ...['device.log', 'network.json', 'step0/elements.json'].map(
        (name) => `ID/00-spill-it/${name}`,
      ),
    ]),
  );
  expect(run.stderr).toMatch(/^::error .*REDACTED/m);
}, 120_000);

test('a webhook without its secret only warns', async () => {
  const cwd = tempFolder({
    'reins.config.yaml': `notify: [{ url: "\${secrets.HOOK}", on: always }]
targets:
  app: { platform: fake, run: { secrets: [PIN, HOOK] } }`,
    'scenarios/a.yaml': '- { name: t, steps: [] }',
  });
  writeFileSync(join(cwd, '.env'), 'PIN=4711');
  const { code, stderr } = await runCli(['run'], { cwd });
  expect(stderr).toMatch(/Notification 1 was not sent\. .*HOOK/);
  expect(code).toBe(0);
});
