import { expect, test } from 'vitest';
import { findAll } from '../../../core/language/element/match.ts';
import { rankSelectors } from '../../../core/language/element/ranking/rank.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

async function elementsOf(html) {
  return (await (await web.open(html)).app().snapshot()).elements;
}

test.each([
  ['aria-label first', '<button aria-label="A" title="T">B</button>', 'A'],
  [
    'aria-labelledby',
    '<i id=a hidden>One</i><i id=b hidden>Two</i><input aria-labelledby="a b">',
    'One Two',
  ],
  ['a tied label', '<label for=f>Email</label><input id=f placeholder=P>', 'Email'],
  ['a wrapping label, less the options', '<label>Size <select><option>S</select></label>', 'Size'],
  ['the text as it is drawn', '<button style="text-transform: uppercase"> go </button>', 'GO'],
  ["a button input's value", '<input type=submit value=Send>', 'Send'],
  ['alt', '<img alt=Logo width=9 height=9>', 'Logo'],
  ['the title, past an icon glyph', '<button title=Close>&#xe5cd;</button>', 'Close'],
  ['the placeholder', '<textarea placeholder=Notes>typed</textarea>', 'Notes'],
  ["an icon's name", '<a href=/><img alt=Home width=9 height=9></a>', 'Home'],
  ['200 characters', `<button>${'x'.repeat(300)}</button>`, 'x'.repeat(200)],
])('takes a label from %s', async (_source, html, label) => {
  expect((await elementsOf(html)).map((element) => element.label)).toEqual([label]);
});

test('leaves out what is not shown, and keeps what is only out of sight', async () => {
  const elements = await elementsOf(`
    <p hidden>none</p>
    <div style="visibility: hidden">hidden <b style="visibility: visible">shown again</b></div>
    <p style="position: absolute; left: -9999px; width: 50px">parked</p>
    <input aria-hidden=true aria-label=decoy>
    <details><summary>summary</summary><p>folded</p></details>
    <p style="opacity: 0">transparent</p>
    <span style="display: contents">boxless</span>
    <div id=box style="height: 50px; overflow: auto"><p>scrolled past</p><div style="height: 900px"></div></div>
    <script>box.scrollTop = 800</script>`);
  const texts = elements.map(({ text }) => text).filter(Boolean);
  expect(texts).toEqual(['shown again', 'summary', 'transparent', 'boxless', 'scrolled past']);
  expect(elements.some(({ label }) => label === 'decoy')).toBe(false);
});

test('gives traits by tag, role and state', async () => {
  const elements = await elementsOf(`
    <a href=/>a</a><select></select><input type=radio checked><textarea></textarea>
    <div role=option aria-selected=true>o</div><fieldset disabled><button>b</button></fieldset><span>s</span>`);
  expect(elements.map(({ traits }) => traits.join(' '))).toEqual([
    'link',
    'button',
    'textField selected',
    'textView',
    'cell selected',
    'fieldset notEnabled',
    'button notEnabled',
    'span staticText',
  ]);
});

test('reads through open shadow roots and their slots', async () => {
  const elements = await elementsOf(`
    <div data-testid=host>Save<template shadowrootmode=open><button><slot></slot> now</button></template></div>`);
  expect(elements).toMatchObject([
    { identifier: 'host', label: 'Save now' },
    { role: 'button', label: 'Save now', parent: elements[0].ref },
  ]);
});

test("places an iframe's elements in the top viewport, from another site too", async () => {
  const frame = (src, top) =>
    `<iframe src="${src}" style="position: absolute; left: 100px; top: ${top}px; border: 5px solid; padding: 3px"></iframe>`;
  const elements = await elementsOf({
    '/': frame('/inner', 0) + frame(`${web.otherSite}inner`, 200),
    '/inner':
      '<button style="position: absolute; left: 10px; top: 20px; width: 30px; height: 40px">In</button>',
  });
  expect(elements.filter(({ role }) => role === 'button').map(({ frame }) => frame)).toEqual([
    [118, 28, 30, 40],
    [118, 228, 30, 40],
  ]);
});

test('a partial snapshot matches as the whole one does, for every ranked selector', async () => {
  const session = await web.open({
    '/': `
      <div><span>Country</span><select><option>FR</select></div>
      <div><span>City</span><select><option>Paris</select></div>
      <ul><li>Tea <button>Remove</button></li><li>Tea pot <button>Remove</button></li></ul>
      <table><tr><td>Mug</td><td>$4</td><td><input type=checkbox></td></tr><tr><td>Cup</td><td>$4</td><td><input type=checkbox></td></tr></table>
      <section aria-label=Payment><iframe src="${web.otherSite}inner"></iframe></section>
      <button class="close"></button><a href=/x data-testid="row-48213">3 items</a>`,
    '/inner': '<button>Remove</button><input name=card>',
  });
  const app = session.app();
  const whole = new ElementTree(await app.snapshot());
  for (const element of whole.elements) {
    const ranked = rankSelectors(whole, element);
    expect(ranked).not.toEqual([]);
    for (const { selector } of ranked) {
      const partial = new ElementTree(await app.snapshot({ only: [selector] }));
      expect([selector, findAll(partial, selector).map(({ ref }) => ref)]).toEqual([
        selector,
        [element.ref],
      ]);
    }
  }
});

test('pointing to look sees through a box that paints nothing, and pointing to act does not', async () => {
  const cover = (style) =>
    `<ul aria-label="Cover" style="position: fixed; inset: 0; ${style}"></ul>`;
  const picked = async (style, purpose) => {
    const app = (await web.open(`<h1 style="font-size: 99px">Total</h1>${cover(style)}`)).app();
    const [ref] = await app.pick({ x: 50, y: 120 }, purpose);
    return (await app.snapshot()).elements.find((element) => element.ref === ref).label;
  };
  expect(await picked('', 'look')).toBe('Total');
  expect(await picked('', 'act')).toBe('Cover');
  expect(await picked('background: white', 'look')).toBe('Cover');
});
