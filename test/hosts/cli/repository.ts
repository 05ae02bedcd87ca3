import { execFile, execFileSync } from 'node:child_process';
import { serve } from '../../fixtures/http.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

/** A Git repository of these files, served over HTTP. `commit` takes in what has changed, and gives the SHA. */
export async function serveRepository(files) {
  const folder = tempFolder(files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: folder,
      encoding: 'utf8',
    }).trim();
  git('init', '-q', '--initial-branch=main');
  const repository = {
    folder,
    requests: 0,
    commit() {
      git('add', '.');
      git('commit', '-qm', 'a', '--allow-empty');
      return git('rev-parse', 'HEAD');
    },
    url: await serve((request, response) => {
      repository.requests++;
      const isFirst = request.method === 'GET';
      const args = [
        'upload-pack',
        '--stateless-rpc',
        ...(isFirst ? ['--advertise-refs'] : []),
        folder,
      ];
      response.setHeader(
        'content-type',
        `application/x-git-upload-pack-${isFirst ? 'advertisement' : 'result'}`,
      );
      const child = execFile('git', args, { encoding: 'buffer' }, (_error, out) =>
        response.end(
          Buffer.concat([Buffer.from(isFirst ? '001e# service=git-upload-pack\n0000' : ''), out]),
        ),
      );
      request.pipe(child.stdin);
    }),
  };
  return repository;
}
