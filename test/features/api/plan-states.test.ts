import { expect, test } from 'vitest';
import { answering, contractOf, objectOf, taking } from './fixtures.ts';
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
  words,
} from './planning.ts';

const posts = { post: { responses: ok } };
const link = { put: { responses: ok }, ...drops };
const user = objectOf({ id: number, login: words });
const keyed = (path, more) => ({
  parameters: [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    schema: name === 'id' ? number : words,
    ...more,
  })),
});
const contractWith = (paths) =>
  contractOf(
    Object.fromEntries(
      Object.entries({
        '/users': makes(user),
        '/users/{login}': drops,
        '/beds': makes(objectOf({ id: number })),
        '/beds/{id}': drops,
        ...paths,
      }).map(([path, item]) => [path, { ...keyed(path), ...item }]),
    ),
  );
const calls = (requests) =>
  typeof requests === 'string' ? requests : requests.map(({ op }) => op);
const MEMBERS = {
  '/beds/{id}/members': lists(listOf(user)),
  '/beds/{id}/members/{member}': link,
  '/beds/{id}/members/{member}/rights': reads,
};

test('a link takes a new thing, and not one from the list that it fills', async () => {
  const requests = await planned('PUT /beds/{id}/members/{member}', contractWith(MEMBERS));
  expect(origins(requests)).toEqual(['POST /beds $.id', 'POST /users $.login']);
  expect(requests.at(-1).undo).toEqual({
    op: 'DELETE /beds/{id}/members/{member}',
    params: requests.at(-1).params,
  });
});

test('a link is made before it is used, and is not removed twice', async () => {
  const contract = contractWith(MEMBERS);
  const made = ['POST /beds', 'POST /users', 'PUT /beds/{id}/members/{member}'];
  const rights = await planned('GET /beds/{id}/members/{member}/rights', contract);
  expect(calls(rights)).toEqual([...made, 'GET /beds/{id}/members/{member}/rights']);
  const removal = await planned('DELETE /beds/{id}/members/{member}', contract);
  expect(calls(removal)).toEqual([...made, 'DELETE /beds/{id}/members/{member}']);
  expect(removal[2].undo).toBeUndefined();
});

test('a PUT of a word that nothing else creates takes a new one', async () => {
  const paths = { '/beds/{id}/topics': lists(listOf(words)), '/beds/{id}/topics/{topic}': link };
  const requests = await planned('DELETE /beds/{id}/topics/{topic}', contractWith(paths));
  expect(calls(requests).slice(1, -1)).toEqual(['PUT /beds/{id}/topics/{topic}']);
  expect(origins(requests)).toEqual(['POST /beds $.id', '${vars.topic}']);
});

test.each([
  ['/beds/{id}/tap/start', '/beds/{id}/tap/stop'],
  ['/beds/{id}/transfer', '/beds/{id}/transfer/accept'],
  ['/beds/{id}/lock', '/beds/{id}/unlock'],
])('%s comes before %s', async (first, second) => {
  const contract = contractWith({ [first]: posts, [second]: posts });
  const both = ['POST /beds', `POST ${first}`, `POST ${second}`];
  expect(calls(await planned(`POST ${second}`, contract))).toEqual(both);
  expect(calls(await planned(`POST ${first}`, contract))).toEqual(both.slice(0, 2));
});

test.each([
  ['POST /beds/{id}/sow', ['POST /beds', 'POST /beds/{id}/sow', 'POST /beds/{id}/reap']],
  ['sow', 'POST /beds/{id}/reap comes after sow, which is no known operation.'],
  [
    'POST /beds/{id}/reap',
    'These operations each need what the next one makes: POST /beds/{id}/reap, POST /beds/{id}/reap.',
  ],
])('what is declared to come after %s', async (after, wanted) => {
  const contract = contractWith({ '/beds/{id}/sow': posts, '/beds/{id}/reap': posts });
  const operations = { 'POST /beds/{id}/reap': { after } };
  expect(calls(await planned('POST /beds/{id}/reap', contract, { operations }))).toEqual(wanted);
});

test('a field names a user by its role, or what it is declared to', async () => {
  const body = objectOf({ new_owner: words, beside: listOf(number) });
  const contract = contractWith({
    '/gifts': {
      post: { responses: ok, requestBody: taking(body) },
    },
  });
  const operations = { 'POST /gifts': { inputs: { beside: { resource: 'bed' } } } };
  expect(await planned('POST /gifts', contract, { operations })).toMatchObject([
    { save: { userLogin: '$.login' } },
    { save: { bed: '$.id' } },
    { json: { new_owner: '${vars.userLogin}', beside: ['${vars.bed}'] } },
  ]);
});

