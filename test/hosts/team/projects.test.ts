import { randomUUID } from 'node:crypto';
import { existsSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { sendArchive } from '../../../core/hosts/team/client/send-project.ts';
import { saveStream } from '../../../core/services/storage/transfer.ts';
import { FAKE_CONFIG, flow } from '../cli/cli.ts';
import { serveRepository } from '../cli/repository.ts';
import { serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { finished, sendFiles, serveTeam, startWorker, submit } from './in-process.ts';
import { NO_TEAM, usePostgres } from './services.ts';

const cluster = usePostgres();
const PASSES = flow('assert: [{ exists: { id: a, negate: true } }]');
const FILES = { 'reins.config.yaml': FAKE_CONFIG, 'scenarios/a.yaml': PASSES };
const configWith = (block) =>
  JSON.stringify({ orgs: { other: {} }, targets: { app: { platform: 'fake', ...block } } });

async function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(files)) zip.addBuffer(Buffer.from(text), name, options);
  zip.end();
  return buffer(zip.outputStream);
}

const renamed = (name) => async () =>
  Buffer.from(
    (await zipOf({ 'xx/a.txt': 'a' })).toString('latin1').replaceAll('xx/a.txt', name),
    'latin1',
  );

async function claiming(change) {
  const zip = await zipOf({ a: 'a', b: 'b' });
  for (let at = -1; (at = zip.indexOf('PK\x01\x02', at + 1, 'latin1')) >= 0;) change(zip, at);
  return zip;
}

/** Its directory says that it has so many entries. */
async function numbering(count) {
  const zip = new ZipFile();
  zip.end({ forceZip64Format: true });
  const bytes = await buffer(zip.outputStream);
  for (const at of [24, 32]) bytes.writeBigUInt64LE(BigInt(count), at);
  return bytes;
}

async function bindZip({ connection, api }, bytes) {
  const file = join(tempFolder({}), 'a.zip');
  writeFileSync(file, bytes);
  return api.projects.put({
    project: 'shop',
    from: { archive: await sendArchive(connection, file) },
  });
}

