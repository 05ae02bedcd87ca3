import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { html } from '../../fixtures/http.ts';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const [AFTER, BEFORE] = ['screenshot.after elements', 'screenshot.before'];

test.each([
  ['', ['', '', '']],
  ['{ on: { action: tap, idMatches: cart.* }, capture: screenshot }', ['', AFTER, '']],
  ['{ on: { action: tap }, capture: screenshot.before }', [BEFORE, BEFORE, '']],
  ['{ on: { action: press }, capture: screenshot.around }', ['', '', `${BEFORE} ${AFTER}`]],
  ['{ on: { event: screenChanged }, capture: [elements] }', [AFTER, '', '']],
  ['{ on: { result: error }, capture: screenshot.around }', ['', '', '']],
  ['{ on: { action: tap }, capture: screenshot.onError }', ['', '', '']],
])('with keep: failures, passing steps keep what the rule %j asks for', async (rule, kinds) => {
  const backend = new FakeBackend(() => {
    const menu = { role: 'button', id: 'menu', label: 'Menu', onTap: () => (menu.label = 'Open') };
    return [menu, { role: 'button', id: 'cart.add', label: 'Add' }];
  });
  const steps = ['- tap: { id: menu }', '- tap: { id: cart.add }', '- press: A'];
  const { manifest } = await runYaml(scenarioOf(steps, `capturePolicy: [${rule}]`), backend, {
    keep: 'failures',
  });
  expect(
    manifest.scenarios[0].steps.map(({ artifacts }) => artifacts.map(({ kind }) => kind).join(' ')),
  ).toEqual(kinds);
});

test.skipIf(process.env.REINS_TEST_NO_FFMPEG)(
  'films a scenario on request, takes lossless pictures, and names what web cannot give',
  async () => {
    const page = `<body style="background: #f00"><button onclick="document.body.style.background = '#00f'; console.warn('painted'); missing()">Paint</button>`;
    const steps = [
      '- sleep: { seconds: 0.3, reason: To be seen }',
      '- { tap: { label: Paint }, capture: [video, screenshot, rawTree] }',
    ];
    const yaml = scenarioOf(steps) + scenarioOf('- { press: A, capture: video.onError }');
    const { manifest, files } = await runYaml(yaml, web.serve(page), { keep: 'all' });
    const [filmed] = manifest.scenarios;
    expect([...files.keys()].filter((name) => /mp4|png/.test(name))).toEqual([
      '00-test/step1/after.png',
      '00-test/scenario.mp4',
    ]);
    expect(filmed.skipped_captures).toEqual([{ kind: 'rawTree', reason: 'only a device has one' }]);
    expect(files.get('00-test/device.log')).toMatch(
      /\[warning\] painted[^]*\[error\] Uncaught Ref/,
    );

    const video = join(tempFolder({ 'a.mp4': files.get('00-test/scenario.mp4') }), 'a.mp4');
    const asDots = '-v error -vf scale=1:1 -f rawvideo -pix_fmt rgb24 -'.split(' ');
    const dots = execFileSync('ffmpeg', ['-i', video, ...asDots]);
    // One digit for each of red, green and blue, and ten frames a second.
    const colours = [...dots]
      .map((part) => Math.round(part / 255))
      .join('')
      .match(/.../g);
    const tapFrame = Math.floor((filmed.steps[1].started_at - filmed.video_anchor_s) * 10);
    expect([...new Set(colours)].slice(-2)).toEqual(['100', '001']);
    expect(colours.indexOf('001')).toBeGreaterThanOrEqual(tapFrame - 1);
  },
);

test("the target's and the scenario's redact rules add up, and change no verdict", async () => {
  const page = `<input aria-label=Card value=card-value><input id=k type=password aria-label=Key>
    <input aria-label=Pin value=pin-value><script>k.value = 'key-value'; console.log('iban: logged-value');
    fetch('/api?iban=query-value', { method: 'POST', body: JSON.stringify({ IBAN: 'body-value', kind: 'plain-value', password: { a: 'nested-value' } }),
      headers: { 'x-session': 'session-value', authorization: 'bearer-value', 'x-api-key': 'api-value' } })</script>`;
  const pages = { '/': html(page, { 'set-cookie': 'a=cookie-value' }), '/api': '' };
  const steps = `- assert:
  - request: { query: { iban: { $matches: ^query } }, body: { IBAN: { $matches: ^body } } }
  - value: { sel: { label: Card }, matches: ^card }`;
  const freed =
    'unmaskHeaders: [Cookie, authorization], unmaskSecureFields: true, unmaskCredentialNames: true';
  const shown = async (redact) => {
    const files = {
      'reins.config.yaml': configOf('redact: { labels: [Card], fields: [iban] }', web.url),
      'scenarios/a.yaml': scenarioOf(steps, `redact: { ${redact} }`),
    };
    const run = await runFiles(files, { backend: web.serve(pages), keep: 'all' });
    expect(run.failures).toEqual([null]);
    const own = [...run.files].filter(([name]) => /(json|log)$/.test(name));
    // The page's own source holds every value.
    const text = own.join().replace(/"responseBody": "<input.*/, '');
    const all = text + JSON.stringify(run.manifest);
    return [...new Set(all.match(/\w+(?=-value)/g))].sort();
  };
  expect(await shown('headers: [X-Session]')).toEqual(['plain']);
  expect(await shown(freed)).toEqual(['bearer', 'cookie', 'key', 'pin', 'plain', 'session']);
});

test('no file holds a written TOTP seed, and an undeclared token is masked with a warning', async () => {
  const token = `ghp_${'a'.repeat(36)}`;
  const yaml = scenarioOf('- totp: { secret: GEZDGNBVGY3TQOJQ, into: { var: code } }');
  const backend = new FakeBackend(() => [{ role: 'heading', label: token }]);
  const { manifest, files } = await runYaml(yaml, backend, { keep: 'all' });
  expect(files.get('scenario.yaml')).toContain('secret: <redacted>');
  expect(JSON.stringify([manifest, [...files.values()].join()])).not.toMatch(/GEZD|ghp_/);
  expect(manifest.scenarios[0].warnings).toEqual([expect.stringMatching(/^elements.json held/)]);
});
