import { expect, test } from 'vitest';
import { notifier } from '../../../core/results/reports/notify.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { awkwardRun, shop, storeRun } from './runs.ts';
import { webhook } from './webhook.ts';

const PASSES = '- { name: good, steps: [] }\n';
const FAILS = '- { name: bad, steps: [tap: { id: none }] }\n';

function notifying(settings, previous?: boolean) {
  const warnings = [];
  const listener = notifier({
    settings,
    sourceName: 'flow.yaml',
    backend: 'fake',
    bind: (text) => text,
    lastVerdict: async () => previous,
    warn: (message) => warnings.push(message),
  });
  return { warnings, reporters: () => [listener] };
}

async function notify(yaml, settings, previous?: boolean) {
  const { warnings, reporters } = notifying(settings, previous);
  await storeRun(yaml, shop(), { reporters });
  return warnings;
}

const textObjects = ({ blocks }) => blocks.flatMap(({ text, fields }) => fields ?? text);
const textsOf = (message) => textObjects(message).map(({ text }) => text);

test.each([
  ['a first pass', PASSES, undefined, 'always change start'],
  ['a pass after a pass', PASSES, true, 'always start'],
  ['a pass after a failure', PASSES, false, 'always change recovery start'],
  ['a failure after a pass', FAILS, true, 'always change default failure start'],
  ['a failure after a failure', FAILS, false, 'always default failure start'],
])('%s fires the right entries', async (_name, yaml, previous, fired) => {
  const { url, posts } = await webhook();
  const entries = ['failure', 'always', 'change', 'recovery', 'start', undefined].map((on) => ({
    url: `${url}/${on ?? 'default'}`,
    on,
  }));
  expect(await notify(yaml, entries, previous)).toEqual([]);
  expect(posts[0].message.text).toBe('Reins: started, flow.yaml');
  expect(
    posts
      .map(({ path }) => path.slice(1))
      .sort()
      .join(' '),
  ).toBe(fired);
});

test('a message has the facts, five failures, and how many remain', async () => {
  const { url, posts } = await webhook();
  await notify(
    PASSES + FAILS.replace('steps', `data: [${[...'abcdefg'].map((n) => `{ n: ${n} }`)}], steps`),
    [{ url }],
  );
  expect(textsOf(posts[0].message)).toEqual([
    'Reins: FAIL',
    'Source: flow.yaml',
    'Backend: fake',
    'Scenarios: 1 passed, 7 failed',
    expect.stringMatching(/^Duration: \d/),
    ...[1, 2, 3, 4, 5].map((row) =>
      expect.stringMatching(`^✗ bad \\[row ${row}.*\nstep 1 \\(tap\\): No element`),
    ),
    'And 2 more failures.',
  ]);
});

test('targets narrow a message to those scenarios and their rows', async () => {
  const { url, posts } = await webhook();
  await notify(PASSES + FAILS.replace('steps', 'data: [{ n: a }], steps'), [
    { url: `${url}/good`, targets: 'good' },
    { url: `${url}/bad`, targets: ['bad'] },
  ]);
  expect(posts.map(({ path }) => path)).toEqual(['/bad']);
  expect(textsOf(posts[0].message)).toContain('Scenarios: 1 failed');
});

test('names and page text are plain, and mention nobody', async () => {
  const { url, posts } = await webhook();
  await awkwardRun({ reporters: notifying([{ url }]).reporters });
  const [{ message }] = posts;
  expect(new Set(textObjects(message).map(({ type }) => type))).toEqual(new Set(['plain_text']));
  expect(textsOf(message).at(-1)).toContain('&lt;!channel&gt;');
  expect(textsOf(message).join('')).not.toMatch(/[<>]|[^\P{Cc}\n]/u);
});

test.each([
  [
    'busy twice',
    [
      [503, ''],
      [429, ''],
    ],
    3,
    [],
  ],
  ['down', Array(3).fill([500, '']), 3, ['Notification 1 was not sent. The webhook answered 500.']],
  [
    'gone',
    [[410, 'channel_is_archived']],
    1,
    ['Notification 1 was not sent. The webhook answered 410 channel_is_archived.'],
  ],
])('a webhook that is %s is tried as often as helps', async (_how, answers, tries, warnings) => {
  const { url, posts } = await webhook(...answers);
  expect(await notify(FAILS, [{ url }])).toEqual(warnings);
  expect(posts).toHaveLength(tries);
});

test('a bad entry warns without its address, and the others are still sent', async () => {
  const { url, posts } = await webhook();
  const entries = [
    { url, format: 'teams' },
    { url: 'hooks/T0' },
    { url: await deadAddress() },
    { url },
  ];
  expect(await notify(FAILS, entries)).toEqual([
    'Notification 1 was not sent. There is no format "teams"; the only one is slack.',
    'Notification 2 was not sent. Its url is not a web address.',
    'Notification 3 was not sent. The webhook could not be reached.',
  ]);
  expect(posts).toHaveLength(1);
});