describe.skipIf(NO_TEAM)('projects', () => {
  test('a zip is held to each rule, and a refused one binds nothing', async () => {
    const team = await serveTeam(cluster);
    for (const [make, reason] of [
      [renamed('/x/a.txt'), 'absolute path'],
      [renamed('C:/a.txt'), 'absolute path'],
      [renamed('../a.txt'), 'invalid relative path'],
      [renamed('..\\a.txt'), 'invalid relative path'],
      [() => zipOf({ link: '../a' }, { mode: 0o120777 }), 'link is a symbolic link'],
      [
        () => claiming((zip, at) => zip.writeUInt32LE(2 ** 31 + 1, at + 24)),
        'over the limit of 4 GiB',
      ],
      [() => numbering(100_001), 'over the limit of 100,000 entries'],
      [() => zipOf({ blank: ' '.repeat(1e6) }), 'blank is packed tighter than the limit of 200:1'],
      [() => claiming((zip, at) => zip.writeUInt32LE(0, at + 24)), 'too many bytes'],
      [async () => (await zipOf(FILES)).subarray(0, 100), 'not a zip, or is cut short'],
      [() => zipOf({ 'a.yaml': PASSES }), 'has no reins.config.yaml'],
    ])
      await expect.soft(bindZip(team, await make())).rejects.toThrow(reason);
    expect(await team.api.projects.list()).toEqual([]);
    expect(
      await bindZip(
        team,
        await zipOf({
          'shop/reins.config.yaml': FAKE_CONFIG,
          'shop/scenarios/a.yaml': PASSES,
          'shop/.env': 'A=1',
          '__MACOSX/x': '',
        }),
      ),
    ).toMatchObject({ files: 2 });
  });

  test('nothing over 1 GiB is sent, or taken', async () => {
    const { connection, api } = await serveTeam(cluster);
    const file = join(tempFolder({ 'a.zip': '' }), 'a.zip');
    truncateSync(file, 2 ** 30 + 1);
    await expect(sendArchive(connection, file)).rejects.toThrow('a.zip is over the limit of 1 GiB');
    await expect(saveStream([Buffer.allocUnsafeSlow(2 ** 30 + 1)], file, 'It')).rejects.toThrow(
      'It is over the limit of 1 GiB',
    );
    const bind = (name, size) =>
      api.projects.put({
        project: 'shop',
        from: { files: { [name]: { hash: '0'.repeat(64), size } } },
      });
    await expect(bind('a.apk', 2 ** 30 + 1)).rejects.toThrow('over the limit of 1 GiB');
    await expect(bind('../a', 1)).rejects.toThrow('must be a relative path');
  });

  test('a file is sent once, and only as what its hash says', async () => {
    const { connection, api } = await serveTeam(cluster);
    const files = await sendFiles(connection, FILES);
    const hashes = Object.values(files).map(({ hash }) => hash);
    await connection.upload((await api.uploads.files({ hashes }))[hashes[0]], new Blob(['other']));
    await expect(api.projects.put({ project: 'shop', from: { files } })).rejects.toThrow(
      'is not the file that was announced',
    );
    await submit(connection, FILES);
    expect(await api.uploads.files({ hashes })).toEqual({});
  });

  test('no path leaves the project, and no message names a place on the server', async () => {
    const { connection } = await serveTeam(cluster);
    const outside = tempFolder({ 'a.yaml': PASSES });
    for (const [block, more, reason] of [
      [{ paths: { scenarios: outside } }, {}, 'paths.scenarios leads out of the project'],
      [{ api: { openapi: '../a.yaml' } }, {}, 'api leads out'],
      [{ setup: join(outside, 'a.yaml') }, {}, 'lies outside the project'],
      [{}, { choices: { sources: ['../..'] } }, 'leads out'],
      [{}, { choices: { evidencePrefix: '../other' } }, 'The evidence prefix'],
    ])
      await expect
        .soft(submit(connection, { ...FILES, 'reins.config.yaml': configWith(block) }, more))
        .rejects.toThrow(reason);
    await expect(
      submit(connection, { ...FILES, 'scenarios/a.yaml': flow('tpa: a') }),
    ).rejects.toThrow(/^scenarios\/a.yaml:3/);
  });

  test('commands run only from Git, and only on a worker that allows them', async () => {
    const { connection, api } = await serveTeam(cluster);
    const marker = join(tempFolder({}), 'ran');
    const readyUrl = await serve((_request, response) =>
      response.writeHead(existsSync(marker) ? 200 : 503).end(),
    );
    const files = {
      'reins.config.yaml': configWith({ services: { server: { cmd: 'node app.cjs', readyUrl } } }),
      'app.cjs': `require('fs').writeFileSync(${JSON.stringify(marker)}, String(process.env.REINS_TOKEN)); setInterval(() => {}, 1000);`,
      'scenarios/a.yaml': PASSES,
    };
    const { folder: repository, url, commit } = await serveRepository(files);
    symlinkSync(marker, join(repository, 'link'));
    commit();
    await expect(
      api.projects.put({ project: 'git', from: { git: { url: repository } } }),
    ).rejects.toThrow("transport 'file' not allowed");
    expect(await api.projects.put({ project: 'git', from: { git: { url } } })).toMatchObject({
      files: 3,
    });
    const head = commit();
    const ran = async (allowsCommands, ...order) => {
      const stop = startWorker(connection, { allowsCommands });
      const { ok, provenance } = await finished(api, await submit(connection, ...order));
      await stop();
      return [ok, existsSync(marker), provenance.gitRevision];
    };
    expect(await ran(true, files)).toEqual([true, false, undefined]);
    expect(await ran(false, undefined, { project: 'git' })).toEqual([true, false, head]);
    expect(await ran(true, undefined, { project: 'git' })).toEqual([true, true, head]);
  });

  test('a run from Git names a server that was answering, and no linked scenario is left out', async () => {
    const { connection, api } = await serveTeam(cluster);
    const readyUrl = await serve((_request, response) => response.end());
    const { folder, url, commit } = await serveRepository({
      'reins.config.yaml': configWith({ services: { server: { cmd: 'node app.cjs', readyUrl } } }),
      'scenarios/a.yaml': PASSES,
      'shared/b.yaml': PASSES,
    });
    commit();
    const bind = () => api.projects.put({ project: 'shop', from: { git: { url } } });
    await bind();
    startWorker(connection, { allowsCommands: true });
    expect(await finished(api, await submit(connection))).toMatchObject({
      ok: true,
      reused_server: readyUrl,
    });

    symlinkSync('../shared', join(folder, 'scenarios', 'linked'));
    commit();
    await expect(bind()).rejects.toThrow('scenarios/linked');
  });

  test('an edit is what runs next, and never replaces one that it has not seen', async () => {
    const { connection, api } = await serveTeam(cluster);
    await api.projects.put({
      project: 'shop',
      from: { files: await sendFiles(connection, FILES) },
    });
    const place = { project: 'shop', file: 'scenarios/a.yaml' };
    const { hash: over } = await api.projects.read(place);
    await api.projects.write({ ...place, over, text: PASSES.replace('name: t', 'name: edited') });
    await expect(api.projects.write({ ...place, over, text: PASSES })).rejects.toThrow(
      'Someone else has changed',
    );
    await expect(api.projects.read({ ...place, file: 'reins.config.yaml' })).rejects.toThrow(
      'no scenario file',
    );
    const uuid = randomUUID();
    await api.jobs.submit({ uuid, project: 'shop' });
    expect(await api.jobs.of({ uuid })).toMatchObject([{ scenario: 'edited', state: 'queued' }]);
  });
});
