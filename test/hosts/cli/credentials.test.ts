import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { html, json } from '../../fixtures/http.ts';
import { filesIn, greysIn, rowsIn } from '../../fixtures/outputs.ts';
import { runYaml, scenarioOf } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';
import { runCli, runJson, stored } from './cli.ts';

const web = useWeb();
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const quoted = JSON.stringify;

const SPELLINGS = [
  (words) => words[0] + words.slice(1).map(capital).join(''),
  (words) => words.map(capital).join(''),
  (words) => words.join('_'),
  (words) => words.join('-'),
  (words) => words.join('_').toUpperCase(),
];

/** Each is a script that shows the value to the browser under that name, or a part of the page. */
const PLACES = {
  'an answer': (name, value) =>
    `await fetch('/reply', { method: 'POST', body: btoa(${quoted(quoted({ data: { [name]: value } }))}) })`,
  'a request': (name, value) =>
    `await fetch('/ok', { method: 'POST', body: ${quoted(quoted({ [name]: value }))} })`,
  'a form': (name, value) =>
    `await fetch('/ok', { method: 'POST', body: new URLSearchParams([${quoted([name, value])}]) })`,
  'an upload': (name, value) =>
    `const body = new FormData(); body.set(...${quoted([name, value])}); await fetch('/ok', { method: 'POST', body })`,
  'an address': (name, value) =>
    `await fetch('/ok?' + new URLSearchParams([${quoted([name, value])}]))`,
  'a header': (name, value) => `await fetch('/ok', { headers: [${quoted([`x-${name}`, value])}] })`,
  'a bearer': (_name, value) =>
    `await fetch('/ok', { headers: { authorization: 'Bearer ${value}' } })`,
  'a cookie': (name, value) => `document.cookie = '${name}=${encodeURIComponent(value)}'`,
  'the console': (name, value) => `console.log({ ${quoted(name)}: '${value}' })`,
  'a socket': (name, value) =>
    `await new Promise((done) => (new WebSocket('/ok?' + new URLSearchParams([${quoted([name, value])}])).onerror = done))`,
  storage: (name, value) => `localStorage.setItem(...${quoted([name, value])})`,
  'a field': (name, value) =>
    `document.body.append(Object.assign(document.createElement('input'), { ariaLabel: '${name}', value: '${value}' }))`,
};

const ENCODINGS = {
  raw: (value) => value,
  percent: encodeURIComponent,
  'percent twice': (value) => encodeURIComponent(encodeURIComponent(value)),
  JSON: (value) => value.replaceAll('/', '\\/').replaceAll('+', '\\u002B'),
  HTML: (value) => value.replace(/[/+=]/g, (one) => `&#${one.charCodeAt(0)};`),
  base64: (value) => btoa(`a:${value}`),
  base64url: (value) => Buffer.from(`{"v":"${value}"}`).toString('base64url'),
  hex: (value) => Buffer.from(value).toString('hex'),
};

const part = fc.stringMatching(/^[A-Z][a-z]{3}\d[A-Za-z\d]{5}$/);
const planted = fc.record({
  owner: fc.constantFrom([], ['user'], ['shop', 'admin'], ['new']),
  kind: fc.constantFrom(
    ...['token', 'access token', 'api key', 'session id', 'csrf token', 'client secret'],
    ...['password', 'passcode', 'private key', 'xsrf', 'jwt', 'recovery code'],
  ),
  spell: fc.constantFrom(...SPELLINGS),
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  parts: fc.tuple(part, part),
  joint: fc.constantFrom('', '-', '_', '/', '+', '.'),
});