test.each([
  ['name of the tag', '$.name'],
  ['id or name of the tag', '$.id'],
])('a key described as "%s" is %s', async (description, field) => {
  const contract = contractWith({
    '/tags': makes(objectOf({ id: words, name: words })),
    '/tags/{tag}': { ...reads, ...keyed('/tags/{tag}', { description }) },
  });
  expect(origins(await planned('GET /tags/{tag}', contract))).toEqual([`POST /tags ${field}`]);
});

test("an undocumented 2xx fails only that operation's own scenario", async () => {
  const statuses = async (id) => (await planned(id, contractWith({}))).map(({ status }) => status);
  expect(await statuses('POST /beds')).toEqual([201]);
  expect(await statuses('DELETE /beds/{id}')).toEqual(['2xx', 200]);
});

const SAFELY = { disposable: false };
const NO_UNDO = 'changes data, and nothing is known to undo it.';
const MACHINES = { '/machines': lists(listOf(objectOf({ id: number }))) };

test.each([
  ['moves one that was there', '/machines/{machine_id}/move/{bed_id}', posts],
  ['makes another', '/beds/{id}/fork', makes(objectOf({ id: number }))],
])('a step that %s is refused', async (_title, path, item) => {
  const contract = contractWith({ ...MACHINES, [path]: item });
  expect(await planned(`POST ${path}`, contract, SAFELY)).toBe(`POST ${path} ${NO_UNDO}`);
});

test('one who was there is linked to a new thing, and unlinked again', async () => {
  const contract = contractWith({
    '/users': lists(listOf(user)),
    '/beds/{id}/members/{member}': { ...link, ...reads },
  });
  expect(await planned('GET /beds/{id}/members/{member}', contract, SAFELY)).toMatchObject([
    { op: 'POST /beds' },
    { op: 'GET /users' },
    { op: 'PUT /beds/{id}/members/{member}', undo: { op: 'DELETE /beds/{id}/members/{member}' } },
    { op: 'GET /beds/{id}/members/{member}' },
  ]);
  expect(await planned('DELETE /beds/{id}/members/{member}', contract, SAFELY)).toHaveLength(4);
});

test('a POST that may find an old one takes a new name, and only a 201', async () => {
  const requestBody = taking(objectOf({ name: { ...words, example: 'urgent' } }));
  const responses = { ...answering(user, 200), ...answering(user, 201) };
  const contract = contractWith({
    '/labels': { post: { requestBody, responses } },
    '/labels/{id}': drops,
  });
  const [made] = await planned('DELETE /labels/{id}', contract, SAFELY);
  expect(made).toMatchObject({ json: { name: '${vars.name}' }, status: 201 });
});

test.each([
  [200, '${vars.name}'],
  [201, 'urgent'],
])('a POST that answers %i is sent the name %s', async (status, name) => {
  const requestBody = taking(objectOf({ name: { ...words, example: 'urgent' } }));
  const post = { requestBody, responses: answering(user, status) };
  const contract = contractWith({ '/labels': { post }, '/labels/{id}': drops });
  expect(await planned('POST /labels', contract, SAFELY)).toMatchObject([{ json: { name } }]);
});

test('a name that was given must be free, as the undo deletes what has it', async () => {
  const flags = (more) => contractWith({ '/flags/{name}': { ...link, ...more } });
  const steps = [{ verb: 'update', resource: 'flag', values: { name: 'beta' } }];
  expect(await planned([...steps, ...steps], flags(reads), SAFELY)).toMatchObject([
    { op: 'GET /flags/{name}', params: { name: 'beta' }, status: 404 },
    { op: 'PUT /flags/{name}', undo: { params: { name: 'beta' } } },
    { op: 'PUT /flags/{name}' },
  ]);
  const listed = contractWith({
    '/flags': lists(listOf(objectOf({ name: words }))),
    '/flags/{name}': link,
  });
  expect((await planned(steps, listed, SAFELY))[0]).toMatchObject({
    op: 'GET /flags',
    check: [{ at: '$[?@.name == "beta"]', exists: false }],
  });
  expect(await planned(steps, flags({}), SAFELY)).toContain('may replace an existing flag');
});
