import { expect, test } from 'vitest';
import { contractOf, objectOf, taking } from './fixtures.ts';
import {
  drops,
  listOf,
  lists,
  makes,
  number,
  ok,
  origins,
  planned,
  reads,
  ref,
  words,
} from './planning.ts';

test.each([
  [
    'a wrapper',
    { '/notes': makes(objectOf({ note: objectOf({ slug: words }) })) },
    '/notes/{slug}',
    ['POST /notes $.note.slug'],
  ],
  [
    'two wrappers',
    {
      '/notes': makes(
        objectOf({
          data: objectOf({ note: objectOf({ id: number }) }),
          meta: objectOf({ id: words }),
        }),
      ),
    },
    '/notes/{id}',
    ['POST /notes $.data.note.id'],
  ],
  [
    'a list in a wrapper',
    { '/notes': lists(objectOf({ total: number, notes: listOf(objectOf({ _id: words })) })) },
    '/notes/{noteId}',
    ['GET /notes $.notes[0]._id'],
  ],
  ['a list of bare ids', { '/notes': lists(listOf(words)) }, '/notes/{id}', ['GET /notes $[0]']],
  [
    'an answer that has only an example',
    {
      '/notes': {
        post: {
          responses: {
            201: { content: { 'application/json': { example: '{"note": {"id": 3}}' } } },
          },
        },
      },
    },
    '/notes/{id}',
    ['POST /notes $.note.id'],
  ],
  [
    'the thing, and not its author',
    { '/notes': makes(objectOf({ author: objectOf({ id: number }), id: number })) },
    '/notes/{id}',
    ['POST /notes $.id'],
  ],
  [
    "the parameter's own name",
    { '/projects': makes(objectOf({ id: words })), '/tasks': makes(objectOf({ id: words })) },
    '/tasks/{projectId}',
    ['POST /projects $.id'],
  ],
  [
    'what its name stands for elsewhere',
    { '/users': makes(objectOf({ login: words })), '/users/{login}': reads },
    '/stars/{login}',
    ['POST /users $.login'],
  ],
  [
    'a key of two parts',
    {
      '/user/repos': makes(
        objectOf({ id: number, name: words, owner: objectOf({ id: number, login: words }) }),
      ),
    },
    '/repos/{owner}/{repo}',
    ['POST /user/repos $.owner.login', 'POST /user/repos $.name'],
  ],
  [
    'what was sent, where the answer is empty',
    {
      '/pots': {
        post: {
          requestBody: taking(objectOf({ code: { ...words, example: 'P1' } })),
          responses: ok,
        },
      },
    },
    '/pots/{code}',
    ['P1'],
  ],
  [
    'its own collection, of two with one name',
    {
      '/hooks': makes(objectOf({ id: number })),
      '/orgs': makes(objectOf({ id: number })),
      '/orgs/{org}/hooks': makes(objectOf({ id: number })),
    },
    '/orgs/{org}/hooks/{id}',
    ['POST /orgs $.id', 'POST /orgs/{org}/hooks $.id'],
  ],
  [
    'a list, where nothing can be created',
    {
      '/pots': {
        ...makes(objectOf({ id: number }), { requestBody: taking(objectOf({ a: { not: {} } })) }),
        ...lists(listOf(objectOf({ id: number }))),
      },
    },
    '/pots/{id}',
    ['GET /pots $[0].id'],
  ],
  [
    'a search',
    { '/pots/search': lists(objectOf({ hits: listOf(objectOf({ id: number })) })) },
    '/pots/find/{id}',
    ['GET /pots/search $.hits[0].id'],
  ],
  [
    'nowhere, if only another thing has one',
    { '/notes': makes(objectOf({ author: objectOf({ id: number }), title: words, key: words })) },
    '/notes/{id}',
    'Nothing gives GET /notes/{id} an existing note for id.',
  ],
])('takes a key from %s', async (_title, paths, path, wanted) => {
  const parameters = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    schema: words,
  }));
  expect(
    origins(
      await planned(`GET ${path}`, contractOf({ ...paths, [path]: { ...reads, parameters } })),
    ),
  ).toEqual(wanted);
});

test('a PUT that creates takes a new name in place of the example, and is undone', async () => {
  const parameters = [{ name: 'name', in: 'path', schema: words, example: 'production' }];
  const paths = {
    '/secrets/{name}': { parameters, put: { responses: { 201: {} } }, ...reads, ...drops },
  };
  const params = { name: '${vars.name}' };
  expect(
    await planned('GET /secrets/{name}', contractOf(paths), { disposable: false }),
  ).toMatchObject([
    { op: 'PUT /secrets/{name}', params, undo: { op: 'DELETE /secrets/{name}', params } },
    { op: 'GET /secrets/{name}', params },
  ]);
});

