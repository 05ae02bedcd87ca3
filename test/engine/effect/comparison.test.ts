import { describe, expect, test } from 'vitest';
import { Comparison } from '../../../core/engine/effect/comparison.ts';
import { effectOf } from '../../../core/engine/effect/effect.ts';
import { sentIn } from '../../../core/engine/effect/requests.ts';
import { sceneOf } from '../../../core/engine/effect/scene.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { treeOf } from '../../fixtures/trees.ts';

const APP = 'http://app.test/';

function scene(texts, { vars = {}, shapes = [], url = APP } = {}) {
  const nodes = texts.map((text) =>
    typeof text === 'string' ? { text, frame: [0, 0, 50, 20] } : { frame: [0, 0, 50, 20], ...text },
  );
  const session = { vars: new Map(Object.entries(vars)), masker: new Masker() };
  return sceneOf({ ...treeOf(nodes).snapshot, shapes, url }, session);
}

const sent = (exchanges = [], startedAt = 1) =>
  sentIn(
    exchanges.map(([line, requestBody = null, responseBody = '', status = 200]) => {
      const [method, place] = line.split(' ');
      const url = new URL(place, APP);
      return {
        method,
        url: url.href,
        path: url.pathname,
        requestBody,
        responseBody,
        status,
        startedAt,
      };
    }),
    APP,
    [],
  );

/** Each run is its texts before and after, and what else it had. */
function mismatches(
  [before, after, more = {}],
  [replayBefore, replayAfter, other = {}],
  scope = 'shapes',
) {
  const reading = { scene: scene(after, more), isSettled: true, followsAnswer: false };
  const effect = { ...effectOf(scene(before), Date.now(), [reading]), requests: sent(more.sent) };
  const recorded = {
    effect,
    later: [],
    log: [...sent(more.earlier, 0), ...sent(more.sent)],
    scope,
    typed: more.typed ?? [],
  };
  const [requests, log] = [sent(other.sent), [...sent(other.earlier, 0), ...sent(other.sent)]];
  const replayed = { before: scene(replayBefore), after: scene(replayAfter, other), requests, log };
  return new Comparison()
    .mismatches(recorded, replayed)
    .map(({ then, now }) => `${then ?? ''} | ${now ?? ''}`);
}
const ofTexts = (then, now) => mismatches([[], [then]], [[], [now]]);

describe('what a step shows', () => {
  test.each([
    ['Bed 28', 'Bed 4'],
    ['depth=80', 'depth=50'],
    ['Pick up at 10:30', 'Pick up at 11:15'],
    ['Code 123456', 'Code 123465'],
    ['Total 12.50', 'Total 12.55'],
    ['Plan v2beta', 'Plan v3beta'],
  ])('%j is not %j', (then, now) => expect(ofTexts(then, now)).toEqual([`"${then}" | "${now}"`]));

  test.each([
    ['Saved at 10:30:59', 'Saved at 10:31:07'],
    ['2027-03-01T09:15:02.120Z', '2027-03-01T09:15:44.007Z'],
    ['Edited now', 'Edited 32 seconds ago'],
    ['Rendered in 12ms', 'Rendered in 140 ms'],
    ['Commit 3fa9c1e07b', 'Commit b77d02ac14'],
    ['Job 9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d', 'Job 1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed'],
    ['Stamp 1799999000123', 'Stamp 1799999004567'],
  ])('%j is %j', (then, now) => expect(ofTexts(then, now)).toEqual([]));

  test('a value that was made unique is the typed one', () => {
    expect(
      mismatches([[], ['Tea']], [[], ['Tea0a1b2c3d'], { vars: { unique: '0a1b2c3d' } }]),
    ).toEqual([]);
  });

  test('a row that stays, another that goes, and another order all differ', () => {
    const rows = ['Assam', 'Bancha', 'Ceylon'];
    expect(mismatches([rows, ['Assam', 'Ceylon']], [rows, ['Assam', 'Bancha']])).toEqual([
      '"Bancha" went | it is still there',
      '"Ceylon" stayed | it went',
    ]);
    expect(mismatches([rows, ['Bancha', 'Assam', 'Ceylon']], [rows, rows])).toEqual([
      '"Bancha" before "Assam" | "Assam" before "Bancha"',
    ]);
  });

  test('a tip that had other words already before the step is set aside', () => {
    const tip = (text) => ({ text, attributes: { tag: 'p', class: 'tip' } });
    const recording = [[tip('Warm the pot')], [tip('Warm the pot'), 'Saved']];
    expect(mismatches(recording, [[tip('Use soft water')], [tip('Stir twice'), 'Saved']])).toEqual(
      [],
    );
    expect(mismatches(recording, [[], [tip('Stir twice'), 'Saved']])).toEqual([]);
    expect(mismatches(recording, [[tip('Warm the pot')], [tip('Stir twice'), 'Saved']])).toEqual([
      ' | "Stir twice"',
      '"Warm the pot" stayed | it went',
    ]);
  });

  test('a box in another place differs, unless only values count', () => {
    const thumb = (left) => [
      [],
      [],
      { shapes: [{ name: 'div > span.thumb', measures: [left, 0, 8, 8] }] },
    ];
    expect(mismatches(thumb(320), thumb(321))).toEqual([]);
    expect(mismatches(thumb(320), thumb(200))).toHaveLength(1);
    expect(mismatches(thumb(320), thumb(200), 'values')).toEqual([]);
  });
});

