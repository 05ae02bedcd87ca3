import { chmodSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../../../core/hosts/team/trial.ts';
import { startCli } from '../cli/cli.ts';
import { end } from '../../e2e/fixtures/processes.ts';
import { deadAddress } from '../../e2e/fixtures/projects.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { sendFiles, serveTeam, TOKEN, until } from './in-process.ts';
import { NO_TEAM, usePostgres } from './services.ts';

const cluster = usePostgres();

describe.skipIf(NO_TEAM)('the commands of a team', () => {
  test('a run names a new project, the worker that it waits for, and the app that nobody started', async () => {
    const { url, connection, api } = await serveTeam(cluster);
    const web = {
      platform: 'web',
      app: { url: await deadAddress() },
      requires: ['gpu'],
      services: { server: { cmd: 'npm start' } },
    };
    const files = {
      'reins.config.yaml': JSON.stringify({ targets: { web } }),
      'scenarios/a.yaml': '- name: Opens\n  steps:\n    - press: Tab\n',
    };
    await api.projects.put({
      project: 'shop',
      from: { files: await sendFiles(connection, files) },
    });
    const start = (...args) =>
      startCli([...args, '--server', url], tempFolder(files), { REINS_TOKEN: TOKEN });

    const { child } = start('run', '--project', 'shpo');
    let warnings = '';
    child.stderr.on('data', (chunk) => (warnings += chunk));
    await until(() =>
      expect(warnings).toContain('`reins worker --platform web --capabilities gpu`'),
    );
    expect(warnings).toContain('shpo is a new project there, beside shop.');
    expect(warnings).not.toContain('starts no app server');

    const worker = start('worker', '--platform', 'web', '--capabilities', 'gpu');
    onTestFinished(() => end(worker.child));
    await until(() => expect(warnings).toContain('A worker starts no app server'));
  });

  test("a second trial leaves the first one's folder alone", async () => {
    const folder = tempFolder({});
    chmodSync(folder, 0o755);
    const first = await startPostgres(folder, () => {});
    onTestFinished(first.stop);
    await expect(startPostgres(folder, () => {})).rejects.toThrow('Another server is using');
  });
});
