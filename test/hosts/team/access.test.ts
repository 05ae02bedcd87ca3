import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { serverCalls } from '../../../core/hosts/team/worker-calls.ts';
import { ROUTES } from '../../../core/hosts/team/http.ts';
import { checkExposure } from '../../../core/hosts/team/server.ts';
import { apiConfig, scenarioOf, serveApi } from '../../features/api/fixtures.ts';
import { serve } from '../../fixtures/http.ts';
import { APP, githubStandIn, signInThrough } from './github.ts';
import { finished, sendFiles, serveTeam, startWorker, submit, TOKEN } from './in-process.ts';
import { NO_TEAM, usePostgres } from './services.ts';

const cluster = usePostgres();
const SECRET = 'oolong-Secret-7781';
const FILLER = Array.from({ length: 120 }, (_, at) => `else/team-${at}`);
const USERS = {
  admin: ['tea/ops'],
  editor: [...FILLER, 'Tea/qa'],
  viewer: ['tea/sales'],
  outsider: ['coffee/qa'],
  stranger: ['else/qa'],
};

/** The org `tea` has a project, a secret and a failed run. `coffee` has only an editor. */
async function twoOrgs() {
  const state = {};
  const team = await serveTeam(cluster, {
    github: { ...APP, url: await serve(githubStandIn(USERS, state)) },
  });
  const signIn = (user) => signInThrough(team.url, state, user);
  const tokens = { nobody: '', worker: TOKEN, admin: (await signIn('admin')).token };
  const admin = team.connect(tokens.admin, 'tea');
  await admin.api.members.saveOrg({ name: 'tea', githubOrgs: ['TEA'], editorTeams: ['tea/qa'] });
  await admin.api.members.saveOrg({ name: 'coffee', editorTeams: ['coffee/qa'] });
  for (const user of ['editor', 'viewer', 'outsider']) tokens[user] = (await signIn(user)).token;
  await admin.api.secrets.set({ project: 'shop', name: 'KEY', value: SECRET });
  const app = await serveApi(({ body }) => [500, { echo: body }]);
  const files = {
    'reins.config.yaml': apiConfig({ url: app.url }, { run: { secrets: ['KEY'] } }),
    'scenarios/a.yaml': scenarioOf(
      'http: { method: POST, url: /, body: "${secrets.KEY}", status: 200 }',
    ),
  };
  const [stopWorker, uuid] = [startWorker(team.connection), await submit(admin, files)];
  await finished(admin.api, uuid);
  await stopWorker();
  const [{ id }] = (await admin.api.lab.ranking()).series;
  return { ...team, state, signIn, tokens, admin, app, files, uuid, seriesId: id };
}

const statusOf = (call) =>
  call.then(
    () => 200,
    (error) => error.status ?? error.message,
  );

