// Whatever a page does, a run ends, stays small and writes its reports.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html, json, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { flow, runJson, startCli, stored } from './cli.ts';

const SENTENCE = 'Your order of three tins of green tea has been sent today!';
const SLOW = String.raw`^(\w+\s?)+$`;

async function projectOf(routes, files, settings = '') {
  const url = await serve((request, response) =>
    (routes[request.url.split('?')[0]] ?? html(''))(request, response),
  );
  const config = `targets: { web: { platform: web, app: { url: "${url}" }${settings} } }`;
  return tempFolder({ 'reins.config.yaml': config, ...files });
}

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size / 1e6,
    0,
  );

/** The peak is the one that the system kept for the process. */
async function weighedRun(cwd, args = []) {
  const peak = join(cwd, 'peak');
  const weigh = `import { writeFileSync as write } from 'node:fs';
    process.on('exit', () => write(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`;
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(weigh)}`;
  const { code, output } = await startCli(['run', ...args], cwd, { NODE_OPTIONS }).ended;
  expect(existsSync(peak), output).toBe(true);
  return {
    code,
    memory: Number(readFileSync(peak, 'utf8')) / 1024,
    disk: megabytesIn(join(cwd, 'runs')),
  };
}

const fetching = (count) => ({
  '/': html(`<script type="module">
    for (let at = 0; at < ${count}; at++) await (await fetch('/part?at=' + at)).text();
    document.body.append('Done')</script>`),
  '/part': json({ words: 'tea cup '.repeat(125_000) }),
});
const DONE = 'wait: { for: { text: Done }, timeout: 120 }';

test('500 answers of 1 MB are cut and marked, and the first is still judged', async () => {
  const cwd = await projectOf(fetching(500), {
    'scenarios/a.yaml': flow(
      DONE,
      'assert: [{ responseSchema: { request: { path: /part }, schema: part.json } }]',
      'assert: [{ request: { path: /part, count: 500 } }]',
    ),
    'scenarios/schemas/part.json': '{ "required": ["words"] }',
  });
  const { code, memory, disk } = await weighedRun(cwd);
  expect(code).toBe(0);
  expect(memory).toBeLessThan(500);
  expect(disk).toBeLessThan(30);
  const parts = JSON.parse(stored(cwd, '00-t/network.json')).filter(({ path }) => path === '/part');
  expect(parts).toHaveLength(500);
  expect(parts[1]).toMatchObject({ responseBody: null, lostBody: expect.stringMatching(/20 MB/) });
  expect(parts.at(-1).responseBody).toMatch(/^\{"words":"tea cup .*\n\[cut: [\d,]+ more/);
}, 180_000);

test('a scenario that passes leaves little with --keep failures', async () => {
  const cwd = await projectOf(fetching(15), { 'scenarios/a.yaml': flow(DONE) });
  const { code, disk } = await weighedRun(cwd, ['--keep', 'failures']);
  expect(code).toBe(0);
  expect(disk).toBeLessThan(3);
});

test('2,000 lines of 100 KB are cut and marked, with no secret in what is left', async () => {
  const page = html(`<script type="module">
    const line = 'tea cup '.repeat(1248);
    for (let at = 0; at < 2000; at++) {
      console.log(line + 'token=Zk83hQ2mPv7LwX9cT4bN6yRd ' + line.repeat(9) + at);
      await new Promise((resolve) => scheduler.postTask(resolve));
    }
    document.body.append('Done')</script>`);
  const cwd = await projectOf({ '/': page }, { 'scenarios/a.yaml': flow(DONE) });
  const { code, memory, disk } = await weighedRun(cwd);
  expect(code).toBe(0);
  expect(memory).toBeLessThan(500);
  expect(disk).toBeLessThan(30);
  const log = stored(cwd, '00-t/device.log');
  expect(log.split('\n', 1)[0]).toMatch(/\[reins\] \[cut: 1,8\d\d earlier lines\]$/);
  expect(log).toMatch(/\n\[cut: [\d,]+ more characters\]\n$/);
  expect(log.includes('Zk83')).toBe(false);
}, 180_000);

test('a pattern that backtracks without end fails its step by name, wherever it stands', async () => {
  const steps = [
    `assert: [{ text: { sel: { id: note }, matches: '${SLOW}' } }]`,
    `tap: { labelMatches: '${SLOW}' }`,
    `wait: { until: { gone: { labelMatches: '${SLOW}' } } }`,
    `assert: [{ request: { bodyMatches: '${SLOW}', count: 0 } }]`,
  ];
  const page = html(`<button data-testid="note">${SENTENCE}</button>
    <script>fetch('/said', { method: 'POST', body: '${SENTENCE}' })</script>`);
  const cwd = await projectOf(
    { '/': page },
    Object.fromEntries(steps.map((step, at) => [`scenarios/${at}.yaml`, flow(step)])),
  );
  const { manifest } = await runJson([], { cwd });
  expect(manifest.scenarios.map(({ failure }) => failure)).toEqual(
    steps.map(() => expect.stringContaining(`The pattern /${SLOW}/ was stopped after 1 s`)),
  );
});

test('responseSchema judges 15 MB of JSON, and names the limit that 25 MB is over', async () => {
  const check = (path) =>
    flow(DONE, `assert: [{ responseSchema: { request: { path: ${path} }, schema: list.json } }]`);
  const routes = {
    '/': html(`<script type="module">for (const path of ['/15', '/25']) await (await fetch(path)).text();
      document.body.append('Done')</script>`),
    '/15': json(Array(15).fill('tea '.repeat(250_000))),
    '/25': json(Array(25).fill('tea '.repeat(250_000))),
  };
  const files = {
    'scenarios/a.yaml': check('/15'),
    'scenarios/b.yaml': check('/25'),
    'scenarios/schemas/list.json': '{ "minItems": 15 }',
  };
  const cwd = await projectOf(routes, files, ', run: { timeout: 0 }');
  const { manifest } = await runJson([], { cwd });
  expect(manifest.scenarios.map(({ failure }) => failure)).toEqual([
    null,
    expect.stringContaining('cannot be judged: the browser keeps no body of over 20 MB'),
  ]);
});

test('a loop of alerts is one warning with a count', async () => {
  const page = html(
    `<button onclick="for (let at = 0; at < 200; at++) alert('Oops'); this.after('Done')">Go</button>`,
  );
  const cwd = await projectOf(
    { '/': page },
    { 'scenarios/a.yaml': flow('tap: { label: Go }', DONE) },
  );
  const [{ steps }] = (await runJson([], { cwd })).manifest.scenarios;
  expect(steps.flatMap(({ warnings }) => warnings)).toEqual([
    "The page's alert dialog was dismissed: Oops (200 times)",
  ]);
  expect(steps[0].alerts).toEqual([{ label: 'Oops (200 times)' }]);
});

test('a download that has not ended is called still downloading', async () => {
  const routes = {
    '/': html('<a href="/orders.csv">Export</a>'),
    '/orders.csv': (_request, response) =>
      response
        .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': 'attachment' })
        .write('Sencha\n'.repeat(1000)),
  };
  const steps = flow('tap: { label: Export }', 'assert: [{ download: { nameMatches: csv } }]');
  const cwd = await projectOf(routes, { 'scenarios/a.yaml': steps }, ', run: { timeout: 2 }');
  const [{ failure }] = (await runJson([], { cwd })).manifest.scenarios;
  expect(failure).toContain('"orders.csv" is still downloading');
});