test('a look-alike that takes the place which the recording left empty differs', () => {
  const tiles = (...lefts) =>
    lefts.map((left) => ({ name: 'div > div.tile', measures: [left, 0, 90, 90] }));
  const [before, after] = [tiles(0, 100, 200), tiles(0, 100, 300)].map((shapes) =>
    scene([], { shapes }),
  );
  const effect = effectOf(before, Date.now(), [
    { scene: after, isSettled: true, followsAnswer: false },
  ]);
  const recorded = { effect, later: [], log: [], scope: 'shapes', typed: [] };
  const against = (shapes) =>
    new Comparison().mismatches(recorded, {
      before,
      after: scene([], { shapes }),
      requests: [],
      log: [],
    });
  expect([tiles(0, 100, 300), tiles(0, 200, 300)].map((shapes) => against(shapes).length)).toEqual([
    0, 1,
  ]);
});

describe('what a step sends', () => {
  const saving = (body, answer = '', status = 200, shows = ['Saved']) => [
    [],
    shows,
    { sent: [['POST /notes', body, answer, status]] },
  ];

  test('a body, a status and a write that is missing or new all differ', () => {
    const tea = saving('{"text":"Tea"}');
    expect(mismatches(tea, saving('{"text":"Mug"}'))).toEqual([
      'POST /notes with text=Tea | POST /notes with text=Mug',
    ]);
    expect(mismatches(tea, saving('{"text":"Tea"}', '', 409))).toEqual([
      'POST /notes gave 200 | it gave 409',
    ]);
    expect(mismatches(tea, [[], ['Saved']])).toEqual(['POST /notes | ']);
    expect(mismatches([[], ['Saved']], tea)).toEqual([' | POST /notes']);
  });

  test('a token of the form and the id that the server gives do not', () => {
    const run = (token, id) =>
      saving(`_csrf=${token}&text=Tea`, `{"id":${id}}`, 200, ['Saved', `Note #${id}`]);
    expect(mismatches(run('abcdefgh', 7), run('ijklmnop', 8))).toEqual([]);
  });

  test('a small id that a page gave in the same place does not', () => {
    const choosing = (id) => [
      [],
      ['Saved'],
      {
        earlier: [['GET /notes', null, `<input data-note="${id}" tabindex="4" size="2">`]],
        sent: [['POST /pins', `note=${id}`]],
      },
    ];
    expect(mismatches(choosing(2), choosing(4))).toEqual([]);
  });

  test('another amount differs, though the answer repeats it', () => {
    const order = (cups) => saving(`{"cups":${cups}}`, `{"cups":${cups}}`);
    expect(mismatches(order(3), order(4))).toEqual([
      'POST /notes with cups=3 | POST /notes with cups=4',
    ]);
  });

  test('a typed text that is lost differs, and one more mention of it by the server does not', () => {
    const showing = (...texts) => {
      const [before, after, more] = saving('text=Tea', texts.join(), 200, ['Saved', ...texts]);
      return [before, after, { ...more, typed: ['Tea'] }];
    };
    expect(mismatches(showing('Tea', 'Linked to Tea'), showing('Tea'))).toEqual([]);
    expect(mismatches(showing('Note: Tea'), showing())).toEqual(['"Note: Tea" | ']);
  });

  test('the same request with another outcome differs', () => {
    const refusal = saving('text=Tea', 'taken', 200, ['That name is taken']);
    expect(mismatches(saving('text=Tea', 'ok'), refusal)).toEqual([
      '"Saved" | ',
      ' | "That name is taken"',
    ]);
  });

  test('another record of one list differs, and a leftover in it does not', () => {
    const list = (text) => [['GET /notes', null, text]];
    const opening = (id) => [
      [],
      ['Note'],
      { earlier: list('[{"id":4},{"id":28}]'), sent: [[`GET /notes/${id}`]] },
    ];
    expect(mismatches(opening(28), opening(4))).toEqual(['GET /notes/28 | GET /notes/4']);
    const menu = (...teas) => [[], teas, { earlier: list(JSON.stringify(teas)) }];
    expect(mismatches(menu('Assam'), menu('Assam', 'Bancha'))).toEqual([]);
  });
});