describe.skipIf(NO_TEAM)('access', () => {
  test('every call answers each role as it should, and no answer holds a secret', async () => {
    const { connect, tokens, uuid, seriesId: id, signIn, admin, app, warnings } = await twoOrgs();
    const [attempt, project, none] = [{ uuid, sid: '00-t' }, { project: 'shop' }, randomUUID()];
    const flow = { ...project, file: 'scenarios/a.yaml' };
    const claim = { id: none, attempt: 0, log: '' };
    // The least that it needs, its input, whether that names something of the org's, and the status when it is let in.
    // prettier-ignore
    const calls = {
      'runs.list': ['viewer'], 'runs.get': ['viewer', { uuid }, true], 'runs.artifact': ['viewer', { uuid, name: '00-t/network.json' }, true],
      'runs.withScenario': ['viewer', { text: 'a' }], 'runs.activity': ['viewer', attempt, true], 'runs.others': ['viewer', attempt, true], 'runs.approve': ['editor', { ...attempt, actual: 'a' }, true, 400], 'runs.approved': ['viewer', { ...attempt, actual: 'a' }, true, 400],
      'lab.ranking': ['viewer'], 'lab.quarantines': ['viewer'], 'lab.series': ['viewer', { id }, true], 'lab.explain': ['viewer', { id }, true], 'lab.quarantine': ['editor', { id, on: true }, true],
      'uploads.files': ['editor', { hashes: [] }], 'uploads.archive': ['editor'],
      'projects.list': ['viewer'], 'projects.read': ['viewer', flow, true], 'projects.write': ['editor', { ...flow, text: '[]', over: '0'.repeat(64) }, true, 409],
      'projects.put': ['admin', { ...project, from: { files: {} } }, false, 400],
      'jobs.list': ['viewer'], 'jobs.of': ['viewer', { uuid }, true], 'jobs.watch': ['viewer', { uuid, after: 0 }, true], 'jobs.workers': ['viewer'],
      'jobs.submit': ['editor', { ...project, uuid }, true], 'jobs.cancel': ['editor', { uuid }, true], 'jobs.push': ['editor', { ...project, archive: none }, true, 404],
      'members.list': ['viewer'], 'members.audit': ['admin'], 'members.saveOrg': ['admin', { name: 'cocoa' }], 'members.retireOrg': ['admin', { name: 'cocoa' }],
      'members.restoreOrg': ['admin', { name: 'cocoa' }], 'members.endSessions': ['admin', { login: 'nobody' }],
      'secrets.list': ['admin', project], 'secrets.set': ['admin', { ...project, name: 'MORE', value: SECRET }], 'secrets.remove': ['admin', { ...project, name: 'MORE' }],
      'runs.standing': ['viewer', { uuid }, true], 'projects.names': ['viewer'], 'projects.changes': ['viewer', project, true],
      'work.lease': ['worker', { worker: 'w', capabilities: [] }], 'work.brief': ['worker', claim, false, 404], 'work.heartbeat': ['worker', claim],
      'work.finish': ['worker', { ...claim, outcome: { fault: '' } }],
      'trash.list': ['viewer'], 'trash.restore': ['editor', { uuid }, true], 'trash.put': ['editor', { uuid }, true], 'trash.purge': ['admin', { uuid }],
      'projects.remove': ['admin', project],
      'session.me': ['anyone'], 'session.signIn': ['anyone', { token: TOKEN }, false, 401], 'session.token': ['member'], 'session.signOut': ['anyone'],
    };
    const admitted = {
      anyone: Object.keys(tokens),
      member: ['outsider', 'viewer', 'editor', 'admin'],
      viewer: ['viewer', 'editor', 'admin'],
      editor: ['editor', 'admin'],
      admin: ['admin'],
      worker: ['worker'],
    };
    expect(Object.keys(calls).sort()).toEqual(
      Object.entries(serverCalls)
        .flatMap(([group, own]) => Object.keys(own).map((name) => `${group}.${name}`))
        .sort(),
    );

    let said = '';
    const own = connect((await signIn('outsider')).token, 'coffee');
    for (const [path, [need, input, namesOne, status = 200]] of Object.entries(calls)) {
      const [group, name] = path.split('.');
      const ask = ({ api }) =>
        statusOf(
          api[group][name](input).then(
            async (answer) =>
              (said += answer instanceof Blob ? await answer.text() : JSON.stringify(answer)),
          ),
        );
      if (namesOne) expect.soft(await ask(own), `${path} from another org`).toBe(404);
      for (const [role, token] of Object.entries(tokens))
        expect
          .soft(await ask(connect(token, 'tea')), `${path} as ${role}`)
          .toBe(admitted[need].includes(role) ? status : role === 'nobody' ? 401 : 403);
    }
    expect([
      app.seen[0].body,
      said.includes('[REDACTED]'),
      said.includes(SECRET),
      warnings,
    ]).toEqual([SECRET, true, false, []]);
    expect(
      [
        await own.api.runs.list(),
        await own.api.projects.list(),
        await own.api.projects.names(),
        await own.api.jobs.list(),
      ].flat(),
    ).toEqual([]);
    expect(await statusOf(admin.api.runs.list())).toBe(401);
  });

  test('a sign-in ends on the page where it began, and never off the server', async () => {
    const state = {};
    const { url } = await serveTeam(cluster, {
      github: { ...APP, url: await serve(githubStandIn(USERS, state)) },
    });
    for (const [then, location] of [
      [`${url}team/?org=tea#page=runs&run=a%26b`, '/team/?org=tea#page=runs&run=a%26b'],
      ['//other.test/x#page=jobs', '/team/#page=jobs'],
      ['http://', '/team/'],
    ])
      expect(await signInThrough(url, state, 'admin', then)).toMatchObject({ location });
  });

  test('every other route answers each role as it should, and never another host or origin', async () => {
    const { url, tokens } = await twoOrgs();
    const statuses = {
      '/': 302,
      '/team/': 200,
      '/healthz': 200,
      '/auth/github': 302,
      '/auth/callback': 403,
      '/store': 403,
      '/metrics': { nobody: 401, worker: 200, admin: 200 },
    };
    const ask = async (path, headers, method = 'GET') =>
      (await once(request(new URL(path, url), { method, headers }).end(), 'response'))[0].resume()
        .statusCode;
    expect(Object.keys(statuses).sort()).toEqual([...ROUTES].sort());
    for (const [path, wanted] of Object.entries(statuses)) {
      for (const [role, token] of Object.entries(tokens))
        expect
          .soft(await ask(path, { authorization: `Bearer ${token}` }), `${path} as ${role}`)
          .toBe(typeof wanted === 'number' ? wanted : (wanted[role] ?? 403));
      expect.soft(await ask(path, { host: 'other.test' }), path).toBe(403);
    }
    const cookie = `reins_session=${tokens.admin}`;
    const posts = [url.slice(0, -1), 'http://other.test', 'null'].map((origin) =>
      ask('/rpc/runs/list', { cookie, origin }, 'POST'),
    );
    expect([...(await Promise.all(posts)), await ask('/rpc/session/signOut', { cookie })]).toEqual([
      200, 403, 403, 405,
    ]);
  });

  test('every answer forbids framing and sniffing, a call has a size limit, and pages stay in their folder', async () => {
    const { url, api, warnings } = await serveTeam(cluster);
    const { url: upload } = await api.uploads.archive();
    const call = (path, body) => [
      `rpc/${path}`,
      { method: 'POST', body, duplex: 'half', headers: { 'content-type': 'application/json' } },
    ];
    const huge = Buffer.alloc(64 * 1024 ** 2 + 1, ' ');
    const signIn = call('session/signIn', JSON.stringify({ json: { token: TOKEN } }));
    const ask = (path, init) => fetch(new URL(path, url), { redirect: 'manual', ...init });
    const page = await ask('team/');
    for (const [[path, init], status] of [
      [['team/'], 200],
      [['team/', { headers: { 'if-none-match': page.headers.get('etag') } }], 304],
      [['team'], 302],
      [['team/..%2fmain%2fcli.js'], 404],
      [['nothing'], 404],
      [['auth/callback'], 403],
      [[upload, { method: 'PUT', body: 'x' }], 200],
      [[upload], 403],
      [signIn, 200],
      [call('session/signIn', new Blob([huge]).stream()), 413],
    ]) {
      const { status: given, headers } = await ask(path, init);
      expect
        .soft(
          [given, headers.get('content-security-policy'), headers.get('x-content-type-options')],
          path,
        )
        .toEqual([status, "frame-ancestors 'none'", 'nosniff']);
    }
    expect((await ask(...signIn)).headers.get('set-cookie')).toMatch(
      /^reins_session=[\w-]+; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Lax$/,
    );
    expect(warnings).toEqual([]);
  });

  test('a secret is in neither the database nor the storage', async () => {
    const { database, folder } = await twoOrgs();
    const client = new pg.Client(database);
    await client.connect();
    const { rows } = await client.query(
      "SELECT query_to_xml(format('SELECT t::text FROM %I.%I t', schemaname, tablename), true, false, '') FROM pg_tables WHERE schemaname IN ('reins', 'pgboss')",
    );
    await client.end();
    const stored = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((one) =>
      one.isFile(),
    );
    const all =
      JSON.stringify(rows) +
      stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name))).join();
    expect([
      all.includes('KEY'),
      all.includes(SECRET),
      all.includes(Buffer.from(SECRET).toString('hex')),
    ]).toEqual([true, false, false]);
  });

  test('membership fails closed, and retiring an org ends its sessions and keeps its history', async () => {
    const { signIn, state, admin, connect, tokens } = await twoOrgs();
    expect(await signIn('stranger')).toMatchObject({
      status: 403,
      token: undefined,
      text: expect.stringMatching(/a member of no org.*href="\/auth\/github.*Sign in again/s),
    });
    expect((await fetch((await signIn('viewer')).back)).status).toBe(403);
    state.failsAt = '/api/v3/user/teams';
    expect(await signIn('editor')).toMatchObject({
      token: undefined,
      text: expect.stringContaining('GitHub answered 500'),
    });
    const { token } = await connect(tokens.editor).api.session.token();
    expect(await connect(token).api.session.me()).toMatchObject({
      login: 'editor',
      orgs: [{ name: 'tea', role: 'editor' }],
    });
    await admin.api.members.retireOrg({ name: 'tea' });
    expect([
      await statusOf(connect(token).api.runs.list()),
      (await admin.api.runs.list()).length,
    ]).toEqual([401, 1]);
    expect(
      (await admin.api.members.audit()).map(({ login, action }) => `${login} ${action}`),
    ).toEqual(['admin retired', 'admin bound', 'admin set the secret', 'admin set the members of']);
  });

  test('a change of the lists holds at once, and an admin ends any session', async () => {
    const { admin, connect, tokens, signIn } = await twoOrgs();
    const tea = { name: 'tea', editorTeams: ['tea/qa'] };
    await admin.api.members.saveOrg({ ...tea, logins: ['Stranger'], teams: ['tea/sales'] });
    const tokenOf = async (session) => (await connect(session).api.session.token()).token;
    const session = (await signIn('stranger')).token;
    const held = [session, await tokenOf(session), tokens.viewer, await tokenOf(tokens.editor)];
    const statuses = () => Promise.all(held.map((one) => statusOf(connect(one).api.runs.list())));
    expect(await statuses()).toEqual([200, 200, 200, 200]);
    await admin.api.members.saveOrg({ ...tea, teams: ['tea/sales'] });
    expect(await statuses()).toEqual([401, 401, 200, 200]);

    await admin.api.members.saveOrg({ name: 'tea', githubOrgs: ['tea'] });
    expect(await statusOf(connect(held[3]).api.uploads.archive())).toBe(403);
    await admin.api.members.endSessions({ login: 'editor' });
    expect(await statuses()).toEqual([401, 401, 200, 401]);
    expect((await admin.api.members.list()).signedIn).toMatchObject([
      { login: 'admin', role: 'admin', sessions: 1 },
      { login: 'editor', role: 'viewer', sessions: 0 },
      { login: 'viewer', sessions: 1 },
    ]);
  });

  test("a secret is its project's", async () => {
    const { admin, files, app, connection } = await twoOrgs();
    await expect(submit(admin, files, { project: 'blog' })).rejects.toThrow(
      'KEY is not set for blog',
    );
    await expect(admin.api.secrets.set({ name: 'NEW', value: 'a' })).rejects.toThrow(
      'belongs to a project',
    );
    await expect(
      admin.api.secrets.set({ project: 'blog', name: 'my key', value: 'a' }),
    ).rejects.toThrow('takes the letters A to Z, digits and underscores');
    await admin.api.secrets.set({ project: 'blog', name: 'KEY', value: 'sencha-of-the-blog' });
    startWorker(connection);
    for (const project of ['blog', 'shop'])
      await finished(admin.api, await submit(admin, files, { project }));
    expect(app.seen.map(({ body }) => body)).toEqual([SECRET, 'sencha-of-the-blog', SECRET]);
  });

  test("an editor brings scenarios but no config, and no org can name another's file", async () => {
    const { connect, tokens, files, admin } = await twoOrgs();
    const editor = connect(tokens.editor);
    await submit(editor, { ...files, 'scenarios/b.yaml': scenarioOf('http: { url: / }') });
    await expect(
      submit(editor, { ...files, 'reins.config.yaml': apiConfig({ url: 'http://127.0.0.1:1' }) }),
    ).rejects.toThrow('only an admin may bring a config');
    const borrowed = { uuid: randomUUID(), project: 'shop', files: await sendFiles(admin, files) };
    await expect(connect(tokens.outsider).api.jobs.submit(borrowed)).rejects.toThrow(
      'is not in storage',
    );
  });
});

test('a server that others can reach needs a sign-in', () => {
  expect(() => checkExposure({ host: '0.0.0.0', publicUrls: [] })).toThrow('needs a sign-in');
  expect(() => checkExposure({ host: '127.0.0.1', publicUrls: ['https://reins.test'] })).toThrow(
    'needs a sign-in',
  );
});
