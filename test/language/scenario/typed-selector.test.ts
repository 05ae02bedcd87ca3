import { expect, test } from 'vitest';
import { parseSelector } from '../../../core/language/scenario/editing/typed-selector.ts';

test.each(['button', '#save', 'a:hover', 'label:has(input)', 'label > b', '[title="a: b"], p'])(
  '%s is CSS',
  (css) => {
    expect(parseSelector(` ${css} `)).toEqual({ css });
  },
);

test('what looks like YAML is never taken for CSS', () => {
  expect(parseSelector('label: first-class')).toEqual({ label: 'first-class' });
  expect(() => parseSelector('lable: Save')).toThrow('Did you mean "label"');
  expect(() => parseSelector('id:save')).toThrow('Put a space after the colon');
});
