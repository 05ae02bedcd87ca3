import { expect, test } from 'vitest';
import { isGoneFrom, pageOf } from '../../../core/features/record/absence.ts';
import { countsFor } from '../../../core/features/record/counts.ts';
import { Locator } from '../../../core/features/record/locate.ts';
import { inlineYaml } from '../../../core/language/element/inline-yaml.ts';
import { findAll } from '../../../core/language/element/match.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

const row = (name) =>
  `<tr><td><input type=checkbox><th><a href=/${name}>${name}</a><td><button>Edit</button>`;
const ADMIN = `<table><tr><th>Users<td><button>Edit</button><tr><th>Groups<td>Add</table>
<ul class=messagelist><li>Saved</ul><ul class=tools><li><a href=/add>Add ticket</a></ul>
<table id=results><thead><tr><th>Pick<th>Title<th>Do<tbody>${row('Jam')}${row('Leak')}<tfoot><tr><td>Total</table>
<ul><li>Loose</ul><ul><li>Other</ul>`;

test('a count keeps to the rows or items of its own table or list, or is not offered', async () => {
  const app = (await web.open(ADMIN)).app();
  const tree = new ElementTree(await app.snapshot());
  const finder = {
    rank: (one) => new Locator(app, String).rank(tree, one, { ignoreOwnText: true }),
    async findEach(only) {
      const live = new ElementTree(await app.snapshot({ only }));
      return only.map((one) => findAll(live, one));
    },
  };
  const counts = async (selector) =>
    (await countsFor(tree, findAll(tree, selector).at(-1), finder)).map(
      ({ equals, like, selector }) => `${equals} like ${like}: ${inlineYaml(selector)}`,
    );
  const rows = '2 like its row: { css: tbody > tr, within: { css: "#results" } }';
  expect(await counts({ label: 'Jam' })).toEqual([rows]);
  expect(await counts({ role: 'button', label: 'Edit' })).toEqual([
    '2 like it: { role: button, label: Edit, within: { css: "#results" } }',
    rows,
  ]);
  expect(await counts({ text: 'Saved' })).toEqual([
    '1 like it: { role: listitem, within: { css: ul.messagelist } }',
  ]);
  expect(await counts({ text: 'Title' })).toEqual([]);
  expect(await counts({ text: 'Loose' })).toEqual([]);
});

test('an element is gone only from its own page, and not because that was left', async () => {
  let list = '<title>2 tickets</title><p>Jam</p>';
  const session = await web.open({
    '/': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(list),
    '/confirm': '<title>2 tickets</title>Sure?',
  });
  const app = session.app();
  const page = pageOf(await app.snapshot());
  const isGoneAt = async (navigate) => {
    await session.execute({ navigate }, {});
    await session.awaitQuiet('judge');
    return isGoneFrom(page, { label: 'Jam' }, app, 5);
  };
  expect(await isGoneAt('/confirm')).toBe(false);
  expect(await isGoneAt('/')).toBe(false);
  list = '<title>Are you sure?</title>Sure?';
  expect(await isGoneAt('/?asks')).toBe(false);
  list = '<title>1 ticket</title>Deleted';
  expect(await isGoneAt('/?done')).toBe(true);
});
