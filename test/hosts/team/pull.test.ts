import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../../fixtures/temp-folder.ts';
import { expectRefusal, FAKE_CONFIG, runCli } from '../cli/cli.ts';
import { finished, serveTeam, startWorker, submit, TOKEN } from './in-process.ts';
import { NO_TEAM, usePostgres } from './services.ts';

const cluster = usePostgres();
const A = '- name: A\n  steps:\n    - press: A\n    - press: B\n    - press: C\n    - press: D\n';
const B = '- name: B\n  steps: []\n  expect: [visual: { baseline: b.png }]\n';
const FILES = { 'reins.config.yaml': FAKE_CONFIG, 'scenarios/a.yaml': A, 'scenarios/b.yaml': B };

async function bound() {
  const team = await serveTeam(cluster);
  const checkout = (files = FILES) => {
    const cwd = tempFolder(files);
    const args = ['--server', team.url, '--project', 'shop'];
    return {
      cwd,
      reins: (...words) => runCli([...words, ...args], { cwd, env: { REINS_TOKEN: TOKEN } }),
      read: (name = 'a.yaml') => readFileSync(join(cwd, 'scenarios', name), 'utf8'),
      write: (text) => writeFileSync(join(cwd, 'scenarios/a.yaml'), text),
    };
  };
  const read = (file = 'scenarios/a.yaml') => team.api.projects.read({ project: 'shop', file });
  const edit = async (from, to) => {
    const { text, hash: over } = await read();
    await team.api.projects.write({
      project: 'shop',
      file: 'scenarios/a.yaml',
      over,
      text: text.replace(from, to),
    });
  };
  const mine = checkout();
  expect((await mine.reins('bind')).code).toBe(0);
  return { ...team, mine, checkout, edit, held: async (file) => (await read(file)).text };
}

