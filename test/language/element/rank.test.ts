import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inlineYaml } from '../../../core/language/element/inline-yaml.ts';
import { resolveOne } from '../../../core/language/element/match.ts';
import { rankSelectors, suggestIdentifier } from '../../../core/language/element/ranking/rank.ts';
import { looksGenerated } from '../../../core/language/element/ranking/volatility.ts';
import { button, row, text, treeOf } from '../../fixtures/trees.ts';

/** The ranking of the element that is marked `mine`. */
function ranking(roots, options, snapshot) {
  const tree = treeOf(roots, snapshot);
  const ranked = rankSelectors(
    tree,
    tree.elements.find(({ mine }) => mine),
    options,
  );
  return ranked.map(({ selector, grade }) => `${grade} ${inlineYaml(selector)}`);
}
const mine = true;

test('ranks id, then role and label, then label, then an attribute', () => {
  const attributes = { tag: 'button', name: 'go' };
  expect(
    ranking([button('Save', { identifier: 'save', attributes, mine }), button('Undo')]),
  ).toEqual([
    'stable { id: save }',
    'moderate { role: button, label: Save }',
    'moderate { label: Save }',
    'moderate { css: \'button[name="go"]\' }',
    'fragile { role: button, index: 0 }',
  ]);
});

test('names no container by all that it holds', () => {
  const months = 'January\nFebruary\nMarch\nApril\nMay\nJune\nJuly\nAugust\nSeptember\nOctober';
  const header = (label, more) => ({
    role: 'columnheader',
    label,
    children: [button('Next', more)],
  });
  expect(ranking([header(months, { mine }), header('Tea')]).join()).not.toContain(
    'January February',
  );
  expect(ranking([header(months), header('Tea', { mine })]).join()).toContain(
    'within: { role: columnheader, label: Tea }',
  );
});

test('tells twins apart by their row, and by position last', () => {
  const ranked = ranking([
    row([text('Tea'), button('Remove')]),
    row([text('Mug'), button('Remove', { mine })]),
  ]);
  expect(ranked[0]).toBe(
    'moderate { role: button, label: Remove, within: { role: row, text: Mug } }',
  );
  expect(ranked).toContain('moderate { role: button, label: Remove, near: { label: Mug } }');
  expect(ranked.at(-1)).toBe('fragile { role: button, label: Remove, index: 1 }');
});

test('marks down a generated id, and offers its fixed part', () => {
  const ranked = ranking([button('', { identifier: 'order-48213', mine })]);
  expect(ranked[0]).toBe('moderate { idMatches: order-* }');
  expect(ranked.at(-1)).toBe('fragile { id: order-48213 }');
});

test.each([
  ['Cart (3)', '^Cart'],
  ['Pay $14.50', '^Pay'],
  ['Due 9 Apr 2031, 10:05 AM', '^Due'],
  ['12 new messages', 'new messages'],
])('names "%s" by its words', (label, labelMatches) => {
  expect(ranking([button(label, { mine })])[0]).toBe(
    `moderate ${inlineYaml({ role: 'button', labelMatches })}`,
  );
});

test('never names a field by what it holds', () => {
  const region = {
    role: 'textbox',
    accepts: 'lines',
    label: 'draft',
    value: 'draft',
    attributes: { tag: 'div' },
    mine,
  };
  expect(ranking([region])).toEqual(['moderate { role: textbox }']);
});

test('for a check of its text, names an element by something else', () => {
  const total = [row([text('Total'), text('$9', { role: 'cell', mine })])];
  expect(ranking(total, { ignoreOwnText: true }).join()).not.toContain('$9');
});

test('marks down a name that a hidden element shares', () => {
  const hidden = [{ identifier: 'menu', label: 'Other' }];
  expect(ranking([button('Menu', { identifier: 'menu', mine })], {}, { hidden })[0]).toContain(
    'label: Menu',
  );
});

test('suggests an id from the container and the label', () => {
  const tree = treeOf([row([button('Add to cart')], { identifier: 'product.tea' })]);
  expect(suggestIdentifier(tree, tree.elements[1])).toBe('product.tea.add-to-cart');
});

test('knows generated names from chosen ones', () => {
  const generated = [
    ':r1f:',
    '«r3»',
    'ember412',
    'mui-7',
    'row-17',
    'a3f9c2e1',
    'css-1x2y3z',
    'Button_root__3kTq9',
    '123e4567-e89b-12d3-a456-426614174000',
  ];
  const chosen = [
    'signin.email',
    'h1',
    'address2',
    'oauth2-login',
    'new-todo',
    'facade',
    'try-out__btn',
  ];
  expect(generated.filter((name) => !looksGenerated(name))).toEqual([]);
  expect(chosen.filter(looksGenerated)).toEqual([]);
});

test('every ranked selector resolves to its own element', async () => {
  const leaf = fc.record({
    role: fc.constantFrom('button', 'row', 'heading', null),
    label: fc.constantFrom('Tea', 'Tea pot', 'Cart (3)', 'a*[b]', null),
    identifier: fc.constantFrom(null, null, 'x', 'row-123', 'a[1]*-456'),
  });
  const withChildren = (child) =>
    fc
      .tuple(leaf, fc.array(child, { maxLength: 3 }))
      .map(([own, children]) => ({ ...own, children }));
  const property = fc.property(
    fc.array(withChildren(withChildren(leaf)), { minLength: 1, maxLength: 3 }),
    (roots) => {
      const tree = treeOf(roots);
      for (const element of tree.elements) {
        for (const { selector } of rankSelectors(tree, element)) {
          expect(resolveOne(tree, selector).element?.ref, inlineYaml(selector)).toBe(element.ref);
        }
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('quotes a secret whole or not at all', () => {
  const secret = 'tea & "milk 42 sugar';
  const conceal = (shown) => shown.replaceAll(secret, '[REDACTED]').replace(/tea.*sugar/, '…');
  const heading = {
    role: 'heading',
    label: secret,
    attributes: { tag: 'h1', title: secret },
    mine,
  };
  const pieces = (options) => ranking([heading], options).filter((one) => /Matches|css/.test(one));
  expect(pieces()).toHaveLength(2);
  expect(pieces({ conceal })).toEqual([]);
});

test('names a bare figure by its caption, for a check of its text', () => {
  const screen = [row([text('Total'), text('$14.50', { mine })]), row([text('Tax'), text('$1')])];
  expect(ranking(screen, { ignoreOwnText: true })).toContain(
    'moderate { traits: [staticText], near: { label: Total } }',
  );
});
