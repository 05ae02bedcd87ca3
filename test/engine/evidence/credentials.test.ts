import { describe, expect, test } from 'vitest';
import { credentialWord } from '../../../core/language/element/credential.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { text, treeOf } from '../../fixtures/trees.ts';

const VALUE = 'Zk3q9XbT7mW2pL5vN8cR';

test.each([
  ...[
    'API key',
    'Passcode',
    'accessToken',
    'api-key',
    'X_API_KEY',
    'APIKey',
    'sessionId',
    'card.pin',
  ],
  ...[
    'Password (8 or more characters)',
    'One-time code',
    'csrfmiddlewaretoken',
    'JSESSIONID',
    'CVV',
  ],
])('%s names a credential', (name) => expect(credentialWord(name)).toBeDefined());

test.each([
  ...[
    'tokens',
    'chat.pinned',
    'Passport number',
    'Token name',
    'token_type',
    'Keyword',
    'Post code',
  ],
  ...['Secretary', 'Signature', 'Author', 'Password hint', 'Session title', 'Shipping'],
])('%s does not', (name) => expect(credentialWord(name)).toBeUndefined());

describe('a value under such a name is masked there, and wherever it comes again', () => {
  test.each([
    '{"token":"V"}',
    '{"user": {"API key": "V"}}',
    '{"session":{"id":"V","user":7}}',
    '{"tokens":["V"]}',
    '{"key":"V"}',
    '{"apiKeys":[{"name":"Billing","value":"V"}]}',
    '{"refresh":"V"}',
    '/accounts/reset/Mg/V/',
    '[{"name":"csrf","value":"V"}]',
    String.raw`{"body":"{\"accessToken\":\"V\"}"}`,
    '/teas?api_key=V&page=2',
    '/in#access_token=V',
    '/in?next=%2Fteas%3Fapi_key%3DV%26page%3D2',
    '/reset-password/V/confirm',
    'user%5Bpassword%5D=V&remember=1',
    'Content-Disposition: form-data; name="_csrf"\r\n\r\nV\r\n',
    '<input type="hidden" name="authenticity_token" value="V">',
    '<input value=V name=_csrf>',
    '<meta name="csrf-token" content="V" />',
    '<body hx-headers="{&quot;x-csrf-token&quot;: &quot;V&quot;}">',
    '<code data-testid="api-key">V</code>',
    '<sessionId>V</sessionId>',
    "window.config = { csrfToken: 'V' }",
    'const apiKey = "V";',
    'signed in {token: V, user: ann}',
    'token V',
    'Your API key is V.',
    'Authorization: Bearer V',
  ])('%s', (template) => {
    const masker = new Masker();
    expect(masker.text(template.replace('V', VALUE))).toBe(template.replace('V', '[REDACTED]'));
    expect(masker.text(`<b>${VALUE}</b>`)).toBe('<b>[REDACTED]</b>');
  });
});

test.each([
  'tokens: 1234',
  'fill { label: "Password:" }',
  '{"label":"Your API key:","role":"textbox"}',
  '{"tokens":1234,"max_tokens":50,"token_type":"Bearer","hasPassword":true,"token":null}',
  '{"id":"3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59","key":"3f2b8c1e-9d4a-4f6b-8a7c-5e1d2c3b4a59"}',
  '{"code":"VALIDATION_FAILED_ERROR_42","key":"settings.account.title","session":"morning"}',
  '{"author":"ann2031_the_writer","keyboard":"ansi-104-keys-de","passenger":"4711-ANN-2031"}',
  '/orders/9f8e7d6c5b4a39281706?theme=dark&tokenId=77',
  'Invalid token: expired. Bearer authentication is required.',
  '<label for="password">Password</label><input id="password" type="password" name="password">',
  '<a href="/user/forgot_password">Forgot password?</a>',
])('%s stays readable', (ordinary) => expect(new Masker().text(ordinary)).toBe(ordinary));

test("a form's own words and small numbers are not looked for elsewhere", () => {
  const masker = new Masker();
  masker.text('{"password":"Password","token":"required","sessionId":42,"secret":"/docs/secret"}');
  expect(masker.text('Password required: 42 at /docs/secret')).toBe(
    'Password required: 42 at /docs/secret',
  );
});

test('a cookie is masked unless it is a plain setting', () => {
  const masker = new Masker();
  const [{ requestHeaders, responseHeaders, responseBody }] = masker.exchanges([
    {
      url: 'http://app.test/',
      requestHeaders: { cookie: `theme=dark; visit=${VALUE}`, 'x-xsrf-token': 'a1b2c3d4' },
      responseHeaders: {
        'set-cookie': 'lang=en-US; HttpOnly\nshop=9f8e7d6c; Path=/; HttpOnly',
        'access-control-allow-credentials': 'true',
      },
      requestBody: null,
      responseBody: `dark en-US ${VALUE} 9f8e7d6c a1b2c3d4`,
    },
  ]);
  expect(requestHeaders).toEqual({
    cookie: 'theme=dark; visit=[REDACTED]',
    'x-xsrf-token': '[REDACTED]',
  });
  expect(responseHeaders).toEqual({
    'set-cookie': 'lang=en-US; HttpOnly\nshop=[REDACTED]; Path=/; HttpOnly',
    'access-control-allow-credentials': 'true',
  });
  expect(responseBody).toBe('dark en-US [REDACTED] [REDACTED] [REDACTED]');
});

test.each([
  ['4821', 'pin4821x /in%3D4821 \\n4821', 'pin[REDACTED]x /in%3D[REDACTED] \\n[REDACTED]'],
  ['4821', 'order 9948210', 'order 9948210'],
  ['x7Q', 'abx7Qcd', 'ab[REDACTED]cd'],
  ['tea', 'tea42 %20tea steam', '[REDACTED]42 %20[REDACTED] steam'],
  ['4821', `Basic ${btoa('ann:4821')}`, 'Basic [REDACTED]'],
])('the short secret %s in %s', (secret, raw, masked) => {
  const masker = new Masker();
  masker.learn(secret);
  expect(masker.text(raw)).toBe(masked);
});

test('a key that a screen shows after its name is blacked out, and an order number is not', () => {
  const { snapshot } = treeOf(
    ['Order', 'A1b2C3d4E5f6G7', 'API key', VALUE].map((one) => text(one, { text: one })),
  );
  expect(new Masker().screen(snapshot).blackOut).toEqual(['e3']);
});

test('`unmaskFields` frees a name', () => {
  const raw = `{"token":"${VALUE}"}`;
  expect(new Masker({ unmaskFields: ['token'] }).text(raw)).toBe(raw);
});