describe.skipIf(NO_TEAM)('changes on the server', () => {
  test('an edit, a quarantine and an approval outlast a bind, and a pull brings them', async () => {
    const { api, connection, mine, checkout, edit, held } = await bound();
    startWorker(connection);
    const { uuid, scenarios } = await finished(api, await submit(connection));
    const { sid, expect_results } = scenarios[1];
    await api.runs.approve({ uuid, sid, actual: expect_results[0].visual.actual });
    const { id } = (await api.lab.ranking()).series.find(({ scenario }) => scenario === 'B');
    await api.lab.quarantine({ id, on: true });
    await edit('name: A', 'name: Edited');

    expect((await mine.reins('bind')).stdout).toMatch(/keeps the server's changes of .*b\.png/);
    expect((await finished(api, await submit(connection))).scenarios).toMatchObject([
      { scenario: 'Edited' },
      { status: 'passed' },
    ]);
    expect((await mine.reins('pull')).stdout.match(/^updated/gm)).toHaveLength(3);
    expect([mine.read(), mine.read('b.yaml'), mine.read('baselines/b.png').slice(1, 4)]).toEqual([
      await held(),
      expect.stringContaining('quarantine'),
      'PNG',
    ]);

    // Neither setting a pulled change aside loses it, nor a bind from an older checkout.
    const edited = await held();
    mine.write(A);
    expect((await mine.reins('bind')).stdout).toContain(
      "keeps the server's changes of scenarios/a.yaml.",
    );
    mine.write(edited);
    expect((await mine.reins('bind')).stdout).not.toContain('keeps');
    expect((await checkout().reins('pull')).stdout.match(/^updated/gm)).toHaveLength(3);
    const older = checkout();
    for (const time of ['first', 'second'])
      expect((await older.reins('bind')).stdout, time).toMatch(/keeps.*b\.png/);
    expect([await held(), await held('scenarios/b.yaml')]).toEqual([edited, mine.read('b.yaml')]);

    // Whoever has bound a change may take it back.
    await mine.reins('bind');
    mine.write(A);
    expect((await mine.reins('bind')).stdout).not.toContain('keeps');
    expect([await held(), (await api.projects.names())[0].changed]).toEqual([A, []]);
  });

  test('a file that both have changed is refused, until a pull has merged it', async () => {
    const { mine, checkout, edit, held } = await bound();
    await edit('press: A', 'press: X');
    mine.write(A.replace('press: D', 'press: Y'));
    expectRefusal(
      await mine.reins('bind'),
      2,
      'Nothing was bound',
      'scenarios/a.yaml',
      'reins pull',
    );
    expect((await mine.reins('pull')).stdout).toContain('merged');
    await edit('press: X', 'press: Z');
    expect((await mine.reins('bind')).code).toBe(2);
    await mine.reins('pull');
    const both = A.replace('press: A', 'press: Z').replace('press: D', 'press: Y');
    expect(mine.read()).toBe(both);
    // CI has the merged file from Git, and has pulled nothing.
    expect((await checkout({ ...FILES, 'scenarios/a.yaml': both }).reins('bind')).code).toBe(0);
    expect(await held()).toBe(both);
  });

  test("a stale checkout's own edit does not undo a change that another has bound", async () => {
    const { mine, checkout, edit, held } = await bound();
    const own = `${A}- name: Own\n  steps: [press: E]\n`;
    mine.write(own);
    await mine.reins('bind');
    await edit('press: C', 'press: X');
    const behind = checkout({ ...FILES, 'scenarios/a.yaml': own });
    await mine.reins('pull');
    await mine.reins('bind');
    const both = mine.read();

    const stale = checkout({ ...FILES, 'scenarios/a.yaml': `# Stale\n${A}` });
    expectRefusal(await stale.reins('bind'), 2, 'Nothing was bound', 'scenarios/a.yaml');
    expect((await stale.reins('pull')).stdout).toContain('merged');
    expect((await stale.reins('bind')).code).toBe(0);
    expect(await held()).toBe(`# Stale\n${A.replace('press: C', 'press: X')}`);
    // A pull brings what the pages did, and never another's bind.
    for (const one of [mine, behind]) await one.reins('pull');
    expect([mine.read(), behind.read()]).toEqual([both, both]);
  });

  test('a bind names what it removes, and a pull brings a changed file that is lacking', async () => {
    const { checkout, edit, held } = await bound();
    await edit('press: A', 'press: X');
    const bare = checkout({ 'reins.config.yaml': FAKE_CONFIG, 'scenarios/c.yaml': A });
    expect(await bare.reins('pull')).toMatchObject({ code: 0 });
    expect(bare.read()).toBe(await held());
    expect((await bare.reins('bind')).stdout).toContain('It no longer has scenarios/b.yaml.');
  });

  test('repositories with no address are told apart by their first commit', async () => {
    const { url } = await serveTeam(cluster);
    const git = (cwd, ...args) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
        cwd,
      });
    const [first, second] = ['shop', 'blog'].map((message) => {
      const cwd = join(
        tempFolder({ 'e2e/reins.config.yaml': FAKE_CONFIG, 'e2e/scenarios/a.yaml': A }),
        'e2e',
      );
      for (const args of [
        ['init', '-q'],
        ['add', '.'],
        ['commit', '-qm', message],
      ])
        git(cwd, ...args);
      return cwd;
    });
    const copy = join(tempFolder({}), 'e2e');
    git(first, 'clone', '-q', first, copy);
    const bind = (cwd) => runCli(['bind', '--server', url], { cwd, env: { REINS_TOKEN: TOKEN } });
    expect((await bind(first)).stdout).toContain('e2e is a new project there.');
    expectRefusal(await bind(second), 2, 'this folder is from the repository that began with');
    expect(await bind(copy)).toMatchObject({ code: 0, stdout: expect.not.stringContaining('new') });
  });

  test('a folder of the same name in another repository is not taken for the project', async () => {
    const { url } = await serveTeam(cluster);
    const clone = (origin) => {
      const cwd = join(
        tempFolder({ 'e2e/reins.config.yaml': FAKE_CONFIG, 'e2e/scenarios/a.yaml': A }),
        'e2e',
      );
      for (const args of [
        ['init', '-q'],
        ['remote', 'add', 'origin', origin],
      ])
        execFileSync('git', args, { cwd });
      return (...words) =>
        runCli([...words, '--server', url], { cwd, env: { REINS_TOKEN: TOKEN } });
    };
    expect((await clone('https://ci:key@git.test/Tea/shop.git')('bind')).code).toBe(0);
    expect((await clone('git@git.test:tea/shop')('bind')).code).toBe(0);
    const blog = clone('ssh://git@git.test:2222/tea/blog.git');
    for (const command of ['bind', 'run', 'pull'])
      expectRefusal(
        await blog(command),
        2,
        'from git.test/tea/shop, and this folder is from git.test/tea/blog.',
      );
    expect((await blog('bind', '--project', 'e2e')).code).toBe(0);
  });

  test('a line that both have changed leaves both files whole', async () => {
    const { mine, checkout, edit, held } = await bound();
    const [ours, theirs] = ['X', 'Y'].map((key) => A.replace('press: A', `press: ${key}`));
    await edit('press: A', 'press: Y');
    mine.write(ours);
    expect([await mine.reins('pull'), await mine.reins('pull')]).toMatchObject([
      { code: 1 },
      { code: 1 },
    ]);
    expect([mine.read(), mine.read('a.yaml.server')]).toEqual([ours, theirs]);
    expectRefusal(await mine.reins('bind'), 2, 'left conflicts', 'a.yaml.server');
    rmSync(join(mine.cwd, 'scenarios/a.yaml.server'));
    expect((await mine.reins('bind')).code).toBe(0);
    expect(await held()).toBe(ours);

    await edit('press: X', 'press: Y');
    const without = checkout({ 'reins.config.yaml': FAKE_CONFIG, 'scenarios/b.yaml': B });
    expectRefusal(await without.reins('bind'), 2, 'scenarios/a.yaml');
    expect((await without.reins('bind', '--force')).code).toBe(0);
    await expect(held()).rejects.toThrow('no scenario file');
    expect(existsSync(join(without.cwd, 'scenarios/a.yaml'))).toBe(false);
  });
});
