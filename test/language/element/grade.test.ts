import { expect, test } from 'vitest';
import { gradeSelector } from '../../../core/language/element/ranking/grade.ts';

test.each([
  [{ id: 'cart.pay', role: 'button', within: { id: 'cart' } }, 'stable', 'Its test id'],
  [{ id: 'row-${vars.key}' }, 'stable', 'Its test id'],
  [{ id: 'pay', label: 'Pay $5' }, 'moderate', 'Its label, which holds a figure that may change'],
  [{ id: 'pay', near: { id: 'total' } }, 'moderate', 'What stands beside it'],
  [{ css: 'a[href~="a+b:nth-"]' }, 'moderate', 'Its markup'],
  [{ id: ['pay', 'ember412'] }, 'fragile', 'Its id, which looks generated'],
  [{ id: 'pay', index: 0 }, 'fragile', 'Its position among look-alikes'],
  [{ css: 'div.red' }, 'fragile', 'A class that only says how it looks'],
  [{ css: 'div.full' }, 'fragile', 'A class that only says how it looks'],
  [{ css: 'div.issue-state-label' }, 'moderate', 'Its markup'],
  [{ css: 'body' }, 'moderate', 'Its markup'],
  [{ role: 'button', name: 'Buy now' }, 'moderate', 'Its name'],
  [{ role: 'listitem', text: 'now' }, 'fragile', 'Words that say how long ago something was'],
  [
    { role: 'menuitem', label: 'Rename F2' },
    'moderate',
    'Words with a shortcut, which each system spells in its own way',
  ],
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
