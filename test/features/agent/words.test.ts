import { expect, test } from 'vitest';
import { intentOf } from '../../../core/features/agent/verbs.ts';
import { wordsOf } from '../../../core/features/agent/words.ts';

const stepOf = (line) => intentOf(wordsOf(line), false).stepFor(undefined);

test.each([
  ['tap label=Add to cart', { tap: { label: 'Add to cart' } }],
  ['tap label="Say \\"hi\\""', { tap: { label: 'Say "hi"' } }],
  ['tap @"a b"', { tap: { id: 'a b' } }],
  ['tap label=a: {b}', { tap: { label: 'a: {b}' } }],
  ["type @name O'Brien  & 茶", { fill: { into: { id: 'name' }, text: "O'Brien  & 茶" } }],
  ['type @zip 00005', { fill: { into: { id: 'zip' }, text: '00005' } }],
  ['type @note ""', { fill: { into: { id: 'note' }, text: '' } }],
  [
    'type {label: "A }", within: {id: b} } x=1',
    { fill: { into: { label: 'A }', within: { id: 'b' } }, text: 'x=1' } },
  ],
  ['wait label="Total 7.02"', { wait: { for: { label: 'Total 7.02' } } }],
  ['wait @busy gone', { wait: { until: { exists: { id: 'busy', negate: true } } } }],
  [
    'assert @total text Total 7.80',
    { assert: [{ text: { sel: { id: 'total' }, equals: 'Total 7.80' } }] },
  ],
  ['assert title My  cart', { assert: [{ title: { contains: 'My  cart' } }] }],
  ['do press: Enter', { press: 'Enter' }],
])('reads %s', async (line, step) => {
  expect(await stepOf(line)).toEqual(step);
});

test.each([
  ['tap Pay', 'no ref, @id'],
  ['tpa @pay', 'tap'],
  ['type @name', 'type SEL TEXT'],
  ['wait label=Total 7.02', 'condition'],
  ['assert @total text', 'which text'],
  ['type {id: a x', 'A } is missing'],
  ['do tap: { lable: Pay }', 'label'],
  ['do explore: Pay', 'needs a model'],
])('refuses %s', (line, message) => {
  expect(() => stepOf(line)).toThrow(message);
});
