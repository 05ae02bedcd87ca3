import { expect, test } from 'vitest';
import { findAll, resolveOne } from '../../../core/language/element/match.ts';
import { compileGlob, compileRegex } from '../../../core/language/element/patterns.ts';
import { button, row, text, treeOf } from '../../fixtures/trees.ts';

const cart = treeOf([
  text('\u200bYour\u00a0 cart', { role: 'heading' }),
  row([text('Tea'), button('Remove', { identifier: 'tea.remove' })]),
  row([
    text('Tea pot'),
    button('Remove', { identifier: 'pot.remove', traits: ['button', 'notEnabled'] }),
  ]),
  { role: 'textbox', identifier: 'code', value: '', accepts: 'text' },
  text('Remove'),
]);
const found = (selector, tree = cart) =>
  findAll(tree, selector).map((one) => one.identifier ?? one.label ?? one.role);

test.each([
  [{ id: ['gone', 'code'] }, ['code']],
  [{ idMatches: '*.remove' }, ['tea.remove', 'pot.remove']],
  [{ label: 'Your cart' }, ['\u200bYour\u00a0 cart']],
  [{ label: 'your cart' }, []],
  [{ labelMatches: 'pot$' }, ['Tea pot']],
  [{ value: '' }, ['code']],
  [{ traits: ['button', 'notEnabled'] }, ['pot.remove']],
  [{ text: 'pot' }, ['Tea pot']],
  [{ role: 'button', within: { role: 'row', text: 'pot' } }, ['pot.remove']],
  [{ role: 'button', within: { role: 'row', index: 0 } }, ['tea.remove']],
  [{ role: 'button', near: { label: 'Tea' } }, ['tea.remove']],
  [{ role: 'button', near: { label: 'Your cart' } }, ['tea.remove', 'pot.remove']],
  [{ role: 'button', near: { label: 'Nothing' } }, []],
  [{ role: 'button', index: -1 }, ['pot.remove']],
  [{ role: 'button', index: 2 }, []],
])('%j finds %j', (selector, expected) => {
  expect(found(selector)).toEqual(expected);
});

test('controls count before content with the same label', () => {
  expect(found({ label: 'Remove' })).toEqual(['tea.remove', 'pot.remove']);
});

test('of nested content with one label, the innermost counts', () => {
  const tree = treeOf([
    { role: 'listitem', label: 'Tea', children: [text('Tea', { role: 'heading' })] },
  ]);
  expect(findAll(tree, { label: 'Tea' })).toMatchObject([{ role: 'heading' }]);
});

test('elements that nobody could tell apart resolve as one, but count as two', () => {
  const twin = button('Save', { frame: [0, 0, 9, 9] });
  const tree = treeOf([twin, twin]);
  expect(resolveOne(tree, { label: 'Save' }).outcome).toBe('found');
  expect(findAll(tree, { label: 'Save' })).toHaveLength(2);
});

test('a wrapper of no kind gives way, unless it is asked for', () => {
  const tree = treeOf([text('A', { traits: ['other'] }), text('A')]);
  expect(resolveOne(tree, { label: 'A' })).toMatchObject({ element: { traits: ['staticText'] } });
  expect(resolveOne(tree, { label: 'A', traits: ['other'] })).toMatchObject({
    element: { traits: ['other'] },
  });
});

test('on a device, within goes by frames', () => {
  const elements = [
    text('Card', { frame: [0, 0, 50, 50] }),
    button('In', { frame: [0, 0, 50, 9] }),
    button('Out', { frame: [9, 9, 50, 9] }),
  ];
  expect(
    found({ role: 'button', within: { label: 'Card' } }, treeOf(elements, { withinByFrame: true })),
  ).toEqual(['In']);
});

test('css says that it needs a live page', () => {
  expect(() => findAll(cart, { css: 'b' })).toThrow('needs a live web page');
});

test.each([
  ['a.*', 'a.b/c.d', true],
  ['a.*', 'xa.b', false],
  ['row?', 'row😀', true],
  ['[a-c]x', 'bx', true],
  ['[!a-c]x', 'bx', false],
  ['{a,b}\\d[', '{a,b}\\d[', true],
  ['item[[]0]', 'item[0]', true],
])('the glob %s on %s is %s', (glob, subject, fits) => {
  expect(compileGlob(glob).test(subject)).toBe(fits);
});

test.each([
  ['(?i)^total', 'TOTAL', true],
  ['(?P<d>\\d)-(?P=d)', '4-4', true],
  ['(?m)\\Ab', 'a\nb', false],
  ['b\\Z', 'ab', true],
  ['a\\-b\\:\\ ', 'a-b: ', true],
  ['[a\\-z]', 'm', false],
  ['^\\p{L}+$', 'お茶', true],
  ['a{', 'a{', true],
])('the regex %s on %j is %s', (pattern, subject, fits) => {
  expect(compileRegex(pattern).test(subject)).toBe(fits);
});
