import { expect, test } from 'vitest';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const ACTS = `onclick="document.title = 'done'"`;

test.each([
  [
    'the picture on a card is its caption',
    `<div tabindex=0 style="width: 100px; cursor: pointer" ${ACTS}><svg id=it width=52 height=52></svg><div>Terminal</div></div>`,
    '{ name: Terminal }',
  ],
  [
    'the icon of a closed menu is the menu',
    `<span role=menu aria-label=Create aria-expanded=false style="display: inline-block; padding: 20px" ${ACTS}><svg id=it width=12 height=12></svg></span>`,
    '{ role: menu, name: Create }',
  ],
  [
    "the rest of a name's line is the name",
    `<ul><li ${ACTS}><span id=it style="display: inline-block; width: 140px"><span>stock</span></span><span>now</span></ul>`,
    '{ name: stock }',
  ],
])('%s', async (_what, html, selector) => {
  expect((await record(web, html, (user) => user.click('#it'))).lines).toEqual([
    `- tap: ${selector}`,
  ]);
});

test('a row is not named by its age', async () => {
  const html = `<ul><li><div>2 seconds ago</div><button ${ACTS}>Open</button><li><div>9 seconds ago</div><button>Open</button></ul>`;
  const { lines } = await record(web, html, (user) => user.click('li:first-child button'));
  expect(lines).toEqual([expect.not.stringContaining('seconds ago')]);
});

test("a column is named by its heading, not by its record's key", async () => {
  const column = (key, name) =>
    `<div><h2>${name}</h2><div class=cards data-board=${key} style="height: 90px" onclick="document.title = '${name}'"></div></div>`;
  const { lines } = await record(web, column(7, 'Open') + column(8, 'Done'), (user) =>
    user.click('[data-board="8"]'),
  );
  expect(lines).toEqual([expect.stringContaining('{ css: div.cards, near: { name: Done }')]);
});

test('a hover counts whose submenu opens far from its words', async () => {
  const html = `<style>ul ul { display: none; position: absolute; left: 300px; top: 0; margin: 0 } li:hover ul { display: block }</style>
    <ul role=menu><li role=presentation style="position: relative; width: 300px"><span>Theme</span><ul><li role=menuitem ${ACTS}>Light</ul><li>Language</ul>`;
  const { lines } = await record(web, html, async (user) => {
    await user.move('span');
    await user.click('[role=menuitem]');
  });
  expect(lines).toEqual(['- hover: { name: Theme }', '- tap: { role: menuitem, name: Light }']);
});

test.each([
  ['', []],
  ['assam', ['- clear: { into: { role: textbox, name: Filter } }']],
])('a field that hears only keys is typed in, when it held %j', async (value, clearing) => {
  const html = `<input aria-label=Filter value="${value}" onkeyup="document.title = value">`;
  const { lines } = await record(web, html, async (user) => {
    await user.click('input');
    await user.press('ControlOrMeta+A');
    await user.type('sen');
  });
  expect(lines).toEqual([
    ...clearing,
    '- type: { into: { role: textbox, name: Filter }, text: sen }',
  ]);
});

test('two clicks that were waiting together are one double tap', async () => {
  const html = `<p style="width: 90px" ondblclick="document.title = 'done'">Sencha</p>`;
  const { lines, title } = await record(web, html, async ({ pointOf, pointer, recorder }) => {
    const point = await pointOf('p');
    await pointer('down', point, { clicks: 1 });
    await recorder.handle({ kind: 'pointer', phase: 'up', point, clicks: 1 }, true);
    expect(recorder.isAmidDoubleClick).toBe(true);
    await pointer('down', point, { clicks: 2 });
    await pointer('up', point, { clicks: 2 });
  });
  expect([lines, title]).toEqual([['- doubleTap: { name: Sencha }'], 'done']);
});
