import { describe, expect, test } from 'vitest';
import { loadStep } from '../../../core/language/scenario/load.ts';
import {
  answering,
  contractOf,
  objectOf,
  runApi,
  serveApi,
  startBroker,
  taking,
} from './fixtures.ts';

const TRAY = objectOf({
  id: { type: 'integer', readOnly: true },
  cells: { type: 'integer', minimum: 1 },
  note: { type: 'string', nullable: true },
});
const files = {
  'openapi.json': contractOf({
    '/trays': {
      post: {
        operationId: 'reserveTray',
        requestBody: taking(TRAY),
        responses: answering(TRAY, 201),
      },
    },
    '/trays/{id}': {
      get: {
        operationId: 'getTray',
        parameters: [{ name: 'tag', in: 'query', explode: false }],
        responses: answering(TRAY),
      },
    },
  }),
};
const undo = 'undo: { method: DELETE, url: "/trays/${vars.id}" }';

describe('http', () => {
  test('sends JSON as it was typed, and a saved value with its type and all its digits', async () => {
    const api = await serveApi(() => [200, '{"id": 12345678901234567891, "ok": true}']);
    const { failure } = await runApi({ url: `${api.url}v1`, headers: { 'x-key': 'k' } }, [
      'http: { url: /a, query: { q: [a b, "&"] }, save: { id: $.id, ok: $.ok }, status: [201, 2XX] }',
      'http: { method: post, url: b, json: [1, "1", 007, 19.90, 1e3, true, null, "${vars.id}", "${vars.ok}", "#${vars.ok}"] }',
      'http: { method: PUT, url: /c, form: { a: 緑 茶 } }',
      'assert: [{ request: { method: POST, path: /v1/b } }]',
    ]);
    expect(failure).toBe(null);
    expect(api.seen.map(({ line, body, headers }) => [line, body, headers['x-key']])).toEqual([
      ['GET /v1/a?q=a+b&q=%26', '', 'k'],
      ['POST /v1/b', '[1,"1","007",19.9,1000,true,null,12345678901234567891,true,"#true"]', 'k'],
      ['PUT /v1/c', 'a=%E7%B7%91+%E8%8C%B6', 'k'],
    ]);
  });

  test('places the parameters of an operation, and gives text the type that the contract wants', async () => {
    const api = await serveApi(({ line }) => [
      line.startsWith('POST') ? 201 : 200,
      { id: 1, cells: 2, note: null },
    ]);
    const steps = [
      'http: { op: reserveTray, json: { cells: "2", note: "3" } }',
      'http: { op: "GET /trays/{x}", params: { id: a/b?, tag: [x, y] } }',
    ];
    expect(
      (await runApi({ url: api.url, openapi: 'openapi.json' }, steps, { files })).failure,
    ).toBe(null);
    expect([api.seen[0].body, api.seen[1].line]).toEqual([
      '{"cells":2,"note":"3"}',
      'GET /trays/a%2Fb%3F?tag=x%2Cy',
    ]);
  });

  test.each([
    [[404, {}], 'status 404 is not among 200'],
    [
      [200, '<p>', { 'content-type': 'text/html' }],
      'the media type text/html is not application/json',
    ],
    [[200, '{'], 'the body is not JSON'],
    [[200, { id: 1, cells: 0, note: '' }], '$.cells must be >= 1'],
  ])('holds the answer %j to the contract', async (answer, breach) => {
    const { url } = await serveApi(() => answer);
    const { failure } = await runApi(
      { url, openapi: 'openapi.json' },
      ['http: { url: /trays/1, status: [2xx, 4xx] }', 'assert: [{ contract: { path: /trays/1 } }]'],
      { files, timeout: 0 },
    );
    expect(failure).toContain(
      `step 1 (assert): The traffic breaks the contract.\n  getTray: ${breach}`,
    );
  });

  test.each([
    ['at: $.n, equals: 2', 'at: $.n, equals: 3', 'Expected $.n to equal 3, but it is 2'],
    ['at: $.none, equals: null', 'at: $.n, equals: null', 'to equal null, but it is 2'],
    ['at: $.tags, equals: [a, b]', 'at: $.tags, equals: [a]', 'to equal ["a"]'],
    ['at: $.tags, contains: a', 'at: $.tags, contains: c', 'to contain "c"'],
    ['header: Content-Type, matches: json$', 'header: etag, matches: .', 'There is no header etag'],
    ['at: $.x, exists: false', 'at: $.x, exists: true', 'Expected $.x to exist'],
    [
      'at: "$.tags[*]", count: { atLeast: 2 }',
      'at: $.tags, count: 2',
      '$.tags[*] counts the items',
    ],
    ['at: $.n, atLeast: 2', 'at: $.none, atMost: 1', 'to be at most 1'],
    ['at: $.n, schema: n.json', 'at: $.tags, schema: n.json', 'breaks n.json'],
    ['at: "$.tags[0]", equals: a', 'at: "$.tags[*]", equals: a', 'selects 2 values'],
  ])('passes the check %s, and fails %s', async (holds, fails, reason) => {
    const { url } = await serveApi(() => [200, { n: 2, none: null, tags: ['a', 'b'] }]);
    const steps = [holds, fails].map((check) => `http: { url: /, check: [{ ${check} }] }`);
    const { failure } = await runApi({ url }, steps, {
      files: { 'scenarios/schemas/n.json': '{"type":"integer"}' },
    });
    expect(failure).toMatch(/^step 1 /);
    expect(failure).toContain(reason);
  });

  test('repeats a GET until its checks hold', async () => {
    const api = await serveApi((_call, seen) => [200, { done: seen.length > 2 }]);
    const { ok } = await runApi({ url: api.url }, [
      'http: { url: /, timeout: 20, check: [{ at: $.done, equals: true }] }',
    ]);
    expect([ok, api.seen.length]).toEqual([true, 3]);
  });

  test.each([
    ['http: { url: /, method: PUT, json: { id: 9007199254740993 } }', 'would lose digits'],
    ['http: { url: /, op: a }', 'exactly one of url, op'],
    ['http: { url: /, method: POST, json: {}, body: x }', 'only one of `body`'],
    ['http: { url: /, save: { id: id } }', 'must be a JSONPath'],
    ['http: { url: /, method: POST, status: 200, timeout: 5 }', 'repeats the request'],
  ])('refuses %s', (step, message) =>
    expect(loadStep(step).problems[0].message).toContain(message),
  );

  test('a step on a screen does not load for an api target', () =>
    expect(runApi({ url: 'http://127.0.0.1:1' }, ['tap: { id: a }'])).rejects.toThrow(
      'a.yaml:3:7: tap { id: a } needs a screen',
    ));
});