test('a credential under any name, in any place and encoding, is in nothing that a run leaves', async () => {
  const places = Object.keys(PLACES);
  const cases = (
    await fc.sample(fc.noBias(planted), { seed: 20310409, numRuns: places.length * 3 })
  ).map(({ owner, kind, spell, encoding, parts, joint }, at) => ({
    name: spell([...owner, ...kind.split(' ')]),
    place: places[at % places.length],
    value: parts.join(joint),
    echo: ENCODINGS[encoding](parts.join(joint)),
    encoding,
    parts,
  }));
  const pages = {
    '/': '<p>Home</p>',
    '/ok': '',
    '/reply': async (request, response) => response.end(atob(await text(request))),
  };
  // The page shows and sends each value with no name first, and only then says what it is.
  for (const [at, { name, place, value, echo }] of cases.entries()) {
    pages[`/case${at}`] =
      `<p data-testid=echo></p><p>order-7f3a9c21e5 tokens: 1234</p><button>Go</button><script src=/case${at}.js></script>`;
    pages[`/case${at}.js`] = (_request, response) =>
      response.end(`const echo = ${quoted(echo)};
        document.querySelector('p').textContent = document.title = echo;
        document.cookie = 'theme=dark';
        console.log(echo);
        fetch('/ok?seen=' + encodeURIComponent(echo), { method: 'POST', body: echo });
        document.querySelector('button').onclick = async () => { ${PLACES[place](name, value)}; document.body.append('Done') };`);
  }
  const visit = (at) => [`- navigate: /case${at}`, '- wait: { for: { id: echo } }'];
  const scenarios = cases.map((_, at) =>
    scenarioOf(
      [...visit(at), '- tap: { label: Go }', '- wait: { for: { text: Done } }'],
      '',
      `case ${at}`,
    ),
  );
  const failing = (at, steps) =>
    scenarioOf(
      [...steps, '- { assert: [{ title: { equals: x } }], timeout: 0 }'],
      '',
      `failure ${at}`,
    );
  const cwd = tempFolder({
    'reins.config.yaml': `targets:\n  app: { platform: web, app: { url: "${web.url}" }, run: { timeout: 20 } }`,
    // The first scenario sees a value that only the last one explains.
    'scenarios/a.yaml': [
      scenarioOf(visit(cases.length - 1), '', 'early'),
      ...scenarios,
      ...[0, 1, 2].map((at) => failing(at, visit(at))),
    ].join(''),
  });
  web.serve(pages);
  const run = await runCli(['run', '--json', '--zip', '--progress', '--workers', '2'], { cwd });
  const statuses = JSON.parse(run.stdout).scenarios.map(({ status }) => status);
  expect(statuses.filter((status) => status === 'failed')).toHaveLength(3);

  const outputs = [
    ['the terminal', run.output],
    ['the database', rowsIn(join(cwd, '.reins', 'history.db'))],
    ...filesIn(cwd),
  ].map(([name, content]) => [name, Buffer.from(content)]);
  const holding = (needle) =>
    outputs.filter(([, bytes]) => bytes.includes(needle)).map(([name]) => name);
  const leaks = cases.flatMap(({ name, place, encoding, parts, echo }) =>
    [...parts, echo.slice(10, 22)]
      .flatMap(holding)
      .map((file) => `${name} in ${place}, ${encoding}: ${file}`),
  );
  expect([...new Set(leaks)]).toEqual([]);
  for (const ordinary of ['order-7f3a9c21e5 tokens: 1234', 'theme=dark'])
    expect(holding(ordinary).length, ordinary).toBeGreaterThan(cases.length);
  expect(run.output).toContain('but it is "');
}, 180_000);

