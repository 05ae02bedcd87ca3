import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { json as readJson } from 'node:stream/consumers';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { turn } from '../../../core/features/ai/author/moves.ts';
import { Model } from '../../../core/services/model/model.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { html, json, serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { decoded, DONE, KEY, messagesApi } from './stand-ins.ts';

const KEYS = {
  ANTHROPIC_API_KEY: KEY,
  AWS_BEARER_TOKEN_BEDROCK: KEY,
  OPENAI_API_KEY: KEY,
  AWS_REGION: 'eu-west-1',
};
const open = (settings, environment = KEYS) =>
  Model.open({ settings, environment, masker: new Masker() });
const ask = (model, pictures = [undefined]) =>
  model.ask(
    {
      system: 'Test',
      messages: pictures.map((picture) => ({ role: 'user', text: '{}', picture })),
      schema: turn,
    },
    new AbortController().signal,
  );

async function scripted(script, settings = {}) {
  const { requests, handler } = messagesApi(script);
  return { requests, model: await open({ baseUrl: await serve(handler), ...settings }) };
}

test.each([{ effort: 'low' }, { provider: 'bedrock', model: 'eu.anthropic.claude' }])(
  'asks in a form that the Messages API takes, and counts all tokens: %j',
  async (settings) => {
    const { model } = await scripted([[DONE]], settings);
    expect(await ask(model)).toEqual({ moves: [DONE] });
    expect(model.tokens).toBe(130);
  },
);

test.each([
  ['a refusal', { text: '', stop: 'refusal' }, 1, 'The model refused.'],
  [
    'a full context',
    { text: '', stop: 'model_context_window_exceeded' },
    1,
    'stopped early: model_context_window_exceeded',
  ],
  [
    'a reason that is new',
    { value: { moves: [DONE] }, stop: 'solar_flare' },
    1,
    'stopped early: solar_flare',
  ],
  ['truncation', { text: '{"moves": [', stop: 'max_tokens' }, 2, 'was cut short'],
  ['prose', { text: 'Sure!' }, 2, 'did not fit its schema'],
  [
    'a move outside the set',
    [{ move: 'act', verb: 'navigate', ref: null, text: '/x' }],
    2,
    'did not fit its schema',
  ],
  [
    'a selector for a ref',
    [{ move: 'act', verb: 'tap', ref: '#pay', text: null }],
    2,
    'did not fit its schema',
  ],
  ['nine moves', Array(9).fill(DONE), 2, 'did not fit its schema'],
  ['429', { status: 429 }, 3, 'answered 429: Slow down'],
  ['529', { status: 529 }, 3, 'answered 529: Overloaded'],
])('stops at %s', async (_what, reply, calls, message) => {
  const { model, requests } = await scripted([reply]);
  await expect(ask(model)).rejects.toThrow(message);
  expect(requests).toHaveLength(calls);
});

test('recovers from a passing fault, and doubles the limit after truncation', async () => {
  const { model, requests } = await scripted([
    { status: 529 },
    { value: { moves: [DONE] }, stop: 'max_tokens' },
    [DONE],
  ]);
  expect(await ask(model)).toEqual({ moves: [DONE] });
  expect(requests.map((one) => one.max_tokens)).toEqual([8000, 8000, 16_000]);
});

test('asks no more once the tokens are spent', async () => {
  const { model, requests } = await scripted([[DONE]], { budget: { tokens: 130 } });
  await ask(model);
  await expect(ask(model)).rejects.toThrow('The budget of 130 tokens is used up.');
  expect(requests).toHaveLength(1);
});

test('names a dead endpoint, a wrong one, a wrong key and a missing one', async () => {
  const baseUrl = await deadAddress();
  await expect(ask(await open({ baseUrl }))).rejects.toThrow(`does not answer at ${baseUrl}`);
  await expect(ask(await open({ baseUrl: await serve(html('<p>Hello')) }))).rejects.toThrow(
    'is not the Messages API',
  );
  const wrong = await open(
    { baseUrl: await serve(messagesApi([]).handler) },
    { ANTHROPIC_API_KEY: 'other' },
  );
  await expect(ask(wrong)).rejects.toThrow('answered 401');
  await expect(open({}, {})).rejects.toThrow('ANTHROPIC_API_KEY is not set');
  await expect(open({ provider: 'openai' })).rejects.toThrow('needs ai.model');
  await expect(open({ provder: 'openai' })).rejects.toThrow(/provder.*provider/s);
});

