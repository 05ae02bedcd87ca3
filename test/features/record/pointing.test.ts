import { expect, test } from 'vitest';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const sets = (title) => `onclick="document.title += '${title}'"`;

test.each([
  [
    'an icon in a button',
    `<button ${sets('a')}><svg id=it width=20 height=20></svg> Save</button>`,
    'tap: { role: button, name: Save }',
  ],
  [
    'a label',
    `<label id=it for=g>Gift</label><input id=g type=checkbox ${sets('a')}>`,
    'setChecked: { sel: { role: checkbox, name: Gift }, checked: true }',
  ],
  [
    "a hidden box's label",
    `<label><input hidden type=radio ${sets('a')}><b id=it>Red</b></label>`,
    'setChecked: { sel: { role: radio, name: Red }, checked: true }',
  ],
  [
    'a button that renames itself',
    `<button id=it onclick="document.title = textContent = 'Done'">Do</button>`,
    'tap: { role: button, name: Do }',
  ],
  [
    'a bare icon',
    `<i id=x48213 class=close style="display: block; width: 20px; height: 20px; cursor: pointer" ${sets('a')}></i>`,
    'tap: { css: i.close }',
  ],
  [
    'a twin in a row',
    `<ul><li><b>Tea</b> <button>Remove</button><li><b>Mug</b> <button id=it ${sets('a')}>Remove</button></ul>`,
    'tap: { role: button, name: Remove, within: { role: listitem, text: Mug } }',
  ],
  [
    'a link with a count',
    `<a id=it href=# ${sets('a')}>Cart (3)</a>`,
    'tap: { role: link, labelMatches: ^Cart }',
  ],
])('a click on %s', async (_what, html, step) => {
  const { lines } = await record(web, html, (user) => user.click('#it, i'));
  expect(lines).toEqual([`- ${step}`]);
});

test('a double click is one step', async () => {
  const { lines } = await record(
    web,
    `<p ondblclick="document.title = 'edited'">Milk</p>`,
    (user) => user.click('p', { times: 2 }),
  );
  expect(lines).toEqual(['- doubleTap: { name: Milk }']);
});

test('a click on empty space or a disabled control is no step, unless it does something', async () => {
  const idle = await record(web, '<button disabled>Pay</button>', async (user) => {
    await user.click({ x: 600, y: 400 });
    await user.click('button');
  });
  expect(idle.lines).toEqual([]);

  const modal = `<div class=backdrop style="position: fixed; inset: 0" onclick="if (event.target == this) { this.remove(); document.title = 'closed' }">
    <div role=dialog style="position: absolute; inset: 30%">Hello</div></div>`;
  const { lines } = await record(web, modal, (user) => user.click({ x: 20, y: 30 }));
  expect(lines).toEqual(['- tap: { css: div.backdrop, at: [20, 30] }']);
});

test.each([
  ['CSS', '<style>li ul { display: none } li:hover > ul { display: block }</style>', ''],
  [
    'opacity',
    '<style>li ul { opacity: 0; pointer-events: none } li:hover > ul { opacity: 1; pointer-events: auto }</style>',
    '',
  ],
  [
    'a script, after a pause',
    '<style>li ul:not(.open) { display: none }</style>',
    `onmouseenter="setTimeout(() => querySelector('ul').className = 'open', 80)"`,
  ],
])('only the hover that reveals the next target by %s is kept', async (_how, style, handler) => {
  const html = `${style}<p>Elsewhere</p><ul><li ${handler}><a id=menu href=#>Account</a><ul><li><button ${sets('a')}>Sign out</button></ul></ul>`;
  const { lines } = await record(web, html, async (user) => {
    await user.move('p');
    await user.move('#menu');
    await user.click('button');
  });
  expect(lines).toEqual([
    '- hover: { role: link, name: Account }',
    '- tap: { role: button, name: Sign out }',
  ]);
});

test('what a response brings while the pointer wanders is not put down to a hover', async () => {
  let respond;
  const pages = {
    '/': `<button id=load onclick="fetch('/data').then((r) => r.text()).then(() => (late.hidden = false))">Load</button><p>Near</p><button id=late hidden ${sets('a')}>Late</button>`,
    '/data': (_request, response) =>
      respond ? response.end('ok') : (respond = () => response.end('ok')),
  };
  const { lines } = await record(web, pages, async (user) => {
    await user.click('#load');
    await user.move('p');
    await expect.poll(() => respond).toBeDefined();
    respond();
    await user.click('#late');
  });
  expect(lines).toEqual([
    '- tap: { role: button, name: Load }',
    '- tap: { role: button, name: Late }',
  ]);
});

