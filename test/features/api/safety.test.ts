import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HostPolicy } from '../../../core/project/host-policy.ts';
import { parseProject } from '../../../core/project/project.ts';
import { expectRefusal, runCli, startCli } from '../../hosts/cli/cli.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { apiConfig, contractOf, runApi, scenarioOf, serveApi } from './fixtures.ts';

const env = { KEY: 'key-Oolong-4471' };

async function interrupted(signal) {
  const held = Promise.withResolvers();
  const api = await serveApi(({ line }, seen) =>
    line === 'GET /hold' ? new Promise(held.resolve) : [200, { id: seen.length }],
  );
  const create =
    'http: { method: POST, url: /trays, save: { id: $.id }, undo: { method: DELETE, url: "/trays/${vars.id}", headers: { x-key: "${secrets.KEY}" } } }';
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url: api.url }, { run: { secrets: ['KEY'] } }),
    'scenarios/a.yaml': scenarioOf(create, create, 'http: { url: /hold }'),
  });
  const { child, ended } = startCli(['run'], cwd, env);
  await held.promise;
  expect((await runCli(['clean', '--pending'], { cwd, env })).stdout).toContain('0 of 0');
  child.kill(signal);
  await ended;
  return {
    cwd,
    undone: () => api.seen.slice(3).map(({ line, headers }) => `${line} ${headers['x-key']}`),
  };
}

const UNDONE = [`DELETE /trays/2 ${env.KEY}`, `DELETE /trays/1 ${env.KEY}`];

test('after SIGKILL, `clean --pending` undoes what was created, and the journal holds no secret', async () => {
  const { cwd, undone } = await interrupted('SIGKILL');
  const folder = join(cwd, '.reins', 'pending');
  const journal = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect([journal.length, journal.join().includes(env.KEY), undone()]).toEqual([2, false, []]);
  expectRefusal(await runCli(['clean', '--pending'], { cwd }), 1, 'The secret KEY is not set');
  expect(await runCli(['clean', '--pending'], { cwd, env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 of 2'),
  });
  expect([undone(), readdirSync(folder)]).toEqual([UNDONE, []]);
});

test('Ctrl-C undoes it at once', async () =>
  expect((await interrupted('SIGINT')).undone()).toEqual(UNDONE));

test('`clean` keeps a run whose undo is pending', async () => {
  const { url } = await serveApi(({ line }) => [line === 'GET /' ? 200 : 500, {}]);
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url }),
    'scenarios/a.yaml': scenarioOf('http: { url: /, undo: { url: /undo } }'),
  });
  await runCli(['run'], { cwd });
  expect((await runCli(['clean', '--keep', '0'], { cwd })).output).toMatch(
    /Deleted 0 of 1[^]*is kept until/,
  );
});

test('a redirect out of the policy is not followed, and one inside it gets no credential', async () => {
  const other = await serveApi(() => [200, {}]);
  const { url } = await serveApi(({ line }) => [
    line.startsWith('GET') ? 302 : 307,
    {},
    { location: `${other.url}next` },
  ]);
  const send = (hosts, more = '') =>
    runApi(
      { url, headers: { 'x-tenant': 'secret' } },
      [`http: { url: /, headers: { authorization: secret }${more} }`],
      { config: { hosts } },
    );
  expect((await send([new URL(url).host])).failure).toContain(
    `was redirected. ${new URL(other.url).host} is outside the target's host policy`,
  );
  expect((await send('local', ', method: POST, body: secret')).failure).toContain(
    'a body may hold credentials',
  );
  expect(other.seen).toEqual([]);
  expect([(await send('local')).failure, other.lines()]).toEqual([null, ['GET /next']]);
  expect(JSON.stringify(other.seen)).not.toContain('secret');
});

test('a host that is written out stops the run before it starts, and a computed one its step', async () => {
  const [other, own] = [
    await serveApi(() => [200, {}]),
    await serveApi(() => [200, { next: other.url }]),
  ];
  const config = { hosts: [new URL(own.url).host] };
  const cwd = tempFolder({
    'reins.config.yaml': apiConfig({ url: own.url, openapi: 'openapi.json' }, config),
    'openapi.json': contractOf({ '/a': { $ref: `${other.url}a.json` } }),
    'scenarios/a.yaml': scenarioOf('http: { url: / }', `http: { url: "${other.url}" }`),
  });
  const advice = `add ${new URL(other.url).host} to \`hosts\``;
  expectRefusal(await runCli(['run'], { cwd }), 2, 'a.yaml:4', advice);
  expectRefusal(await runCli(['discover'], { cwd }), 2, advice);
  expect(own.seen).toEqual([]);
  const { failure } = await runApi(
    { url: own.url },
    ['http: { url: /, save: { next: $.next } }', 'http: { url: "${vars.next}" }'],
    { config },
  );
  expect([failure, other.seen]).toEqual([expect.stringContaining(advice), []]);
});

// Only the verdicts are read: nothing connects.
test.each([
  [undefined, 'person', ['allowed', 'allowed', 'allowed', 'allowed']],
  [undefined, 'program', ['allowed', 'ifLoopback', 'refused', 'allowed']],
  ['local', 'person', ['ifLoopback', 'ifLoopback', 'refused', 'allowed']],
  [['Other.test:443'], 'program', ['allowed', 'allowed', 'refused', 'refused']],
  ['any', 'program', ['allowed', 'allowed', 'allowed', 'allowed']],
])('with hosts %j, a %s may reach %j', (hosts, author, verdicts) => {
  const policy = new HostPolicy(
    parseProject(apiConfig({ url: 'https://api.test' }, { hosts }), 'c.yaml').targets[0],
    author,
  );
  expect(
    ['https://api.test/a', 'https://other.test', 'http://192.0.2.1', 'http://127.0.0.1:9'].map(
      (url) => policy.verdictOn(new URL(url)),
    ),
  ).toEqual(verdicts);
});

test('`local` takes a name that stands for loopback', async () => {
  const { url } = await serveApi(() => [200, {}]);
  expect(
    (
      await runApi(
        { url: url.replace('127.0.0.1', 'localhost') },
        ['http: { url: /, status: 200 }'],
        { config: { hosts: 'local' } },
      )
    ).failure,
  ).toBe(null);
});

test.each([
  [201, ['POST /labels', 'DELETE /labels/3']],
  [200, ['POST /labels']],
])('where a POST may find an old one, its %i leads to %j', async (status, lines) => {
  const server = await serveApi(() => [status, { id: 3 }]);
  const contract = contractOf({
    '/labels': { post: { operationId: 'add', responses: { 200: {}, 201: {} } } },
  });
  const step = 'http: { op: add, contract: false, undo: { method: DELETE, url: /labels/3 } }';
  const { failure } = await runApi({ url: server.url, openapi: 'api.yaml' }, [step], {
    files: { 'api.yaml': contract },
  });
  expect([failure, server.lines()]).toEqual([null, lines]);
});
