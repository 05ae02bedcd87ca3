import { afterEach, expect, test, vi } from 'vitest';
import { FakeBackend } from '../../../core/drivers/fake/fake-backend.ts';
import { loadStep } from '../../../core/language/scenario/load.ts';
import { runSteps } from '../../fixtures/run-steps.ts';

afterEach(() => void vi.useRealTimers());

/** What the step, run at that instant, puts into the variable `v`, or why it failed. */
async function valueOf(step, now) {
  if (now !== undefined) vi.useFakeTimers({ now, toFake: ['Date'] });
  const field = { role: 'textbox', label: 'Out' };
  const steps = `- ${step}\n- fill: { into: { label: Out }, text: "\${vars.v}" }`;
  return (await runSteps(steps, new FakeBackend(() => [field]))) ?? field.value;
}

const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';

// The last six digits of the SHA-1 vectors in RFC 6238, appendix B.
test.each([
  [59, '287082'],
  [1111111109, '081804'],
  [1111111111, '050471'],
  [1234567890, '005924'],
  [2000000000, '279037'],
  [20000000000, '353130'],
])('totp at %i s gives %s', async (seconds, code) => {
  expect(await valueOf(`totp: { secret: ${SEED}, into: { var: v } }`, seconds * 1000)).toBe(code);
});

test('totp takes a seed as sites show it, and refuses what is not base32', async () => {
  const totp = (seed) => valueOf(`totp: { secret: "${seed}", into: { var: v } }`, 59_000);
  expect(await totp(`${SEED.toLowerCase().replace(/.{4}/g, '$& ')}== `)).toBe('287082');
  expect(await totp('not base32!')).toContain('The secret is not base32.');
});

test.each([
  ['string: { length: 40 }', /^[a-zA-Z\d]{40}$/],
  ['string: { length: 40, charset: alpha }', /^[a-zA-Z]{40}$/],
  ['string: { length: 40, charset: numeric }', /^\d{40}$/],
  ['string: { length: 40, charset: hex }', /^[\da-f]{40}$/],
  ['int: { min: -3, max: -3 }', /^-3$/],
  ['float: { min: 1, max: 2, precision: 3 }', /^(1\.\d{3}|2\.000)$/],
  ['uuid: {}', /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/],
])('generates a random %s', async (kind, shape) => {
  expect(await valueOf(`generate: { random: { ${kind} }, into: { var: v } }`)).toMatch(shape);
});

test('a random int reaches both of its ends', async () => {
  const random = vi.spyOn(Math, 'random');
  const draw = (share) => {
    random.mockReturnValue(share);
    return valueOf('generate: { random: { int: { min: 1, max: 6 } }, into: { var: v } }');
  };
  expect([await draw(0), await draw(0.999)]).toEqual(['1', '6']);
  random.mockRestore();
});

// The right sides are what GNU date prints for the same instant, zone and format.
test.each([
  ['', '2031-03-29T07:05:09+00:00'],
  ['timezone: Asia/Kolkata', '2031-03-29T12:35:09+05:30'],
  ['timezone: Europe/Paris, offsetDays: 1', '2031-03-30T08:05:09+02:00'],
  ['offsetHours: -8, offsetMinutes: 1, offsetSeconds: -9', '2031-03-28T23:06:00+00:00'],
  ['format: "%Y %y %m %d %e %j %H %I %M %S %p %-m"', '2031 31 03 29 29 088 07 07 05 09 AM 3'],
  ['format: "%a %A %b %B %u %w %U %W %V %G"', 'Sat Saturday Mar March 6 6 12 12 13 2031'],
  ['format: "%z %Z %s %%", timezone: America/New_York', '-0400 EDT 1932534309 %'],
  [
    'format: "%F|%T|%D|%R|%c|%x|%X"',
    '2031-03-29|07:05:09|03/29/31|07:05|Sat Mar 29 07:05:09 2031|03/29/31|07:05:09',
  ],
  ['format: "%G-%V %e", offsetDays: 279', '2032-01  2'],
])('generates the datetime { %s }', async (args, text) => {
  const step = `generate: { datetime: { ${args} }, into: { var: v } }`;
  expect(await valueOf(step, Date.parse('2031-03-29T07:05:09Z'))).toBe(text);
});

test.each([
  [`'{"a":[1.50,null]}'`, 'a', '[1.50,null]'],
  [`'{"a":[1.50,null]}'`, 'a[1]', 'null'],
  [`'{"a":{}}'`, 'a.constructor', /There is no a.constructor in/],
  ['<html>', 'a', /"<html>" is not JSON/],
])('parseJson of %s at %s', async (from, path, result) => {
  const step = `parseJson: { from: ${from}, extract: [{ var: v, path: "${path}" }] }`;
  expect(await valueOf(step)).toMatch(result);
});

test.each([
  ['generate: { random: { int: { min: 2, max: 1 } }, into: { var: v } }', 'must not be more than'],
  ['generate: { datetime: { timezone: Mars }, into: { var: v } }', 'must be a time zone'],
  ['generate: { datetime: { format: " " }, into: { var: v } }', 'must not be blank'],
  ['sleep: { seconds: 31, reason: a }', 'must be at most 30'],
  ['sleep: { seconds: 1, reason: " " }', 'must say why'],
  ['http: { url: /a, method: POST, status: 200, timeout: 1 }', 'GET or HEAD'],
  ['http: { url: /a, body: b }', 'needs a `method`'],
  ['swipe: { from: [0, 0], to: [1, 1], direction: up }', 'Unknown key "direction"'],
  ['tap: { role: buton }', 'Did you mean "button"?'],
  ['{ if: { condition: { exists: { id: a } } }, capture: video }', 'Unknown key "capture"'],
  ['{ back: {}, name: a/b }', 'must not hold /'],
  ['installApp: 1', 'is reserved'],
  ['assert: [request: { count: 1 }]', 'needs one of method'],
  ['assert: [visual: { baseline: a, compare: exact, antialiasing: no }]', 'compare: pixelmatch'],
])('%s does not load', (step, message) => {
  expect(loadStep(step).problems[0]?.message).toContain(message);
});
