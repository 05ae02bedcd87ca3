import { expect, test } from 'vitest';
import { findDistinct } from '../../../core/language/element/match.ts';
import { button, row, text, treeOf } from '../../fixtures/trees.ts';

const labelsFound = (name, roots) =>
  findDistinct(treeOf(roots), { name }).map(({ label, role }) => `${role ?? 'text'} ${label}`);

test.each([
  ['Save', button('SAVE')],
  ['Search', button('Search...')],
  ['Save', button('Save (Ctrl+S)')],
  ['Maps', button('location_on\nMaps')],
  ['2', button('Go to page 2', { innerText: '2' })],
  ['Bold', button('B', { attributes: { title: 'Bold' } })],
  ['Total', text('Total:')],
])('%s is the name of %j', (name, element) => {
  expect(labelsFound(name, [element])).toHaveLength(1);
});

test.each([
  ['Save', button("Don't save")],
  ['Save', button('Saved')],
  ['Delete', button('Delete all')],
  ['Saved', text('Saved with errors')],
  ['Tea', { role: 'link', label: 'Tea pot' }],
  ['York', { role: 'option', label: 'York Road' }],
  ['2', button('2 more')],
  ['1', button('-1')],
  ['C', button('C++')],
  ['draft', { role: 'textbox', accepts: 'lines', label: 'Note', innerText: 'draft' }],
])('%s is not the name of %j', (name, element) => {
  expect(labelsFound(name, [element])).toEqual([]);
});

test('only the closest fits count, and equal ones stay ambiguous', () => {
  const others = [button('Save…'), button('save')];
  expect(labelsFound('Save', [...others, button('SAVE'), button('Save')])).toEqual(['button Save']);
  expect(labelsFound('Save', others)).toHaveLength(2);
});

test('a box that repeats the name of what it holds gives way', () => {
  expect(labelsFound('Tea', [row([text('Tea')], { label: 'Tea', control: true })])).toEqual([
    'text Tea',
  ]);
});
