import { expect, test } from 'vitest';
import { judgeCandidates } from '../../../core/features/lab/repair/candidates.ts';
import { doubtAbout } from '../../../core/features/lab/repair/doubt.ts';
import { blankElement } from '../../../core/language/element/element.ts';
import { fingerprintOf } from '../../../core/language/element/fingerprint.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';

const text = (label) => ({ label, text: label, attributes: { tag: 'p' } });
const button = (label, attributes = {}) => ({
  label,
  role: 'button',
  control: true,
  attributes: { tag: 'button', ...attributes },
});
const canvas = (name) => ({ frame: [0, 40, 600, 400], attributes: { tag: 'canvas', class: name } });

/** One below the other. An element's ref is its position. */
const screen = (...parts) => ({
  viewport: { width: 800, height: 600 },
  elements: parts.map((part, at) => ({
    ...blankElement(String(at), null),
    frame: [0, 40 * at, 100, 30],
    ...part,
  })),
});

function proposed(before, at, after) {
  const fingerprint = fingerprintOf(screen(...before), String(at));
  const { outcome, candidates } = judgeCandidates(
    new ElementTree(screen(...after)),
    {},
    fingerprint,
  );
  return outcome === 'proposed' ? Number(candidates[0].element.ref) : undefined;
}

const rows = (name, ...teas) => teas.flatMap((tea) => [text(tea), button('Edit', { class: name })]);

test('one of several twins is known by its place among the rest', () => {
  const after = [text('Teas'), ...rows('change', 'Assam', 'Sencha', 'Oolong')];
  expect(proposed(rows('edit', 'Assam', 'Sencha', 'Oolong'), 3, after)).toBe(4);
});

test('the twin that slides into the gap of a removed row is not proposed', () => {
  const before = rows('edit', 'Assam', 'Sencha', 'Oolong');
  expect(proposed(before, 3, rows('edit', 'Assam', 'Oolong'))).toBeUndefined();
});

test('a layer of a drawing that is gone gives way to one that stayed', () => {
  const around = (...layers) => [text('Terminal'), ...layers.map(canvas), text('Ready')];
  expect([1, 2]).toContain(proposed(around('links', 'cursor', 'text'), 2, around('links', 'text')));
});

test.each([
  [button('Rename F2'), button('Rename'), false],
  [button('Bold'), button('Bold (Ctrl+B)'), false],
  [button('Sign-in'), button('SIGN IN…'), false],
  [button('Duplicate'), button('Publish'), true],
  [button('Delete'), button('Delete all'), true],
  [button('Page 2'), button('Page 3'), true],
  [button(null, { class: 'trash' }), button(null, { class: 'trash small' }), false],
  [button(null, { class: 'trash' }), button(null, { class: 'share' }), true],
])('whether %j and %j may be two actions: %s', (old, current, isInDoubt) => {
  const tree = new ElementTree(screen(current));
  const step = { bound: {}, path: ['tap'] };
  const doubt = doubtAbout(tree, tree.get('0'), fingerprintOf(screen(old), '0'), step);
  expect(doubt !== undefined).toBe(isInDoubt);
});
