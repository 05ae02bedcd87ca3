import { expect, test } from 'vitest';
import { configOf, runFiles } from '../../fixtures/project.ts';
import { runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const run = (pages, steps) => web.run(pages, steps.flat().join('\n'));

test('goes forward, resizes, and relaunches with its storage kept', async () => {
  const pages = {
    '/': `<script>document.title = 'start ' + (localStorage.seen ?? '')</script>`,
    '/b': `<title>b</title><script>localStorage.seen = 'again'; onresize = () => (document.title = [innerWidth, innerHeight])</script>`,
  };
  const steps = [
    ['- navigate: b', titled('b'), '- back:', '- assert: [url: { matches: /$ }]'],
    ['- forward:', titled('b')],
    ['- setViewport: { width: 390, height: 500 }', titled('390,500')],
    ['- relaunch: {}', titled('start again'), '- forward:'],
  ];
  expect(await run(pages, steps)).toBe('step 10 (forward): There is no page to go forward to.');
});

const TABS = {
  '/': `<title>Shop</title><a href=/invoice target=_blank>Invoice</a>
    <button onclick="open('/pay', '', 'popup')">Pay</button><script>onmessage = ({ data }) => (document.title = data)</script>`,
  '/invoice': '<title>Invoice</title><script>fetch("/seen")</script>',
  '/pay': `<title>Bank</title><button onclick="opener.postMessage('Paid'); window.close()">Approve</button>`,
};

test('switches between tabs, and logs the requests of each', async () => {
  const steps = [
    ['- tap: { label: Invoice }', '- switchTab: { urlMatches: /invoice }', titled('Invoice')],
    ['- assert: [request: { path: /seen }, request: { path: /invoice }]'],
    ['- switchTab: { index: 0 }', titled('Shop'), '- switchTab: { titleMatches: ^Inv }'],
    ['- closeTab:', titled('Shop'), '- closeTab:'],
  ];
  expect(await run(TABS, steps)).toBe('step 9 (closeTab): This is the only tab, so it stays open.');
});

test('goes on in the opener of a popup that closes itself', async () => {
  const once = ['- tap: { label: Pay }', '- switchTab: { titleMatches: Bank }'];
  const steps = [once, '- tap: { label: Approve }', titled('Paid')];
  const failure = await run(TABS, [...steps, ...steps, `- { ${once[1].slice(2)}, timeout: 0 }`]);
  expect(failure).toBe(`step 8 (switchTab): No tab matches. Open:\n  0: "Paid" ${web.url}`);
});

test('never picks among several tabs', async () => {
  const steps = ['- tap: { label: Invoice }', '- switchTab: { index: 1 }'];
  expect(await run(TABS, [steps, '- { switchTab: { urlMatches: http }, timeout: 0 }'])).toContain(
    'Several tabs match',
  );
});

test('answers dialogs, and fails on none or on another message', async () => {
  const html = `<button onclick="document.title = confirm('Delete it?')">Delete</button>
    <button onclick="setTimeout(() => (document.title = prompt('Name?', 'none')), 200)">Rename</button><button>Quiet</button>`;
  const steps = [
    [
      '- { tap: { label: Delete }, dialog: { accept: true, messageMatches: ^Del } }',
      titled('true'),
    ],
    ['- { tap: { label: Delete }, dialog: { accept: false } }', titled('false')],
    ['- { tap: { label: Rename }, dialog: { accept: true, text: 緑茶 } }', titled('緑茶')],
    ['- { tap: { label: Rename }, dialog: { accept: true } }', titled('none')],
  ];
  const cleanup = `cleanup:
- { on: always, steps: [{ tap: { label: Delete }, dialog: { accept: true, messageMatches: Save } }] }
- { on: always, steps: [${titled('false').slice(2)}] }
- { on: always, steps: [{ tap: { label: Quiet }, dialog: { accept: true }, timeout: 0 }] }`;
  const { manifest } = await runYaml(scenarioOf(steps.flat(), cleanup), web.serve(html));
  const records = manifest.scenarios[0].steps;
  expect(records[0].alerts).toEqual([{ label: 'Delete it?' }]);
  expect(records.map(({ reason }) => reason)).toEqual([
    ...Array(8).fill(null),
    'Expected the dialog to match /Save/, but it says "Delete it?". It was dismissed.',
    null,
    'No dialog opened.',
  ]);
});

test('uploads to an input, a hidden one and a chooser, and only files of the project', async () => {
  const html = `<script>async function show({ files }) { document.title = await Promise.all([...files].map(async (file) => file.name + ':' + await file.text())) }
    function choose() { const input = document.createElement('input'); input.type = 'file'; input.onchange = () => show(input); input.click() }</script>
    <input type=file aria-label=Photo onchange="show(this)"><input type=file hidden multiple data-testid=many onchange="show(this)">
    <button onclick="choose()">Attach</button><button>Quiet</button>`;
  const steps = [
    ['- upload: { sel: { label: Photo }, files: 茶.txt }', titled('茶.txt:tea')],
    ['- upload: { sel: { id: many }, files: [茶.txt, ../b.txt] }', titled('茶.txt:tea,b.txt:mug')],
    ['- upload: { sel: { label: Attach }, files: [../b.txt] }', titled('b.txt:mug')],
  ];
  const refused = {
    '{ label: Photo }, files: [茶.txt, ../b.txt]': 'takes one file, and 2 were given',
    '{ label: Photo }, files: none.txt': /There is no file .*none.txt to upload/,
    '{ label: Photo }, files: ../../outside.txt': 'lies outside the project',
    '{ label: Quiet }, files: 茶.txt': 'opened no file chooser',
  };
  const cleanup = Object.keys(refused).map(
    (args) => `- { on: always, steps: [{ upload: { sel: ${args} }, timeout: 0 }] }`,
  );
  const files = {
    'reins.config.yaml': configOf('', web.url),
    'scenarios/a.yaml': scenarioOf(steps.flat(), `cleanup:\n${cleanup.join('\n')}`),
    'scenarios/茶.txt': 'tea',
    'b.txt': 'mug',
  };
  const { manifest } = await runFiles(files, { backend: web.serve(html) });
  expect(manifest.scenarios[0].steps.map(({ reason }) => reason)).toEqual([
    ...Array(6).fill(null),
    ...Object.values(refused).map((reason) => expect.stringMatching(reason)),
  ]);
});

test('keeps a download as evidence, also one that a new tab starts', async () => {
  const pages = {
    '/': '<a href=/orders>Export</a><a href=/orders?again target=_blank>Again</a>',
    '/orders': (request, response) =>
      response
        .writeHead(200, { 'content-disposition': 'attachment; filename="My orders.csv"' })
        .end(`Sencha,${request.url}`),
  };
  const steps = [
    '- tap: { label: Export }',
    '- assert: [download: { nameMatches: ^My orders, contains: Sencha }]',
    '- tap: { label: Again }',
    '- wait: { until: { download: { nameMatches: csv, contains: again } } }',
    '- assert: [exists: { label: Export }]',
  ];
  const { files, failures } = await runYaml(scenarioOf(steps), web.serve(pages));
  expect(failures).toEqual([null]);
  expect(String(files.get('00-test/downloads/my-orders.csv'))).toBe('Sencha,/orders');
  expect(String(files.get('00-test/downloads/my-orders-2.csv'))).toBe('Sencha,/orders?again');
});

test('picks several options, and scrolls a list that draws only the rows in view', async () => {
  const html = `<select multiple aria-label=Teas onchange="document.title = [...selectedOptions].map((o) => o.value)">
      <option value=s>Sencha<option value=a>Assam<option value=o>Oolong</select>
    <div id=list data-testid=list style="height: 200px; overflow: auto" onscroll="draw()"><div id=rows style="height: 4000px; position: relative"></div></div>
    <script>function draw() { const first = Math.floor(list.scrollTop / 40);
      rows.innerHTML = [0, 1, 2, 3, 4, 5].map((at) => '<div style="position: absolute; top: ' + (first + at) * 40 + 'px">Row ' + (first + at) + '</div>').join('') } draw()</script>`;
  const steps = [
    ['- selectOption: { sel: { label: Teas }, option: [s, o] }', titled('s,o')],
    ['- scroll: { to: { label: Row 8 }, within: { id: list } }'],
    ['- scroll: { to: { label: Row 0 }, within: { id: list }, direction: up }'],
    ['- scroll: { to: { label: Row 99 }, within: { id: list }, maxScrolls: 1 }'],
  ];
  expect(await run(html, steps)).toMatch(/^step 4 \(scroll\): Stopped at maxScrolls \(1\)/);
});

test('a failure names the selector or the key that is at fault', async () => {
  const page = '<p>Tea</p><select aria-label=Size><option value=s>Small</select>';
  const failure = (step) => web.run(page, step, { timeout: 0 });
  expect(await failure('- dragTo: { from: { label: Tea }, to: { label: Cart } }')).toContain(
    'This is about `to: { label: Cart }`.',
  );
  expect(await failure('- dragTo: { from: { label: Cart }, to: { label: Tea } }')).not.toContain(
    'This is about',
  );
  expect(await failure('- selectOption: { sel: { label: Size }, option: Small }')).toContain(
    'Try: label: "Small"',
  );
});