describe('undo', () => {
  test('runs newest first after a failure, for each request that was accepted', async () => {
    const api = await serveApi(({ line }, seen) => [
      line.startsWith('POST') ? 201 : 404,
      { id: seen.length },
    ]);
    const create = (status) =>
      `http: { method: POST, url: /trays, status: ${status}, save: { id: $.id }, ${undo} }`;
    const { failure, steps } = await runApi({ url: api.url }, [create(201), create(400)]);
    expect(failure).toContain('Expected status 400');
    expect(api.lines().slice(2)).toEqual(['DELETE /trays/2', 'DELETE /trays/1']);
    expect(steps.at(-1)).toMatchObject({
      title: 'undo DELETE /trays/1',
      phase: 'cleanup',
      ok: true,
    });
  });

  test('fails the scenario when it is refused', async () => {
    const { url } = await serveApi(({ line }) => [line.startsWith('POST') ? 201 : 409, { id: 1 }]);
    const { failure } = await runApi({ url }, [
      `http: { method: POST, url: /trays, save: { id: $.id }, ${undo} }`,
    ]);
    expect(failure).toMatch(/^cleanup: undo DELETE \/trays\/1: .* answered 409[^]*clean --pending/);
  });

  test('never removes an earlier thing in place of one whose id is unknown', async () => {
    const api = await serveApi((_call, seen) => [200, seen.length === 1 ? { id: 1 } : {}]);
    const { failure } = await runApi({ url: api.url }, [
      'http: { url: /, save: { id: $.id } }',
      `http: { method: POST, url: /trays, save: { id: $.id }, ${undo} }`,
    ]);
    expect([failure, api.lines()]).toEqual([
      expect.stringContaining('cannot be undone'),
      ['GET /', 'POST /trays'],
    ]);
  });
});

describe('negative', () => {
  test('breaks one rule at a time, in order, and undoes what is accepted', async () => {
    const api = await serveApi(({ line, body }, seen) => [
      line.startsWith('DELETE') || /^\{"cells":[01],"note":"x"\}$/.test(body) ? 201 : 422,
      { id: seen.length },
    ]);
    const step = `negative: { op: reserveTray, json: { cells: 1, note: x }, save: { id: $.id }, ${undo} }`;
    const { steps } = await runApi({ url: api.url, openapi: 'openapi.json' }, [step], { files });
    expect(
      steps[0].assertion_results.map(({ detail, ok }) => `${ok ? '' : '✗ '}${detail}`),
    ).toEqual([
      'required: cells is missing',
      'required: note is missing',
      'type: the body is no object',
      'type: cells is no integer',
      'type: note is no string',
      '✗ bounds: cells is too small',
      'JSON syntax: the body is cut short',
    ]);
    expect(api.lines().slice(-2)).toEqual(['DELETE /trays/8', 'DELETE /trays/6']);
  });

  test('a server that refuses only a second tray does not pass', async () => {
    const api = await serveApi((_request, seen) => [seen.length === 1 ? 201 : 422, { id: 1 }]);
    const step = 'negative: { op: reserveTray, json: { cells: 1, note: x } }';
    const { failure } = await runApi({ url: api.url, openapi: 'openapi.json' }, [step], { files });
    expect(failure).toMatch(/cells is missing.*but it is 201/s);
  });

  test.each([
    ['reserveTray', 'The valid request must succeed, but it got 400'],
    ['getTray', 'no rule that a request could break'],
  ])('proves nothing of %s on a server that refuses all', async (op, reason) => {
    const { url } = await serveApi(() => [400, {}]);
    expect(
      (await runApi({ url, openapi: 'openapi.json' }, [`negative: { op: ${op} }`], { files }))
        .failure,
    ).toContain(reason);
  });
});

