import { expect, test } from 'vitest';
import { Locator } from '../../../core/features/record/locate.ts';
import { lostSelectors } from '../../../core/features/record/verify/lost-selectors.ts';
import { mendsFor } from '../../../core/features/record/verify/mends.ts';
import { resolveOne } from '../../../core/language/element/match.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const does = (what) =>
  `onclick="event.stopPropagation(); document.title = '${what}'; return false"`;
const icon = (name, more = '') => `<svg class="svg ${name}" width=16 height=16 ${more}></svg>`;
const item = (words, keys) =>
  `<li role=menuitem ${does(words)} style="display: flex; gap: 40px"><div>${words}</div><div>${keys}</div>`;
const file = (name, age) =>
  `<li><div class=file ${does(name + age)}>${name}</div><div>${age}</div></li>`;
const attachment = (name) =>
  `<li><a href="/${name}" ${does('opened')}>${name} ${icon('octicon-trash', does(`removed ${name}`))}</a>`;

test.each([
  [
    'a menu is not named by its icon',
    `<div role=menu aria-label="Create…" aria-expanded=false style="width: 40px" ${does('open')}><span>${icon('octicon-plus')}</span></div>`,
    'svg',
    '{ role: menu, name: Create }',
  ],
  [
    'a menu item is named without its shortcut',
    `<ul role=menu>${item('Rename', 'F2')}${item('Delete', 'Del')}</ul>`,
    'li:first-child',
    '{ role: menuitem, name: Rename }',
  ],
  [
    'a tooltip is quoted without its shortcut',
    `<button title="Save and close (Ctrl+S)" ${does('saved')}>${icon('disk')}</button>`,
    'button',
    '{ role: button, name: Save and close }',
  ],
  [
    'a row is not named by its time',
    `<p>notes.txt</p><ul aria-label=Files>${file('notes.txt', 'now')}${file('plan.txt', '2 days ago')}</ul>`,
    'li:first-child .file',
    '{ name: notes.txt, within: { role: list, label: Files } }',
  ],
  [
    'a list is not named by its options',
    `<div role=combobox ${does('open')} style="padding-bottom: 200px"><div>Labels</div><div role=option>bug</div><div role=option>docs</div></div><div role=combobox>Milestone</div>`,
    '[role=combobox]:first-child',
    '{ role: combobox, text: Labels }',
  ],
  [
    'a trash icon is not the link that holds it',
    `<ul>${attachment('chart.png')}${attachment('plan.pdf')}</ul>`,
    'li:first-child svg',
    '{ css: svg.octicon-trash, within: { role: link, label: chart.png } }',
  ],
  [
    'an icon that illustrates a link is the link',
    `<a href=/bin ${does('opened')}>${icon('octicon-trash')} Bin</a>`,
    'svg',
    '{ role: link, name: Bin }',
  ],
  [
    'a field is not named by the pattern of its mask',
    `<p><span>Phone</span> <input placeholder="(___) ___" onclick="this.after(Object.assign(document.createElement('i'), { innerText: '+1' }))"></p><p><span>Fax</span> <input></p>`,
    '[placeholder]',
    '{ role: textbox, near: { name: Phone } }',
  ],
  [
    'a list with no name goes by what is chosen in it',
    ['Assam', 'Sencha']
      .map((tea) => `<div role=combobox ${does(tea)}><ul><li><b>×</b> ${tea}<li>Add</ul></div>`)
      .join(''),
    '[role=combobox] + * li:first-child',
    '{ role: combobox, text: Sencha }',
  ],
  [
    'a name that another control has in other letters is spelled as a label',
    `<button ${does('one')}>Delete</button><button ${does('all')}>DELETE</button>`,
    'button:first-child',
    '{ role: button, label: Delete }',
  ],
])('%s', async (_what, html, css, selector) => {
  expect((await record(web, html, (user) => user.click(css))).lines).toEqual([
    `- tap: ${selector}`,
  ]);
});

test('a press on the empty page is on the page, not on a box that lays it out', async () => {
  const html = `<body style="margin: 0" onclick="list.remove(); document.title = 'closed'"><div class="full height" style="height: 100vh"><main><div id=list>bug</div></main></div>`;
  const { lines } = await record(web, html, (user) => user.click({ x: 555, y: 435 }));
  expect(lines).toEqual(['- tap: { css: body, at: [555, 435] }']);
});

async function located(session, css, options) {
  const app = session.app();
  const { ref } = resolveOne(new ElementTree(await app.snapshot({ css: [css] })), { css }).element;
  const tree = new ElementTree(await app.snapshot({ refs: [ref] }));
  return new Locator(app, String).rank(tree, tree.get(ref), options);
}

test('a badge is named by what it is, not by its colour', async () => {
  const session = await web.open(
    '<h1>Tea is cold</h1><div class="ui red label issue-state-label">Closed</div><div class="ui label">bug</div><p>opened by a guest',
  );
  const ranked = await located(session, '.red', { ignoreOwnText: true });
  expect(ranked[0]).toMatchObject({
    selector: { css: 'div.issue-state-label' },
    grade: 'moderate',
  });
});

test('selectors whose words differ in the replay give way to one that both runs agree on', async () => {
  const page = (words) =>
    `<ul><li><h2>${words[0]}</h2><p>${words[1]}</p><button name=first>Open</button><li><h2>Assam</h2><button>Open</button></ul>`;
  const selectors = await located(await web.open(page(['Batch kq', 'By zeb'])), '[name=first]');
  const step = { tap: selectors.find(({ selector }) => selector.within).selector };
  const lost = await lostSelectors({ selectors }, await web.open(page(['Batch wu', 'By ola'])));
  const tried = mendsFor([{ step, selectors }], 0, 0, true, lost).map(({ steps }) => steps[0].tap);
  expect(lost).toContainEqual(step.tap);
  expect(tried[0]).toEqual({ css: 'button[name="first"]' });
  expect(JSON.stringify(tried)).not.toMatch(/kq|zeb/);
});
