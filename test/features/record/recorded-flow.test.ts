import { expect, test } from 'vitest';
import { alignedWith, isComparable } from '../../../core/features/record/verify/recorded-flow.ts';

const tap = (label) => ({ tap: { label } });
const entries = ['Sign in', 'Create', 'Save'].map((label, began) => ({ step: tap(label), began }));
const recordedAs = (...steps) => alignedWith(steps, entries)?.map(({ began }) => began);

test('a step keeps its own recording when a like one before it is taken out', () => {
  expect(recordedAs(tap('Create'), tap('Save'))).toEqual([1, 2]);
  expect(recordedAs(tap('Create'), { tap: { id: 'save' } })).toEqual([1, 2]);
});

test('an action that was added or moved by hand has no recording', () => {
  expect(recordedAs(tap('Sign in'), tap('Help'), tap('Create'), tap('Save'))).toBeUndefined();
  expect(recordedAs(tap('Create'), tap('Save'), tap('Sign in'))).toBeUndefined();
});

test('a data row is compared only while it types what was recorded', () => {
  const fill = (text) => ({ fill: { into: { label: 'Title' }, text } });
  const once = alignedWith([fill('${row.title}')], [{ step: fill('Temp'), ended: 1 }]);
  const again = alignedWith([fill('${row.title}')], once);
  expect(['Temp', 'Fresh'].map((title) => isComparable(again, { title }))).toEqual([true, false]);
});
