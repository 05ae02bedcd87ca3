import { describe, expect, test } from 'vitest';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const AREA = 'position: absolute; left: 0; top: 0; width: 400px; height: 200px';
const NOTES_PLACE = `onclick="document.title = event.offsetX + ',' + event.offsetY"`;

describe('the place of a press', () => {
  test.each([
    ['a drawing', `<svg id=it style="${AREA}" ${NOTES_PLACE}></svg>`],
    [
      'a picture',
      `<img id=it alt=Plot style="${AREA}" ${NOTES_PLACE} src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`,
    ],
    ['a track', `<div id=it style="${AREA}; height: 40px; cursor: pointer" ${NOTES_PLACE}></div>`],
  ])('is kept on %s', async (_what, html) => {
    const { lines, title } = await record(web, html, (user) => user.click({ x: 31, y: 17 }));
    expect([lines, title]).toEqual([[expect.stringContaining('at: [31, 17]')], '31,17']);
  });

  test('is kept on one of a row of stars', async () => {
    const star = `<i role=radio style="display: inline-block; width: 20px; height: 20px" ${NOTES_PLACE}></i>`;
    const { title } = await record(
      web,
      `<body style="margin: 0; font-size: 0">${star.repeat(5)}`,
      (user) => user.click({ x: 64, y: 9 }),
    );
    expect(title).toBe('4,9');
  });
});

describe('a click on plain text', () => {
  const text = '<p style="width: 90px">Sencha</p>';

  test('is no step when nothing comes of it', async () => {
    expect((await record(web, text, (user) => user.click('p'))).lines).toEqual([]);
  });

  test.each([
    ['changes a class', `onclick = ({ target }) => { target.className = document.title = 'done' }`],
    ['sends a request', `onclick = () => fetch('/').then(() => (document.title = 'done'))`],
    ['shows later', `onclick = () => setTimeout(() => (document.title = 'done'), 200)`],
  ])('is a step when it %s', async (_what, script) => {
    const act = async (user) => {
      await user.click('p');
      await expect.poll(() => user.steps, { timeout: 15_000 }).toHaveLength(1);
      await user.sees('done');
    };
    expect((await record(web, `${text}<script>${script}</script>`, act)).lines).toEqual([
      '- tap: { name: Sencha }',
    ]);
  });
});

test("a press on a slider's track is its value", async () => {
  const html = `<div class=rail style="${AREA}; height: 20px"><input type=range aria-label=Depth value=20 style="position: absolute; left: 80px; width: 1px; height: 20px; margin: 0; clip: rect(0 0 0 0)" oninput="document.title = value"></div>
    <script>document.querySelector('div').onpointerdown = ({ clientX }) => { document.title = document.querySelector('input').value = clientX / 4 }</script>`;
  const { lines, title } = await record(web, html, (user) => user.click({ x: 320, y: 10 }));
  expect([lines, title]).toEqual([
    ['- fill: { into: { role: slider, name: Depth }, text: "80" }'],
    '80',
  ]);
});

describe.each(['mirror', 'window'])('in the %s', (way) => {
  test('a curve keeps its path, and a loop is no dot', async () => {
    const html = `<canvas style="${AREA}"></canvas><script>let box;
      onpointerdown = () => (box = [1e3, 1e3, 0, 0]);
      onpointermove = ({ buttons, clientX: x, clientY: y }) => buttons && (box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)]);
      onpointerup = () => (document.title = box.slice(1).join())</script>`;
    const act = async (user) => {
      const [start, ...rest] = [
        [50, 100],
        [150, 20],
        [300, 100],
        [150, 180],
        [50, 100],
      ].map(([x, y]) => ({ x, y }));
      await user.move(start);
      await user.pointer('down', start, { button: 'left' });
      for (const point of rest) await user.pointer('move', point, { button: 'left' });
      await user.pointer('up', start, { button: 'left' });
    };
    const { lines, title } = await record(web, html, act, way);
    expect([lines.join(), title]).toEqual([
      expect.stringContaining('via: [[150, 20], [300, 100], [150, 180]]'),
      '20,300,180',
    ]);
  });

  test('a hover is named by its label before the hover', async () => {
    const html = `<style>ul { display: none; margin: 0 } div:hover > ul, li:hover > ul { display: block }</style>
      <div style="width: 300px">Tools<ul><li>Sort<li id=share>Share<ul><li><a href=# onclick="document.title = 'mail'">Mail</a></ul></ul></div>`;
    const act = async (user) => {
      await user.move('div');
      await user.move('#share');
      await user.click('a');
    };
    expect((await record(web, html, act, way)).lines).toEqual([
      '- hover: { name: Tools }',
      '- hover: { role: listitem, name: Share }',
      '- tap: { role: link, name: Mail }',
    ]);
  });
});

test('both ends of a drag stay where they were on what moves with it', async () => {
  const html = `<body style="margin: 0; display: flex; height: 200px; user-select: none"><p id=left style="width: 300px; margin: 0">Files</p><div class=gutter style="width: 20px"></div><p style="flex: 1; margin: 0">Preview</p><script>let grip;
    document.querySelector('div').onpointerdown = ({ offsetX }) => (grip = offsetX);
    onpointermove = ({ buttons, clientX }) => buttons && (document.title = left.style.width = clientX - grip + 'px')</script>`;
  const { title } = await record(web, html, (user) =>
    user.drag({ x: 303, y: 50 }, { x: 503, y: 50 }),
  );
  expect(title).toBe('500px');
});