test('never undoes or changes what a list gave, unless the data is disposable', async () => {
  const contract = contractOf({
    '/pots': { post: { responses: ok }, ...lists(listOf(objectOf({ id: number }))) },
    '/pots/{id}': drops,
  });
  for (const id of ['POST /pots', 'DELETE /pots/{id}'])
    expect(await planned(id, contract, { disposable: false })).toBe(
      `${id} changes data, and nothing is known to undo it.`,
    );
});

const SCHEMAS = {
  Hoe: objectOf({ kind: words, width: number }),
  Can: objectOf({ kind: words, litres: number }),
  Pet: objectOf({ kind: words }, { discriminator: { propertyName: 'kind' } }),
  Cat: { allOf: [ref('Pet'), objectOf({ lives: number })] },
  Dog: { allOf: [ref('Pet'), objectOf({ bark: { type: 'boolean' } })] },
  Loop: objectOf({ next: ref('Loop') }),
};
const tools = (mapping) => ({
  oneOf: [ref('Hoe'), ref('Can')],
  discriminator: { propertyName: 'kind', mapping },
});
const MAPPED = tools({ hoe: '#/components/schemas/Hoe', can: 'Can' });
const sent = async (media, type = 'application/json') => {
  const paths = {
    '/a': { post: { requestBody: { required: true, content: { [type]: media } }, responses: ok } },
  };
  const result = await planned('POST /a', contractOf(paths, { components: { schemas: SCHEMAS } }));
  return typeof result === 'string' ? result : result[0];
};

test.each([
  ['a mapped discriminator', MAPPED, { kind: 'hoe', width: 1 }],
  ['a discriminator by names', tools(), { kind: 'Hoe', width: 1 }],
  [
    'a nested discriminator',
    objectOf({ all: listOf(MAPPED) }),
    { all: [{ kind: 'hoe', width: 1 }] },
  ],
  ['a base with a discriminator', ref('Pet'), { kind: 'Cat', lives: 1 }],
  [
    'what a $ref names, and not the type beside it',
    { ...ref('Dog'), type: 'string' },
    { kind: 'Dog', bark: true },
  ],
  ['a schema that extends one', ref('Dog'), { kind: 'Dog', bark: true }],
  [
    'a pattern with a length',
    objectOf({ a: { ...words, pattern: '^[A-F]+-\\d{2}$', minLength: 20, maxLength: 20 } }),
    { a: expect.stringMatching(/^[A-F]{17}-\d\d$/) },
  ],
  [
    'formats',
    objectOf({ a: { ...words, format: 'time' }, b: { ...words, format: 'email' } }),
    { a: '14:15:22Z', b: '${vars.b}@example.com' },
  ],
  [
    'bounds',
    objectOf({
      a: { ...number, minimum: 10, exclusiveMinimum: true, multipleOf: 5 },
      b: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    }),
    { a: 15, b: 0.5 },
  ],
  [
    'readOnly in another part',
    {
      allOf: [
        { properties: { id: { ...number, readOnly: true }, a: number } },
        { required: ['id', 'a'] },
      ],
    },
    { a: 1 },
  ],
  [
    'one field in two parts',
    { allOf: [objectOf({ a: { ...number, minimum: 7 } }), objectOf({ a: { multipleOf: 4 } })] },
    { a: 8 },
  ],
  [
    'branches that overlap',
    {
      oneOf: [
        { type: 'object', properties: { a: number } },
        { type: 'object', properties: { b: number }, additionalProperties: false },
      ],
    },
    { a: 1 },
  ],
  [
    'one of two fields',
    {
      type: 'object',
      properties: { a: number, b: number },
      oneOf: [{ required: ['a'] }, { required: ['b'] }],
    },
    { a: 1 },
  ],
  [
    'distinct items',
    { ...listOf({ enum: ['a', 'b', 'c'] }), minItems: 2, uniqueItems: true },
    ['a', 'b'],
  ],
  [
    'a map that is not empty',
    { type: 'object', additionalProperties: number, minProperties: 1 },
    { key: 1 },
  ],
])('keeps %s', async (_title, schema, json) => expect((await sent({ schema })).json).toEqual(json));

const POT = {
  type: 'object',
  required: ['size', 'code'],
  properties: {
    id: { ...number, readOnly: true },
    size: number,
    code: { ...words, pattern: '^\\d+$', default: '0' },
    lid: { type: 'boolean' },
    shelfId: number,
  },
};
const pot = { size: 3, code: '42', lid: false };

