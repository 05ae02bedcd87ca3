import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { gradeSelector } from '../../../core/language/element/ranking/grade.ts';
import { inlineYaml } from '../../../core/language/element/inline-yaml.ts';
import { rankSelectors } from '../../../core/language/element/ranking/rank.ts';
import { treeOf } from '../../fixtures/trees.ts';

test.each([
  [{ id: 'cart.pay', role: 'button', within: { id: 'cart' } }, 'stable', 'Its test id'],
  [{ id: 'row-${vars.key}' }, 'stable', 'Its test id'],
  [{ id: 'pay', label: 'Pay $5' }, 'moderate', 'Its label, which holds a figure that may change'],
  [{ id: 'pay', near: { id: 'total' } }, 'moderate', 'What stands beside it'],
  [{ css: 'a[href~="a+b:nth-"]' }, 'moderate', 'Its markup'],
  [{ id: ['pay', 'ember412'] }, 'fragile', 'Its id, which looks generated'],
  [{ id: 'pay', index: 0 }, 'fragile', 'Its position among look-alikes'],
  [{ css: '.menu li:last-child' }, 'fragile', 'Its place in the markup'],
  [{ css: 'a.css-1x2y3z' }, 'fragile', 'A name in its markup, which looks generated'],
  [
    { id: 'pay', within: { css: 'div > p' } },
    'fragile',
    'Its container, found by its place in the markup',
  ],
])('%j is %s', (selector, grade, reason) => {
  expect(gradeSelector(selector)).toEqual({ grade, reason });
});

test('agrees with the ranking on every selector that it offers', () => {
  const leaf = fc.record({
    role: fc.constantFrom('button', 'row', 'heading', null),
    label: fc.constantFrom('Tea', 'Tea pot', 'Cart (3)', null),
    identifier: fc.constantFrom(null, null, 'x', 'cart.pay', 'row-123', ':r1f:'),
    unlisted: fc.constantFrom(false, false, false, true),
    attributes: fc.record(
      {
        tag: fc.constantFrom('a', 'h1'),
        id: fc.constantFrom('main', 'a.b', 'ember12'),
        class: fc.constantFrom('card', 'css-1x2y3z'),
        title: fc.constantFrom('a > b + c', 'say "hi" [now]', 'line\nbreak'),
        cssPath: fc.constantFrom('#main a', 'ul.menu > li', 'li > a', '#main > a:nth-of-type(2)'),
      },
      { requiredKeys: ['tag'] },
    ),
  });
  const withChildren = (child) =>
    fc
      .tuple(leaf, fc.array(child, { maxLength: 3 }))
      .map(([own, children]) => ({ ...own, children }));
  const seen = new Set();
  const property = fc.property(
    fc.array(withChildren(withChildren(leaf)), { maxLength: 2 }),
    (roots) => {
      const tree = treeOf(roots);
      for (const { selector, grade } of tree.elements.flatMap((one) => rankSelectors(tree, one))) {
        expect(gradeSelector(selector).grade, inlineYaml(selector)).toBe(grade);
        for (const key of Object.keys(selector)) seen.add(`${grade} ${key}`);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'stable within',
      'moderate near',
      'moderate css',
      'fragile css',
      'fragile index',
    ]),
  );
});