describe('replay', () => {
  const entry = (method, url, answer, text) => ({
    request: {
      method,
      url,
      headers: [
        { name: 'Cookie', value: 'old' },
        { name: 'X-Token', value: 'old' },
      ],
      postData: text && { text },
    },
    response: { status: 200, content: { text: btoa(JSON.stringify(answer)), encoding: 'base64' } },
  });
  const entries = [
    entry('POST', 'https://old.test/trays', { id: 7, at: 'then' }, '{}'),
    entry('GET', 'https://cdn.test/font', {}),
    entry('PUT', 'https://old.test/trays/7?n=17', { id: 7, at: 'then' }, '{"tray":7,"n":17}'),
  ];
  const replay = async (args, answer) => {
    const api = await serveApi(() => [200, answer]);
    const options = {
      files: { 'scenarios/a.har': `\ufeff${JSON.stringify({ log: { entries } })}` },
    };
    return {
      ...api,
      ...(await runApi(
        { url: api.url, headers: { 'x-token': 'new' } },
        [`replay: { har: a.har, ${args} }`],
        options,
      )),
    };
  };

  test("carries fresh ids, and has the target's credentials for the recorded ones", async () => {
    const { failure, seen } = await replay(
      'writes: true, carry: [$.id], compare: body, ignore: [$.at]',
      { id: 90, at: 'now' },
    );
    expect([failure, seen.length]).toEqual([null, 2]);
    expect(seen[1]).toMatchObject({
      line: 'PUT /trays/90?n=17',
      body: '{"tray":90,"n":17}',
      headers: { 'x-token': 'new' },
    });
    expect(JSON.stringify(seen)).not.toContain('old');
  });

  test('names what differs in shape, and sends no change unasked', async () => {
    expect((await replay('writes: true', { id: '9', more: 1 })).failure).toMatch(
      /\$.id is a string, and was a number\s+\$.at is missing\s+\$.more is new/,
    );
    expect(await replay('compare: status', {})).toMatchObject({
      seen: [],
      failure: expect.stringContaining('POST /trays, which may change data'),
    });
  });
});

describe('messages', () => {
  const asyncapi = JSON.stringify({
    asyncapi: '2.6.0',
    channels: {
      'trays/{id}': {
        subscribe: { message: { payload: objectOf({ cells: { type: 'integer' } }) } },
      },
    },
  });

  test("sees one that beat the step, and neither a retained one nor the scenario's own", async () => {
    const { broker, url } = await startBroker();
    const publish = (cells, retain) =>
      new Promise((done) =>
        broker.publish({ topic: 'trays/7', payload: JSON.stringify({ cells }), retain }, done),
      );
    await publish(1, true);
    const api = await serveApi(() => publish(3).then(() => [200, { id: 7 }]));
    const { failure } = await runApi(
      { url: api.url, broker: url, asyncapi: 'events.json' },
      [
        'publish: { topic: trays/7, json: { cells: 2 } }',
        'http: { url: /, save: { id: $.id } }',
        'wait: { until: { message: { topic: "trays/${vars.id}", check: [{ at: $.cells, equals: 3 }], save: { cells: $.cells } } } }',
        'assert: [{ message: { topic: trays/+, count: 1 } }]',
        'publish: { topic: trays/7, json: { cells: "${vars.cells} or so" } }',
      ],
      { files: { 'events.json': asyncapi } },
    );
    expect(failure).toBe(
      'step 4 (publish): The message breaks the contract, and was not sent: $.cells must be integer.',
    );
  });

  test('a count of none waits for a message that is on its way', async () => {
    const { broker, url } = await startBroker();
    const failureAfter = async (topic) => {
      const api = await serveApi(() => {
        setTimeout(() => broker.publish({ topic, payload: '{}' }, () => {}), 100);
        return [200, {}];
      });
      const steps = [
        'http: { url: / }',
        '{ assert: [{ message: { topic: alarms, count: 0 } }], timeout: 1 }',
      ];
      return (await runApi({ url: api.url, broker: url }, steps)).failure;
    };
    expect(await failureAfter('alarms')).toContain('Expected 0 matches, but found 1');
    expect(await failureAfter('news')).toBeNull();
  });

  test('says so when the broker is not there', async () => {
    const { url } = await serveApi(() => [200, {}]);
    const { failure } = await runApi({ url, broker: url.replace('http', 'mqtt') }, [
      'assert: [{ message: { topic: a } }]',
    ]);
    expect(failure).toMatch(/^The broker at 127.0.0.1:\d+ cannot be used/);
  });
});
