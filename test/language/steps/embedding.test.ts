import * as fc from 'fast-check';
import { query } from 'jsonpath-rfc9535';
import { expect, test } from 'vitest';
import { compileGlob, compileRegex } from '../../../core/language/element/patterns.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { loadStep } from '../../../core/language/scenario/load.ts';
import { bindTokens, fillTokens } from '../../../core/language/steps/schema/embedding.ts';
import { asLiteral } from '../../../core/language/steps/schema/tokens.ts';
import { runApi, serveApi } from '../../features/api/fixtures.ts';

const VALUE = `(8.5)*'"&`;
const REGEX = String.raw`a\(8\.5\)\*'"&`;
const GLOB = `a(8.5)[*]'"&`;
const PLAIN = `a${VALUE}`;

// Each @ stands for `a${vars.x}`.
test.each([
  ['tap: { within: { labelMatches: @ } }', REGEX],
  ['tap: { idMatches: [@, b] }', GLOB],
  ['{ tap: { id: a }, dialog: { accept: true, messageMatches: @ } }', REGEX],
  ['{ tap: { id: a }, extract: { json: { sel: { labelMatches: @ } } } }', REGEX],
  ['switchTab: { titleMatches: @ }', REGEX],
  ['assert: [url: { matches: @ }]', REGEX],
  ['assert: [download: { nameMatches: @ }]', REGEX],
  ['assert: [request: { body: { items: [{ $matches: @ }] } }]', REGEX],
  ['assert: [event: { query: { q: { $matches: @ } } }]', REGEX],
  ['assert: [drift: { ignore: [@] }]', GLOB],
  ['setMocks: [match: { pathMatches: @ }]', REGEX],
  ['email: { match: { to: b }, extract: { var: b, bodyMatches: @ }, timeout: 1 }', REGEX],
  ['http: { url: /, check: [{ header: b, matches: @ }] }', REGEX],
  ['tap: { label: @ }', PLAIN],
  ['assert: [request: { body: { matches: @ } }]', PLAIN],
  ['http: { method: POST, url: /, json: { idMatches: @ } }', PLAIN],
  ['http: { url: /, check: [{ at: $.a, equals: { matches: @ } }] }', PLAIN],
  ['use: { component: c, with: { matches: @ } }', PLAIN],
])('in %s a value becomes %s', (written, bound) => {
  const stepWith = (text) => loadStep(written.replace('@', () => JSON.stringify(text))).step;
  expect(stepWith(bound)).toBeDefined();
  expect(bindTokens(stepWith('a${vars.x}'), () => VALUE)).toEqual(stepWith(bound));
  expect(bindTokens(stepWith('${vars.x}'), () => 'b.*')).toEqual(stepWith('b.*'));
});

test('any value is found as itself, whether it is filled in at once or passed on', () => {
  const awkward = fc.string({
    unit: fc.constantFrom(...'\\^$.*+?()[]{}|-!"\'&#% a8緑'),
    minLength: 1,
  });
  const written = {
    matches: '^<${params.x}{2}$',
    labelMatches: '^[${params.x}]+$',
    idMatches: '<${params.x}>',
    body: '{"name": "${params.x}"}',
    check: { at: `$[?@ == '\${params.x}' && @ == "\${params.x}"]` },
  };
  const property = fc.property(awkward, fc.boolean(), (value, isPassedOn) => {
    const filled = fillTokens(written, () => (isPassedOn ? '${vars.x}' : asLiteral(value)));
    const bound = bindTokens(filled, () => value);
    const other = `${value.slice(1)}z`;
    const finds = (pattern, texts) => texts.map((text) => pattern.test(text));
    expect([
      finds(compileRegex(bound.matches), [`<${value}${value}`, `<${value}${other}`]),
      finds(compileRegex(bound.labelMatches), [value, other]),
      finds(compileGlob(bound.idMatches), [`<${value}>`, `<${other}>`]),
    ]).toEqual(Array(3).fill([true, false]));
    expect(JSON.parse(bound.body)).toEqual({ name: value });
    expect(query([other, value], bound.check.at)).toEqual([value]);
  });
  fc.assert(property, { seed: 16, numRuns: 500 });
});

test('an empty value does not make its neighbour the whole pattern', () => {
  const fill = (data, value) => fillTokens(data, ({ name }) => (name === 'a' ? value : undefined));
  const text = '${row.a}${vars.b}';
  expect(bindTokens(fill({ matches: text }, ''), () => '.')).toEqual({ matches: '(?:\\.)' });
  expect(() => fill({ idMatches: text }, '')).toThrow('would be read as a glob');
  const price = bindTokens(fill({ matches: text }, '$'), () => '8.50').matches;
  expect(compileRegex(price).test('$8.50')).toBe(true);
  expect(() => fill({ equals: text }, '$')).toThrow('ends in $ just before ${vars.b}');
});

test('a value cannot become a wildcard of a topic', () => {
  const bind = (value) => bindTokens({ message: { topic: 'crates/${vars.id}/+' } }, () => value);
  expect(bind('7').message.topic).toBe('crates/7/+');
  expect(() => bind('#')).toThrow('MQTT reads as a wildcard');
});

test('a secret is still masked once it is escaped', () => {
  const [masker, secret] = [new Masker(), 'Tea.(4*2)?[x]+$'];
  masker.learn(secret);
  const written = { matches: '=${secrets.A}', idMatches: '=${secrets.A}', css: '[a=${secrets.A}]' };
  const shown = masker.text(JSON.stringify(bindTokens(written, () => secret)));
  expect(shown).not.toContain('Tea');
});

test('a value stays one parameter of a query, in an undo too', async () => {
  const api = await serveApi(() => [200, { q: 'a&b=C++ #1' }]);
  const { failure } = await runApi({ url: api.url }, [
    'http: { url: /a, save: { q: $.q }, undo: { method: DELETE, url: "/a?q=${vars.q}" } }',
    'http: { url: "/a?q=${vars.q}&page=2" }',
  ]);
  expect(failure).toBe(null);
  const sent = api.lines().map((line) => [...new URLSearchParams(line.split('?')[1]).values()]);
  expect(sent).toEqual([[], ['a&b=C++ #1', '2'], ['a&b=C++ #1']]);
});
