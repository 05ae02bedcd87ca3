// What Gitea's API can read or change, but not create: it comes from a runner, the disk or another user.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect } from '../e2e/fixtures/index.ts';

const WORKFLOW =
  'on: workflow_dispatch\njobs:\n  a:\n    runs-on: here\n    steps:\n      - run: echo\n';

export async function seed(gitea, home) {
  const asKeeper = (path, body) => gitea.api(path, body, 'POST', 'keeper');
  const repos = join(home, 'data', 'gitea-repositories', 'tester');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=tester', '-c', 'user.email=t@example.com', ...args]);
  for (const name of ['stray', 'litter']) git('init', '--bare', '-q', join(repos, `${name}.git`));
  for (const name of ['gift', 'burden']) {
    await gitea.api('user/repos', { name });
    await gitea.api(`repos/tester/${name}/transfer`, { new_owner: 'keeper' });
  }
  for (const name of ['works', 'idle', 'switched']) {
    await gitea.api('user/repos', { name, auto_init: true });
    const file = `repos/tester/${name}/contents/.gitea/workflows/a.yml`;
    await gitea.api(file, { content: btoa(WORKFLOW) });
  }
  git('-C', join(repos, 'works.git'), 'notes', 'add', '-m', 'A note', 'main');
  const reviewed = 'repos/tester/reviewed';
  await gitea.api('user/repos', { name: 'reviewed', auto_init: true });
  await gitea.api(`${reviewed}/contents/a`, { content: '', new_branch: 'work' });
  await gitea.api(`${reviewed}/pulls`, { title: 'Work', base: 'main', head: 'work' });
  await asKeeper(`${reviewed}/pulls/1/reviews`, { event: 'APPROVED' });
  // A check that never reports holds the merge back.
  const rule = { rule_name: 'main', enable_status_check: true, status_check_contexts: ['never'] };
  await gitea.api(`${reviewed}/branch_protections`, rule);
  // It is refused until Gitea has looked for conflicts.
  const later = { Do: 'merge', merge_when_checks_succeed: true };
  await expect
    .poll(() => gitea.api(`${reviewed}/pulls/1/merge`, later), { timeout: 60_000 })
    .toBeUndefined();
  await asKeeper('repos/tester/shop/forks', {});
  await asKeeper('orgs', { username: 'guild' });
  await asKeeper('orgs/guild/repos', { name: 'ore', auto_init: true });

  // Numbered from 1: for each scope, one to read and one to delete.
  const runners = [];
  for (const scope of ['admin', 'orgs/guild', 'repos/tester/works', 'user']) {
    const { token } = await asKeeper(`${scope}/actions/runners/registration-token`, {});
    for (const name of ['kept', 'spare'])
      runners.push((await asRunner(gitea)('Register', { name, token, labels: ['here'] })).runner);
  }
  // Also numbered from 1, as are their jobs and artifacts.
  for (const repo of ['works', 'works', 'idle']) {
    await gitea.api(`repos/tester/${repo}/actions/workflows/a.yml/dispatches`, { ref: 'main' });
    await runJob(gitea, asRunner(gitea, runners[0]));
  }
}

async function post(url, headers, body) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  expect(response.status, url).toBe(200);
  return response.json();
}

/** A stand-in for Gitea's runner, which speaks its protocol and runs nothing. */
const asRunner =
  ({ url }, { uuid = '', token = '' } = {}) =>
  (method, body) =>
    post(
      `${url}api/actions/runner.v1.RunnerService/${method}`,
      { 'x-runner-uuid': uuid, 'x-runner-token': token },
      body,
    );

async function runJob({ url }, call) {
  const { task } = await call('FetchTask', {});
  const now = new Date().toISOString();
  const artifacts = (method, more) =>
    post(
      `${url}twirp/github.actions.results.api.v1.ArtifactService/${method}`,
      { authorization: `Bearer ${task.context.gitea_runtime_token}` },
      { name: 'a', workflowRunBackendId: task.context.run_id, ...more },
    );
  const { signedUploadUrl } = await artifacts('CreateArtifact', { version: 4 });
  await fetch(`${signedUploadUrl}&comp=block`, { method: 'PUT', body: 'zip' });
  const hash = `sha256:${createHash('sha256').update('zip').digest('hex')}`;
  await artifacts('FinalizeArtifact', { size: 3, hash });
  await call('UpdateLog', { taskId: task.id, rows: [{ time: now, content: 'ok' }], noMore: true });
  await call('UpdateTask', { state: { id: task.id, result: 'RESULT_SUCCESS', stoppedAt: now } });
}
