import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { checkOut, fetchedBranch, gitStateOf } from '../../core/base/git.ts';
import { tempFolder } from '../fixtures/temp-folder.ts';
import { serveRepository } from '../hosts/cli/repository.ts';

test("a checkout's branch is its own, or the one that CI names", async () => {
  const { folder, url, commit } = await serveRepository({ 'a.txt': 'a' });
  const git = (...args) => execFileSync('git', args, { cwd: folder });
  commit();
  git('checkout', '-q', '-b', 'trunk');
  git('tag', 'v1');
  const gitRevision = commit();
  const env = { GITHUB_HEAD_REF: '', GITHUB_REF_NAME: 'new/pot', CI_DEFAULT_BRANCH: 'trunk' };
  expect(await gitStateOf(folder, {})).toEqual({ gitRevision, gitBranch: 'trunk' });
  for (const [ref, branch] of [
    [undefined, 'trunk'],
    ['trunk', 'trunk'],
    ['v1', undefined],
  ]) {
    const copy = tempFolder({});
    await checkOut({ url, ref }, copy);
    expect(await fetchedBranch({ url, ref }, copy), ref).toBe(branch);
  }
  git('checkout', '-q', '--detach');
  expect(await gitStateOf(folder, env)).toEqual({
    gitRevision,
    gitBranch: 'new/pot',
    gitMainBranch: 'trunk',
  });
  expect(await gitStateOf(tempFolder({}), env)).toEqual({});
});
