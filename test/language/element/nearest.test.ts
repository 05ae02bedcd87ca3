import { expect, test } from 'vitest';
import { explainError } from '../../../core/base/errors.ts';
import { nearestElements } from '../../../core/language/element/nearest.ts';
import { missingFailure } from '../../../core/language/steps/waiting/failures.ts';
import { button, row, treeOf } from '../../fixtures/trees.ts';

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

const signIn = treeOf([
  {
    role: 'form',
    identifier: 'signin',
    label: 'Email Forgot your password? Sign in Pay',
    children: [
      { role: 'textbox', label: 'Email', identifier: 'signin.email' },
      { label: 'Forgot your password?' },
      button('Sign in'),
      button('Pay'),
    ],
  },
  button('Cart', { identifier: 'nav.basket' }),
]);
const failureOf = (selector, tree = signIn) =>
  explainError(missingFailure(selector, { tree, conceal: String, waited: '' }));

test.each([
  [{ label: 'Signin' }, 'Sign in'],
  [{ label: 'Sign in now' }, 'Sign in'],
  [{ label: 'Pya' }, 'Pay'],
  [{ id: 'signin.emial' }, 'signin.email'],
  [{ id: 'sign-in' }, 'signin'],
  [{ id: 'email' }, 'signin.email'],
  [{ id: 'signin.submit' }, undefined],
  [{ id: 'cart.checkout' }, undefined],
  [{ label: 'Sign up' }, undefined],
  [{ label: 'password' }, undefined],
  [{ role: 'button', label: 'Delete' }, undefined],
  [{ label: '★' }, undefined],
])("for %j the advice is %s, and the form's text is not repeated", (selector, meant) => {
  const failure = failureOf(selector);
  expect(/Try: .*: (.*) \} if you meant/.exec(failure)?.[1]).toBe(meant);
  expect(failure).toContain('Nearest:');
  expect(failure).not.toContain('Email Forgot');
});

test('twins are told apart by the text of their rows', () => {
  const rowOf = (tea) => row([{ label: tea }, button('Remove')], { label: `${tea} Remove` });
  expect(failureOf({ label: 'Remov' }, treeOf([rowOf('Assam'), rowOf('Sencha')]))).toContain(
    'Nearest:\n  button "Remove"  in row "Assam Remove"\n  button "Remove"  in row "Sencha Remove"\n',
  );
});

test('suggests nothing that is probably another element', () => {
  const tree = treeOf([
    button('Create Issue'),
    row([button('Remove')], { label: 'Assam' }),
    row([], { label: 'Sencha' }),
    button('Save draft'),
    button('Save copy'),
  ]);
  const suggests = (selector, isCheck = false) =>
    missingFailure(selector, { tree, conceal: String, waited: '', isCheck }).remedy.includes(
      'if you meant',
    );
  expect(suggests({ role: 'link', label: 'Issue' })).toBe(true);
  expect(suggests({ label: 'Craete Issue' }, true)).toBe(true);
  expect(suggests({ role: 'heading', label: 'Issue' })).toBe(false);
  expect(suggests({ label: 'Issue' }, true)).toBe(false);
  expect(suggests({ label: 'Remove', within: { label: 'Sencha' } })).toBe(false);
  expect(suggests({ label: 'Save' })).toBe(false);
});