test('a scroll is no step when the target was there all along', async () => {
  const { lines } = await record(
    web,
    `<div style="height: 1200px"></div><button ${sets('a')}>End</button>`,
    async (user) => {
      await user.recorder.handle({ kind: 'wheel', point: { x: 99, y: 99 }, by: { x: 0, y: 900 } });
      await user.click('button');
    },
  );
  expect(lines).toEqual(['- tap: { role: button, name: End }']);
});

test('a scroll that renders the target is a step', async () => {
  const html = `<div id=list data-testid=list style="height: 200px; overflow: auto"><div id=rows style="height: 30000px; position: relative"></div></div>
    <script>(list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 30);
      rows.innerHTML = Array.from({ length: 8 }, (_, n) => first + n).map((n) =>
        '<button id=r' + n + ' onclick="document.title = id" style="position: absolute; top: ' + n * 30 + 'px">Item' + n + '</button>').join('');
    })()</script>`;
  const { lines } = await record(web, html, async (user) => {
    await user.recorder.handle({ kind: 'wheel', point: { x: 99, y: 99 }, by: { x: 0, y: 2400 } });
    await user.click('#r82');
  });
  expect(lines).toEqual([
    '- scroll: { to: { role: button, name: Item82 }, within: { id: list }, maxScrolls: 30 }',
    '- tap: { role: button, name: Item82 }',
  ]);
});

test('a slider and a list each become one step', async () => {
  const html = `<input type=range aria-label=Level oninput="document.title = value"><select aria-label=Size onchange="document.title += value"><option>S<option value=m>Medium</select>`;
  const { lines } = await record(web, html, async (user) => {
    const from = await user.pointOf('input');
    await user.pointer('down', from);
    await user.pointer('move', { ...from, x: 500 }, { button: 'left' });
    await user.pointer('up', { ...from, x: 500 });
    await user.recorder.handle({
      kind: 'choose',
      ref: (await user.find('select')).ref,
      positions: [1],
    });
  });
  expect(lines).toEqual([
    '- fill: { into: { role: slider, name: Level }, text: "100" }',
    '- selectOption: { sel: { role: combobox, name: Size }, label: Medium }',
  ]);
});

test('an entered address is a step, and a followed link is only its tap', async () => {
  const pages = { '/': '<a href=/b>B</a>', '/b': '<title>b</title>', '/c': '<title>c</title>' };
  const { lines } = await record(web, pages, async (user) => {
    await user.click('a');
    await expect.poll(() => user.find('a')).toBeUndefined();
    await user.recorder.handle({ kind: 'navigate', address: `${web.url}c?x=1` });
    await user.recorder.handle({ kind: 'back' });
  });
  expect(lines).toEqual(['- tap: { role: link, name: B }', '- navigate: /c?x=1', '- back: {}']);
});

test("a script's own click is not recorded, and a gesture with no step says so", async () => {
  const html = `<button id=a onclick="b.click()">A</button><button id=b ${sets('b')}>B</button>`;
  const { lines, warnings } = await record(web, html, async (user) => {
    await user.click('#a');
    await user.click('#b', { button: 'middle' });
  });
  expect(lines).toEqual(['- tap: { role: button, name: A }']);
  expect(warnings).toEqual(['A middle click reaches the app, but is recorded only on a link.']);
});

test('selecting plain text is no step, and a click that slides on its button is a tap', async () => {
  const html = `<p style="width: 300px">Grassy, sweet, steamed</p><button style="width: 200px" ${sets('a')}>Add</button>`;
  const { lines } = await record(web, html, async (user) => {
    for (const css of ['p', 'button']) {
      const { x, y } = await user.pointOf(css);
      await user.drag({ x: x - 90, y }, { x, y });
    }
  });
  expect(lines).toEqual(['- tap: { role: button, name: Add }']);
});

test('a middle click on a link is a tap that opens another tab', async () => {
  const pages = {
    '/': '<a href=/terms>Terms</a>',
    '/terms': `<button ${sets('a')}>Agree</button>`,
  };
  const { lines } = await record(web, pages, async (user) => {
    await user.click('a', { button: 'middle' });
    await user.goToTab(1);
    await user.click('button');
  });
  expect(lines).toEqual([
    '- tap: { role: link, name: Terms, modifiers: [ControlOrMeta] }',
    '- switchTab: { urlMatches: /terms }',
    '- tap: { role: button, name: Agree }',
  ]);
});

test('a download is offered as an assertion', async () => {
  const { lines } = await record(
    web,
    '<a download=teas-2031.csv href="data:,sencha">Export</a>',
    async (user) => {
      await user.click('a');
      await expect.poll(() => user.recorder.suggest(), { timeout: 15_000 }).toHaveLength(1);
      await user.recorder.add((await user.recorder.suggest())[0].step);
    },
  );
  expect(lines.at(-1)).toContain(String.raw`download: { nameMatches: ^teas-\d+\.csv$ }`);
});