test('speaks Chat Completions with a strict schema', async () => {
  const seen = [];
  const replies = [
    { finish_reason: 'stop', message: { content: JSON.stringify({ moves: [DONE] }) } },
    { finish_reason: 'stop', message: { content: null, refusal: 'No.' } },
  ];
  const baseUrl = await serve(async (request, response) => {
    seen.push({
      url: request.url,
      key: request.headers.authorization,
      ...(await readJson(request)),
    });
    json({ choices: [replies.shift()], usage: { prompt_tokens: 5, completion_tokens: 2 } })(
      request,
      response,
    );
  });
  const model = await open({ provider: 'openai', model: 'm', baseUrl: `${baseUrl}v1/` });
  expect(await ask(model)).toEqual({ moves: [DONE] });
  await expect(ask(model)).rejects.toThrow('The model refused.');
  expect(seen[0]).toMatchObject({
    url: '/v1/chat/completions',
    key: `Bearer ${KEY}`,
    response_format: { type: 'json_schema', json_schema: { strict: true } },
  });
  expect(JSON.stringify(seen[0].response_format)).not.toContain('oneOf');
});

test.skipIf(process.platform === 'win32')(
  'runs `claude` with no tool, in an empty folder',
  async () => {
    const folder = tempFolder({
      claude: `#!/usr/bin/env node
const fs = require('fs');
const [flag, file] = process.argv.slice(-2);
const reason = JSON.stringify([process.argv.slice(2, 8), fs.readdirSync('.'), flag, fs.readFileSync(file, 'utf8')]);
console.log(JSON.stringify({ subtype: 'success', structured_output: { moves: [{ move: 'done', reason }] } }));`,
    });
    chmodSync(join(folder, 'claude'), 0o755);
    vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
    onTestFinished(() => vi.unstubAllEnvs());
    const { moves } = await ask(await open({ provider: 'claude-cli' }, {}));
    expect(JSON.parse(moves[0].reason)).toEqual([
      ['-p', '--output-format', 'json', '--no-session-persistence', '--tools', ''],
      [],
      '--system-prompt-file',
      'Test',
    ]);
  },
);

test('says that `claude` is missing', async () => {
  vi.stubEnv('PATH', tempFolder({}));
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(ask(await open({ provider: 'claude-cli' }, {}))).rejects.toThrow('not on the PATH');
});

describe('Bedrock', () => {
  async function askWith(environment) {
    const none = join(tempFolder({}), 'none');
    for (const name of Object.keys(process.env))
      if (/^AWS_/.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', none);
    vi.stubEnv('AWS_CONFIG_FILE', none);
    onTestFinished(() => vi.unstubAllEnvs());
    const baseUrl = await serve(messagesApi([[DONE]]).handler);
    return ask(await open({ provider: 'bedrock', model: 'claude', baseUrl }, environment));
  }

  test("signs with the keys and the region of the project's environment", async () => {
    const keys = { AWS_ACCESS_KEY_ID: 'STANDIN', AWS_SECRET_ACCESS_KEY: 'standin-secret' };
    expect(await askWith({ ...keys, AWS_DEFAULT_REGION: 'eu-west-1' })).toEqual({ moves: [DONE] });
  });

  test('names a wrong key, and missing credentials', async () => {
    await expect(askWith({ AWS_BEARER_TOKEN_BEDROCK: 'wrong' })).rejects.toThrow(
      /answered 403: invalid API key$/,
    );
    await expect(askWith({})).rejects.toThrow(/credentials/);
  });
});

describe('pictures', () => {
  function picture(width, height, data) {
    return { format: 'png', data: PNG.sync.write({ width, height, data }, { filterType: 0 }) };
  }
  const noise = (side) =>
    picture(side, side, createHash('shake128', { outputLength: side * side * 4 }).digest());
  async function sent(pictures) {
    const { model, requests } = await scripted([[DONE]]);
    await ask(model, pictures);
    return requests[0].messages.map(({ content }) => content[0].source?.data);
  }

  test("a long session with a phone's screens sends the newest, shrunk", async () => {
    const whiteAbove = Buffer.alloc(1080 * 2400 * 4, Buffer.from([0, 0, 0, 255]));
    const screen = picture(1080, 2400, whiteAbove.fill(255, 0, whiteAbove.length / 2));
    const images = await sent(Array(22).fill(screen));
    expect(images.map(Boolean)).toEqual([false, false, ...Array(20).fill(true)]);
    const { width, height, data } = decoded(images.at(-1));
    expect([width, height]).toEqual([706, 1568]);
    expect([770, 800].map((row) => data[(row * width + 300) * 4])).toEqual([255, 0]);
  });

  test('one of too many bytes is made to fit, and a small one is sent as it is', async () => {
    const small = noise(20);
    const [large, same] = await sent([noise(1200), small]);
    expect([decoded(large).width, same]).toEqual([1200, small.data.toString('base64')]);
  });

  test('the oldest are left out of a request that would be too large', async () => {
    const images = await sent(Array(6).fill(noise(900)));
    expect(images.map(Boolean)).toEqual([false, false, false, true, true, true]);
  });
});
