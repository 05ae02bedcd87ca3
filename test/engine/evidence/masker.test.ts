import { expect, test } from 'vitest';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { text, treeOf } from '../../fixtures/trees.ts';

const SECRET = 'p&ss /w"rd<é>';

function knowing(...secrets) {
  const masker = new Masker();
  for (const secret of secrets) masker.learn(secret);
  return masker;
}

test.each([
  SECRET,
  encodeURIComponent(SECRET),
  encodeURIComponent(SECRET).replace('%2F', '/'),
  new URLSearchParams({ a: SECRET }).toString().slice(2),
  'p&amp;ss /w&quot;rd&lt;é&gt;',
  JSON.stringify(SECRET).slice(1, -1),
])('masks a secret spelled %s', (spelling) => {
  expect(knowing(SECRET).text(`a${spelling}z`)).toBe('a[REDACTED]z');
});

test.each([
  ['a Basic token that holds it', `Basic ${btoa('qa:hunter22')}`, 'Basic [REDACTED]'],
  ['the longest secret first', 'hunter22-extra', '[REDACTED]'],
  ['a short one only as a word', 'cat catalogue', '[REDACTED] catalogue'],
  ['no reference to one', '${secrets.cat}', '${secrets.cat}'],
  [
    'a named field',
    '{"Password": "a\\"b"} ?access_token=xyz&q=1',
    '{"Password": "[REDACTED]"} ?access_token=[REDACTED]&q=1',
  ],
  [
    'a named list or object',
    '{"password": ["a]", {"b": 1}], "id_token": {"c": "d"}, "e": [1]}',
    '{"password": [REDACTED], "id_token": [REDACTED], "e": [1]}',
  ],
  ["curl's password", 'curl -u ann:Kettle-9 /api', 'curl -u ann:[REDACTED] /api'],
  ['no user and group', 'docker run -u 1000:1000 shop', 'docker run -u 1000:1000 shop'],
  [
    'a webhook',
    `"https://hooks.slack.com/services/T01/B04/${'k'.repeat(24)}"`,
    '"https://hooks.slack.com/services/[REDACTED]"',
  ],
  ['a token by its shape', `key ghp_${'a'.repeat(36)}`, 'key [REDACTED]'],
])('masks %s', (_what, raw, masked) => {
  const masker = knowing('hunter22', 'hunter22-extra', 'cat', 'RED');
  expect(masker.text(raw)).toBe(masked);
  expect(masker.text(masked)).toBe(masked);
});

test('masks credential fields, and blacks out only what shows a secret', () => {
  const field = (more) => ({ role: 'textbox', accepts: 'text', value: '1234', ...more });
  const { snapshot } = treeOf([
    field({ traits: ['secureTextField'] }),
    field({ identifier: 'card.pin' }),
    field({ identifier: 'chat.pinned' }),
    {
      role: 'row',
      innerText: 'Key hunter22',
      children: [text('hunter22', { innerText: 'hunter22' })],
    },
  ]);
  const { tree, blackOut } = knowing('hunter22').screen(snapshot);
  expect(tree.elements.map(({ value }) => value).slice(0, 3)).toEqual([
    '[REDACTED]',
    '[REDACTED]',
    '1234',
  ]);
  expect(JSON.stringify(tree)).not.toContain('hunter22');
  expect(blackOut).toEqual(['e0', 'e1', 'e4']);
});

test('blacks out a picture that is named by a secret or listed, and a QR code beside a secret', () => {
  const blackOut = (masker, ...nodes) => masker.screen(treeOf(nodes).snapshot).blackOut;
  const [code, logo] = ['Scan this QR code', 'Logo'].map((label) => ({ role: 'img', label }));
  expect(blackOut(knowing('hunter22'), code, logo)).toEqual([]);
  expect(blackOut(knowing('hunter22'), code, logo, text('hunter22'))).toEqual(['e2', 'e0']);
  expect(blackOut(knowing('hunter22'), logo, { role: 'img', label: 'hunter22' })).toEqual(['e1']);
  expect(blackOut(new Masker({ labels: ['Logo'] }), code, logo)).toEqual(['e1']);
});

test('blacks out a picture that is called a credential, and the QR code of a second factor', () => {
  const blackOut = (...nodes) => new Masker().screen(treeOf(nodes).snapshot).blackOut;
  const picture = (label, width = 200) => ({ role: 'img', label, frame: [0, 0, width, 40] });
  const pictures = [
    picture('Your recovery codes'),
    picture('Password', 16),
    picture('Password strength'),
  ];
  expect(blackOut(...pictures)).toEqual(['e0']);
  expect(blackOut(picture('QR code'), text('Scan it with your authenticator app'))).toEqual(['e0']);
  expect(blackOut(picture('QR code'), text('Scan it for the menu'))).toEqual([]);
});

test('masks a secret that the cut of a label splits', () => {
  const innerText = `${'x'.repeat(195)}hunter22`;
  const [element] = treeOf([
    text(innerText.slice(0, 200), { innerText, text: innerText }),
  ]).elements;
  expect(knowing('hunter22').element(element).label).not.toContain('hunte');
});
