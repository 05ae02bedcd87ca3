import { expect, test } from 'vitest';
import { nearestElements } from '../../../core/language/element/nearest.ts';
import { button, treeOf } from '../../fixtures/trees.ts';

const screen = treeOf([
  button('Readme', { identifier: 'readme-tab' }),
  button('DEPENDENCIES', { identifier: 'tab-deps' }),
  button('Cart', { identifier: 'nav.cart' }),
  button('Pay', { identifier: 'cart.checkout' }),
]);

test.each([
  ['dependencies-tab', 'tab-deps'],
  ['cart.chekout', 'cart.checkout'],
])('the nearest to the id %s is %s', (id, meant) => {
  expect(nearestElements(screen, { id })[0].identifier).toBe(meant);
});
