import { expect, test } from 'vitest';
import { BRIEFLY, runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const PHONE = 'preconditions: { runsOn: { browser: { emulate: Pixel 7 } } }';
const VIEWPORT = '<meta name=viewport content="width=device-width">';
const onPhone = async (html, steps) =>
  (await runYaml(scenarioOf(steps, PHONE), web.serve(VIEWPORT + html))).failures[0];

test('hovers, right-taps, holds and taps a point', async () => {
  const html = `<body style="margin: 0"><div data-testid=pad style="width: 400px; height: 200px"
    onmouseenter="document.title = 'hover'" oncontextmenu="document.title = 'menu'; return false"
    onpointerdown="window.down = event.timeStamp"
    onclick="document.title = event.clientX < 200 ? [event.clientX, event.clientY] : 'held ' + (event.timeStamp - down >= 600)"></div>`;
  const steps = [
    ['- hover: { id: pad }', titled('hover')],
    ['- rightTap: { id: pad }', titled('menu')],
    ['- longPress: { sel: { id: pad }, duration: 0.7 }', titled('held true')],
    ['- tapPoint: { x: 0.25, y: 0.5 }', titled('100,100')],
  ];
  expect(await web.run(html, steps.flat().join('\n'))).toBeNull();
});

test('drags onto another element, with HTML5 drag and drop and with pointer events', async () => {
  const html = `<p draggable=true ondragstart="event.dataTransfer.setData('text', 'tea')">Tea</p>
    <p style="user-select: none" onpointerdown="window.held = true; bin.hidden = false">Mug</p>
    <p style="height: 90px" ondragover="return false" ondrop="document.title = event.dataTransfer.getData('text')">Basket</p>
    <p id=bin hidden style="height: 90px" onpointerup="document.title = 'binned ' + held">Bin</p>`;
  const steps = [
    '- dragTo: { from: { label: Tea }, to: { label: Basket } }',
    titled('tea'),
    '- dragTo: { from: { label: Mug }, to: { label: Bin } }',
    titled('binned true'),
    '- { dragTo: { from: { label: Tea }, to: { label: Shelf } }, timeout: 1 }',
  ];
  expect(await web.run(html, steps.join('\n'))).toMatch(/^step 4 \(dragTo\): No element matches/);
});

const SCROLLER = `<body style="margin: 0"><div data-testid=list style="width: 400px; height: 400px; overflow: auto; user-select: none"
  onscroll="document.title = 'scrolled ' + Math.round(scrollTop)" onpointerdown="window.from = event"
  onpointerup="document.title = [event.pointerType, event.clientX - from.clientX, event.clientY - from.clientY]"><div style="height: 2000px"></div></div>`;

test('swipe scrolls by a share of the extent, and drag holds the pointer down', async () => {
  const steps = [
    ['- swipe: { on: { id: list }, direction: up, amount: 0.5 }', titled('scrolled 200')],
    ['- swipe: { on: { id: list }, direction: down }', titled('scrolled 150')],
    ['- drag: { on: { id: list }, direction: left, amount: 0.25 }', titled('mouse,-100,0')],
    ['- swipe: { from: [10, 20], to: [40, 90] }', titled('mouse,30,70')],
  ];
  expect(await web.run(SCROLLER, steps.flat().join('\n'))).toBeNull();
});

test('on an emulated phone, a swipe is a touch', async () => {
  const steps = [
    '- drag: { on: { id: list }, direction: left, amount: 0.02 }',
    titled('touch,-8,0'),
    '- swipe: { on: { id: list }, direction: up, amount: 0.4 }',
    '- assert: [{ title: { matches: "^scrolled 1\\\\d\\\\d$" } }]',
  ];
  expect(await onPhone(SCROLLER, steps)).toBeNull();
});

test('pinch and rotate move two fingers by what was asked', async () => {
  const html = `<div id=map data-testid=map style="width: 300px; height: 300px; touch-action: none"></div><script>
    const span = ({ touches: [a, b] }) => [b.clientX - a.clientX, b.clientY - a.clientY];
    let first;
    map.addEventListener('touchstart', (event) => { if (event.touches.length === 2) first = span(event) });
    map.addEventListener('touchmove', (event) => {
      const [x, y] = span(event);
      document.title = (Math.hypot(x, y) / Math.hypot(...first)).toFixed(1) + ' ' + Math.atan2(y, x).toFixed(1);
    });</script>`;
  const steps = [
    ['- pinch: { sel: { id: map }, scale: 2 }', titled('2.0 0.0')],
    ['- pinch: { sel: { id: map }, scale: 0.5 }', titled('0.5 0.0')],
    ['- rotate: { sel: { id: map }, radians: -1.2 }', titled('1.0 -1.2')],
  ];
  expect(await web.run(html, steps.flat().join('\n'))).toBeNull();
});

test('clears, deletes, selects, copies and pastes', async () => {
  const html = '<input aria-label=From value="tea 🍵 pot"><input aria-label=To value="a ">';
  const holds = (label, text) =>
    `- assert: [value: { sel: { label: ${label} }, equals: "${text}" }]`;
  const steps = [
    ['- delete: { into: { label: From }, count: 4 }', holds('From', 'tea 🍵')],
    ['- select: { into: { label: From } }', holds('To', 'a '), '- copy: {}'],
    ['- paste: { into: { label: To } }', holds('To', 'a tea 🍵')],
    ['- clear: { into: { label: To } }', holds('To', ''), '- copy: {}'],
  ];
  expect(await web.run(html, steps.flat().join('\n'))).toMatch(
    /^step 9 \(copy\): Nothing is selected/,
  );
});

test('no pointer step reaches a disabled or covered control', async () => {
  const html = `<body onpointerdown="document.title = 'pressed'"><title>untouched</title>
    <fieldset disabled><button>Off</button></fieldset><button aria-disabled=true>Aria</button>
    <div style="position: relative"><button>Under</button><div role=dialog style="position: absolute; inset: 0"></div></div>`;
  const gestures = (label) => [
    ...['tap', 'doubleTap', 'rightTap'].map((name) => `${name}: { label: ${label} }`),
    `longPress: { sel: { label: ${label} }, duration: 0 }`,
    `dragTo: { from: { label: ${label} }, to: { role: dialog } }`,
    `type: { into: { label: ${label} }, text: a }`,
  ];
  const attempts = ['Off', 'Aria', 'Under'].flatMap(gestures);
  const cleanup = [...attempts, titled('untouched').slice(2)].map(
    (step) => `- { on: always, steps: [{ ${step} }] }`,
  );
  const yaml = scenarioOf([], `cleanup:\n${cleanup.join('\n')}`);
  const { manifest } = await runYaml(yaml, web.serve(html), { timeout: 0 });
  expect(manifest.scenarios[0].steps.map(({ reason }) => reason)).toEqual([
    ...attempts.map((step) =>
      expect.stringContaining(step.includes('Under') ? 'is covered by dialog' : 'is disabled'),
    ),
    null,
  ]);
});

test('a point outside the viewport is not tapped', async () => {
  const html = '<p>Top</p><p style="margin-top: 3000px">End</p>';
  expect(await web.run(html, '- tapPoint: { x: 0.5, y: 1 }', BRIEFLY)).toContain(
    'outside the viewport',
  );
});

test('`selectText` selects in a field and in rich text, and names a text that is not there once', async () => {
  const page = `<input aria-label=Title value="tea or tea"><div contenteditable aria-label=Body>hot <b>green</b> tea</div>
    <script>document.onselectionchange = () => { const { value, selectionStart } = document.activeElement;
      document.title = getSelection() + (value ? '@' + selectionStart : '') }</script>`;
  const selects = (args, title) =>
    web.run(page, `- selectText: ${args}\n- assert: [{ title: { equals: "${title}" } }]`, {
      timeout: 0.5,
    });
  expect(await selects('{ in: { label: Title }, text: tea, index: 1 }', 'tea@7')).toBeNull();
  expect(await selects('{ in: { label: Title }, range: [4, 6] }', 'or@4')).toBeNull();
  expect(await selects('{ in: { label: Body }, text: t green t }', 't green t')).toBeNull();
  expect(await selects('{ in: { label: Title }, text: tea }', '')).toContain('holds "tea" 2 times');
  expect(await selects('{ in: { label: Title }, range: [4, 60] }', '')).toContain(
    'holds 10 characters',
  );
});

test('a place on a canvas is pressed once it is drawn, and two taps there are no double click', async () => {
  const page = `<canvas id=c></canvas><script>let frame = 0, last = -1e3; const pen = c.getContext('2d');
    (function grow() { pen.fillRect(0, 0, ++frame * 5, 150); if (frame < 50) requestAnimationFrame(grow) })();
    c.onclick = ({ timeStamp }) => { document.title += frame + (timeStamp - last < 300 ? 'double' : 'single'); last = timeStamp }</script>`;
  const steps = ['[20, 20]', '[200, 90]'].map((at) => `- tap: { css: canvas, at: ${at} }`);
  expect(
    await web.run(
      page,
      [...steps, '- assert: [{ title: { equals: 50single50single } }]'].join('\n'),
    ),
  ).toBeNull();
});

test('a cell that is tapped again after other input gets no double click', async () => {
  const page = `<p>Cell</p><script>let last = -1e3;
    onclick = ({ timeStamp }) => { document.title += timeStamp - last < 500 ? 'double' : 'single'; last = timeStamp }</script>`;
  const steps = ['- tap: { label: Cell }', '- press: Enter', '- tap: { label: Cell }'];
  expect(
    await web.run(page, [...steps, '- assert: [{ title: { equals: singlesingle } }]'].join('\n')),
  ).toBeNull();
});

test('a native drop lands on a mark that has come to lie under the pointer', async () => {
  const page = `<p draggable=true>Tea</p><div id=zone style="position: relative; height: 80px">Basket</div><script>let timer;
    zone.ondragover = (event) => { event.preventDefault(); clearTimeout(timer);
      timer = setTimeout(() => zone.children.length || zone.insertAdjacentHTML('beforeend', '<i style="position: absolute; inset: 0"></i>'), 20) };
    zone.ondrop = () => (document.title = 'dropped')</script>`;
  const drag = '- dragTo: { from: { label: Tea }, to: { label: Basket } }';
  expect(await web.run(page, `${drag}\n- assert: [{ title: { equals: dropped } }]`)).toBeNull();
});

test('a drag is seen by a page that begins one only a while after the press', async () => {
  const page = (
    delay,
    slack,
  ) => `<p style="width: 90px">Tea</p><h1>Basket</h1><script>let timer, isOn;
    onpointerdown = () => (timer = setTimeout(() => (isOn = true), ${delay}));
    onpointermove = ({ target }) => { if (isOn) document.title = target.textContent; else if (!${slack}) clearTimeout(timer) }</script>`;
  const drag = (more) =>
    `- dragTo: { from: { label: Tea }, to: { label: Basket }${more} }\n- assert: [{ title: { equals: Basket } }]`;
  expect(await web.run(page(200, true), drag(''))).toBeNull();
  expect(await web.run(page(400, false), drag(', hold: 0.8'))).toBeNull();
  expect(await web.run(page(60_000, false), drag(''), { timeout: 0.5 })).toContain('Basket');
});

test('files are dropped only where the page takes them', async () => {
  const page = `<h1>Notes</h1><p ondragover="event.preventDefault()" ondrop="event.preventDefault(); document.title = event.dataTransfer.files[0].name">Drop here</p>`;
  const root = tempFolder({ 'cup.txt': 'sencha' });
  const drop = (label) => `- upload: { sel: { label: ${label} }, files: [cup.txt], drop: true }`;
  expect(
    await web.run(page, `${drop('Drop here')}\n- assert: [{ title: { equals: cup.txt } }]`, {
      root,
    }),
  ).toBeNull();
  expect(await web.run(page, drop('Notes'), { root })).toContain('The page takes no files there.');
});