describe.skipIf(process.env.REINS_TEST_NO_FFMPEG)('pictures and videos', () => {
  const TOKEN = 'Zk3q9XbT7mW2pL5vN8cR';
  const box = (top) =>
    `position: absolute; left: 100px; top: ${top}px; width: 400px; height: 40px; margin: 0; font-size: 30px; border: 0; background: white`;
  const inside = (top) => [104, top + 4, 392, 32];
  const pages = {
    '/': `<input aria-label=Passcode style="${box(100)}"><p style="${box(200)}">${TOKEN}</p>
      <p style="${box(300)}">Order 7f3a9c21e5</p>
      <button onclick="fetch('/ok', { headers: { authorization: 'Bearer ' + document.querySelector('p').textContent } })">Go</button>`,
    '/ok': '',
  };
  const PAUSE = '- sleep: { seconds: 0.5, reason: To be filmed }';
  const showsText = ({ darkest, lightest }) => lightest - darkest > 100;
  const isBlack = ({ lightest }) => lightest < 40;

  test('show black where a secret is typed, or stands before it is recognised', async () => {
    const steps = [
      PAUSE,
      '- type: { into: { label: Passcode }, text: "4821" }',
      PAUSE,
      '- { tap: { label: Go }, capture: video }',
    ];
    const { files, failures } = await runYaml(scenarioOf(steps), web.serve(pages), { keep: 'all' });
    expect(failures).toEqual([null]);
    const video = files.get('00-test/scenario.mp4');
    const [field, token, order] = [100, 200, 300].map((top) => greysIn(video, inside(top)));
    // Past the caret of the empty field.
    expect(greysIn(video, [116, 104, 380, 32]).filter(showsText)).toEqual([]);
    expect(token.filter(showsText)).toEqual([]);
    expect([field, token].map((frames) => frames.filter(isBlack).length > 4)).toEqual([true, true]);
    expect(order.filter(showsText).length).toBeGreaterThan(9);

    const early = files.get('00-test/step0/before.jpeg');
    expect(greysIn(early, inside(200)).every(isBlack)).toBe(true);
    expect(greysIn(early, inside(300)).every(showsText)).toBe(true);
  });

  describe('of a canvas', () => {
    const SHEET = `const sheet = new OffscreenCanvas(3000, 40), glyphs = sheet.getContext('2d'); glyphs.font = pen.font;
      for (let code = 33; code < 127; code++) glyphs.fillText(String.fromCharCode(code), code * 20, 30);
      const spell = (text) => [...text].forEach((one, at) => pen.drawImage(sheet, one.charCodeAt(0) * 20, 0, 20, 40, at * 20, 0, 20, 40));`;
    const TEXT = `(await (await fetch('/text')).json()).line`;
    const TAP = () => '- tap: { label: Go }';

    test.each([
      ['written on it', `b.onclick = async () => pen.fillText(${TEXT}, 0, 30)`, TAP],
      [
        'written letter by letter',
        `b.onclick = async () => [...${TEXT}].forEach((one, at) => pen.fillText(one, at * 20, 30))`,
        TAP,
      ],
      [
        'copied from one out of sight',
        `b.onclick = async () => { const back = c.cloneNode(), hidden = back.getContext('2d'); hidden.font = pen.font;
          hidden.fillText(${TEXT}, 0, 30); pen.drawImage(back, 0, 0) }`,
        TAP,
      ],
      ['spelled from a sheet of glyphs', `${SHEET} b.onclick = async () => spell(${TEXT})`, TAP],
      [
        'spelled from messages',
        `${SHEET} b.onclick = () => new EventSource('/events').onmessage = ({ data }) => spell(data)`,
        TAP,
      ],
      [
        'typed through a field that nobody sees',
        `${SHEET} let line = ''; c.onclick = () => t.focus(); t.onkeydown = (event) => { event.preventDefault(); if (event.key.length === 1) spell(line += event.key) }`,
        (text) => `- tap: { css: canvas }\n- type: { text: ${text} }`,
      ],
    ])(
      'show black where a secret is %s, and ordinary text as it is',
      async (_name, script, stepsOf) => {
        const lastPicture = async (line) => {
          const backend = web.serve({
            '/': `<canvas id=c width=400 height=40 style="${box(200)}"></canvas><button id=b>Go</button><textarea id=t style="opacity: 0"></textarea>
            <script>const pen = c.getContext('2d'); pen.font = '30px monospace'; ${script}</script>`,
            '/text': json({ line }),
            '/events': html(`data: ${line}\n\n`, { 'content-type': 'text/event-stream' }),
          });
          const settings = { keep: 'all', secrets: ['KEY'], environment: { KEY: TOKEN } };
          const { files, failures } = await runYaml(
            scenarioOf([stepsOf(line), PAUSE]),
            backend,
            settings,
          );
          expect(failures).toEqual([null]);
          const trees = [...files].filter(([name]) => name.endsWith('elements.json'));
          expect(trees.filter(([, tree]) => tree.includes(line))).toEqual([]);
          const [, picture] = [...files].findLast(([name]) => name.endsWith('after.jpeg'));
          return greysIn(picture, inside(200))[0];
        };
        expect(isBlack(await lastPicture(TOKEN))).toBe(true);
        expect(showsText(await lastPicture('Order-7f3a9c21e5'))).toBe(true);
      },
    );

    test('show black, as its video does, where a secret stands before it is recognised', async () => {
      const backend = web.serve({
        ...pages,
        '/': `${pages['/'].replace(`<p style="${box(200)}">`, '<p hidden>')}<canvas id=c width=400 height=40 style="${box(200)}"></canvas>
          <script>const pen = c.getContext('2d'); pen.font = '30px monospace'; pen.fillText('${TOKEN}', 0, 30)</script>`,
      });
      const steps = [PAUSE, '- { tap: { label: Go }, capture: video }'];
      const { files } = await runYaml(scenarioOf(steps), backend, { keep: 'all' });
      const frames = greysIn(files.get('00-test/scenario.mp4'), inside(200));
      expect([frames.some(showsText), frames.some(isBlack)]).toEqual([false, true]);
      expect(greysIn(files.get('00-test/step0/before.jpeg'), inside(200)).every(isBlack)).toBe(
        true,
      );
    });
  });

  test('a video with a credential that only a later scenario reveals is withdrawn', async () => {
    web.serve(pages);
    const cwd = tempFolder({
      'a.yaml':
        scenarioOf(`${PAUSE}\n  capture: video`, '', 'a') +
        scenarioOf('- tap: { label: Go }', '', 'b'),
    });
    const { manifest } = await runJson(['a.yaml', '--url', web.url], { cwd });
    expect(filesIn(cwd).filter(([name]) => name.endsWith('.mp4'))).toEqual([]);
    expect(stored(cwd, 'report.html')).toContain('recognised only in a later scenario');
    const { name } = manifest.scenarios[0].steps[0].artifacts.find(
      ({ kind }) => kind === 'screenshot.after',
    );
    const picture = readFileSync(join(cwd, 'runs', manifest.runId, name));
    expect(greysIn(picture, inside(200)).every(isBlack)).toBe(true);
  });
});