test.each([
  ['example', { example: pot }, pot],
  ['examples', { examples: { small: { summary: 'A pot', value: pot } } }, pot],
  ['examples with no value key', { examples: { small: pot } }, pot],
  ['a list of examples', { schema: { ...POT, examples: [pot] } }, pot],
  ['x-example', { schema: { ...POT, 'x-example': pot } }, pot],
  ['x-examples', { schema: { ...POT, 'x-examples': { small: pot } } }, pot],
  ['JSON in a string', { example: JSON.stringify(pot, null, 2) }, pot],
  ['values of the wrong type', { example: { size: '3', code: 42, lid: 'false' } }, pot],
  [
    'the sound one of two',
    { examples: { bad: { value: { size: 'big' } }, good: { value: pot } } },
    pot,
  ],
  ['ids of another server', { example: { ...pot, id: 9, shelfId: 4 } }, pot],
  ['a partial example', { example: { size: 3 } }, { size: 3, code: '0' }],
  ['a wrong example', { example: { size: 3, code: 'x', lid: 'maybe' } }, { size: 3, code: '0' }],
  [
    'an example of a variant',
    { schema: MAPPED, example: { kind: 'can' } },
    { kind: 'can', litres: 1 },
  ],
])('reads %s', async (_title, media, json) =>
  expect((await sent({ schema: POT, ...media })).json).toEqual(json),
);

test.each([
  [
    objectOf({
      owner: objectOf({
        tags: {
          ...listOf(objectOf({ zip: { ...words, minLength: 3, maxLength: 2 } })),
          minItems: 1,
        },
      }),
    }),
    'owner.tags[0].zip of',
  ],
  [{ oneOf: [objectOf({ a: objectOf({ b: { ...number, enum: ['x'] } }) })] }, 'a.b of'],
  [objectOf({ a: { ...words, pattern: '^a{999999999}$' } }), 'a of'],
  [ref('Loop'), 'next.next.next'],
])('names the whole path of a field that nothing fits: %#', async (schema, path) =>
  expect(await sent({ schema })).toContain(`No valid value is known for ${path}`),
);

test('writes multipart and plain bodies', async () => {
  const schema = {
    ...objectOf({ size: number }),
    properties: { size: number, photo: { ...words, format: 'binary' } },
  };
  expect((await sent({ schema }, 'multipart/form-data')).multipart).toEqual({
    size: '1',
    photo: { filename: 'sample.txt', text: 'string' },
  });
  expect((await sent({ schema: POT, example: '<pot/>' }, 'application/xml')).body).toBe('<pot/>');
  expect((await sent({ schema: POT }, '*/*')).json).toEqual({ size: 1, code: '0' });
});

test('leaves to the config the headers that it sets, and takes `default` as a success', async () => {
  const parameters = ['Authorization', 'X-Tenant', 'X-Mode'].map((name) => ({
    name,
    in: 'header',
    required: true,
    example: 'a',
  }));
  const contract = contractOf({ '/a': { get: { parameters, responses: { default: {} } } } });
  const [{ params, status }] = await planned('GET /a', contract, {
    headers: { 'x-tenant': 'mine' },
  });
  expect([params, status]).toEqual([{ 'X-Mode': 'a' }, '2xx']);
});

test('reads Swagger 2 in several files, with its examples, forms and files', async () => {
  const swagger = `swagger: 2.0
info: { title: t, version: '1' }
paths:
  /pots:
    post:
      parameters: [{ name: body, in: body, schema: { $ref: pot.yaml } }, { $ref: mode.yaml }]
      responses: { 201: { description: '', schema: { $ref: pot.yaml } } }
  /pots/{id}/photo:
    post:
      consumes: [multipart/form-data]
      parameters: [{ name: id, in: path, type: integer }, { name: photo, in: formData, type: file, required: true }, { $ref: mode.yaml }]
      responses: { 204: { description: '' } }`;
  const files = {
    'pot.yaml':
      '{ required: [made], properties: { id: { type: integer }, made: { type: string, format: date, example: 2024-05-01 }, inner: { $ref: pot.yaml } } }',
    'mode.yaml': '{ name: mode, in: query, type: string, required: true, x-example: quick }',
  };
  expect(await planned('POST /pots/{id}/photo', swagger, {}, files)).toMatchObject([
    {
      op: 'POST /pots',
      params: { mode: 'quick' },
      json: { made: '2024-05-01' },
      save: { pot: '$.id' },
    },
    {
      params: { id: '${vars.pot}', mode: 'quick' },
      multipart: { photo: { filename: 'sample.txt' } },
    },
  ]);
});

test('calls no skipped operation for the sake of another', async () => {
  const contract = contractOf({ '/pots': makes(objectOf({ id: number })), '/pots/{id}': reads });
  expect(await planned('GET /pots/{id}', contract)).toMatchObject([
    { contract: false },
    { contract: undefined },
  ]);
  expect(await planned('GET /pots/{id}', contract, { skip: 'POST*' })).toBe(
    'It needs POST /pots, which api.skip leaves out.',
  );
});

test('creates with the POST, where a PUT on the same path claims 201 too', async () => {
  const creates = { responses: { 201: {} } };
  const contract = contractOf({
    '/vars/{name}': {
      parameters: [{ name: 'name', in: 'path', schema: words }],
      post: creates,
      put: creates,
      ...drops,
    },
  });
  const requests = await planned('PUT /vars/{name}', contract);
  expect(requests.map(({ op, params }) => `${op} ${params.name}`)).toEqual([
    'POST /vars/{name} ${vars.name}',
    'PUT /vars/{name} ${vars.name}',
  ]);
});