test('a wheel that the page takes is a step', async () => {
  const html = `<div id=map style="${AREA}"></div><script>map.addEventListener('wheel', (event) => {
    event.preventDefault(); document.title += ' ' + event.deltaY + '@' + event.offsetX })</script>`;
  const { lines, title } = await record(web, html, async (user) => {
    for (let turn = 0; turn < 2; turn++)
      await user.send({ kind: 'wheel', point: { x: 90, y: 40 }, by: { x: 0, y: -100 } });
  });
  expect([lines, title]).toEqual([
    ['- wheel: { on: { css: "#map", at: [90, 40] }, by: [0, -100], times: 2 }'],
    '-100@90 -100@90',
  ]);
});

test('a scroll that enables the next target is a step', async () => {
  const html = `<div id=terms style="${AREA}; overflow: auto" onscroll="ok.disabled = scrollTop < 500"><div style="height: 900px"></div></div>
    <button id=ok disabled style="margin-top: 220px" onclick="document.title = 'agreed'">Agree</button>`;
  const { lines, title } = await record(web, html, async (user) => {
    await user.send({ kind: 'wheel', point: { x: 90, y: 40 }, by: { x: 0, y: 900 } });
    await user.click('#ok:enabled');
  });
  expect([lines[0], title]).toEqual([expect.stringContaining('- wheel:'), 'agreed']);
});

describe('a selection in a field', () => {
  const html = `<textarea aria-label=Body style="${AREA}; font: 30px monospace"></textarea>
    <button style="margin-top: 220px" onclick="const { value, selectionStart, selectionEnd } = previousElementSibling; document.title = value.slice(selectionStart, selectionEnd)">Bold</button>`;

  test.each([
    ['a double click', (user) => user.click({ x: 20, y: 20 }, { times: 2 }), 'text: tea, index: 0'],
    ['keys', (user) => user.press('ControlOrMeta+Shift+ArrowLeft'), 'text: tea, index: 1'],
  ])('by %s is kept', async (_how, select, wanted) => {
    const { lines, title } = await record(web, html, async (user) => {
      await user.click('textarea');
      await user.type('tea or tea');
      await select(user);
      await user.click('button');
    });
    expect([lines[1], title]).toEqual([
      `- selectText: { in: { role: textbox, name: Body }, ${wanted} }`,
      'tea',
    ]);
  });

  test('that is typed over leaves one fill', async () => {
    const { lines } = await record(web, html, async (user) => {
      await user.click('textarea');
      await user.type('tea');
      await user.press('ControlOrMeta+A');
      await user.type('mug');
    });
    expect(lines).toEqual(['- fill: { into: { role: textbox, name: Body }, text: mug }']);
  });
});

test("a code editor's text is one fill, and its commands stay", async () => {
  const html = `<div contenteditable spellcheck=false aria-label=Code style="${AREA}; font-family: monospace; white-space: pre"
    onkeydown="if (event.key === '(') { document.execCommand('insertText', false, ')'); getSelection().modify('move', 'backward', 'character') }
      if (event.ctrlKey && event.key.toLowerCase() === 's') { document.title = innerText; return false }">old</div>`;
  const { lines, title } = await record(web, html, async (user) => {
    await user.click('div');
    await user.press('ControlOrMeta+A');
    await user.type('f(x');
    await user.press('Control+S');
  });
  expect([lines, title]).toEqual([
    ['- fill: { into: { name: Code }, text: f(x) }', '- press: Control+S'],
    'f(x)',
  ]);
});

test('no selector rests on a class that the pointer brings', async () => {
  const cell = (day) =>
    `<div class=day id=x4821${day} style="width: 30px; height: 30px; cursor: pointer" onpointerenter="classList.add('first')" onpointerleave="classList.remove('first')" onclick="document.title = ${day}"></div>`;
  const { lines, title } = await record(web, [1, 2, 3].map(cell).join(''), (user) =>
    user.click('#x48212'),
  );
  expect([lines.join().includes('first'), title]).toEqual([false, '2']);
});

test('a step gets the time that the person waited for its element, also at the start', async () => {
  const html = `<script>setTimeout(() => (document.body.innerHTML = '<button onclick="document.title = 1">Open</button>'), 5000)</script><p>Starting`;
  const { lines } = await record(
    web,
    html,
    (user) => user.click('button'),
    'mirror',
    {},
    { timeout: 2 },
  );
  expect(lines).toEqual([
    '- tap: { role: button, name: Open }',
    expect.stringMatching(/^ {2}timeout: [12]\d$/),
  ]);
});

test('a handle that a hover shows gets that hover, and a detour keeps its way', async () => {
  const html = `<style>.grip { display: none; position: absolute; right: 0; bottom: 0; width: 20px; height: 20px; cursor: se-resize } #tile:hover .grip { display: block }</style>
    <div id=tile style="${AREA}; user-select: none">Orders<div class=grip></div></div><script>let lowest = 0;
    onpointermove = ({ buttons, clientY }) => buttons && (document.title = lowest = Math.max(lowest, clientY))</script>`;
  const { lines, title } = await record(web, html, async (user) => {
    await user.move({ x: 100, y: 100 });
    const start = await user.pointOf('.grip');
    await user.move(start);
    await user.pointer('down', start, { button: 'left' });
    for (const point of [
      { x: 390, y: 400 },
      { x: 700, y: 190 },
    ])
      await user.pointer('move', point, { button: 'left' });
    await user.pointer('up', { x: 700, y: 190 }, { button: 'left' });
  });
  expect([lines[0], title]).toEqual(['- hover: { name: Orders }', '400']);
});