describe('a download', () => {
  async function download(name, content, keys = '') {
    const headers = { 'content-disposition': `attachment; filename=${name}` };
    const backend = web.serve({ '/': '<a href=/file>Export</a>', '/file': html(content, headers) });
    const steps = ['- tap: { label: Export }', '- assert: [{ download: { nameMatches: export } }]'];
    const settings = { keep: 'all', secrets: ['PIN'], environment: { PIN: '4821' } };
    const { files, manifest } = await runYaml(scenarioOf(steps, keys), backend, settings);
    const [{ failure, warnings }] = manifest.scenarios;
    expect(failure).toBeNull();
    return { kept: files.get(`00-test/downloads/${name}`), warnings };
  }

  test('of text is masked', async () => {
    const { kept } = await download('export.csv', 'name;note;API key\nAnn;pin4821;Zk3q9XbT7mW2\n');
    expect(kept).toBe('name;note;API key\nAnn;pin[REDACTED];[REDACTED]\n');
  });

  test('of anything else is kept only on request, and the report says why', async () => {
    const zip = Buffer.from(zipSync({ 'a.txt': Buffer.from('4821') }));
    expect(await download('export.zip', zip)).toEqual({
      kept: undefined,
      warnings: [expect.stringContaining('The download export.zip is not kept: it is not text')],
    });
    expect((await download('export.zip', zip, 'redact: { unmaskDownloads: true }')).kept).toEqual(
      zip,
    );
  });
});
