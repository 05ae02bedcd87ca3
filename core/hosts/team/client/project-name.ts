// Which of the server's projects a checkout is.
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { slug } from '../../../base/files.ts';
import { outputOf } from '../../../base/programs.ts';
import type { ProjectName } from '../page-calls.ts';
import type { Connection } from './connection.ts';

export function projectName(root: string): string {
  return (
    slug(path.basename(root))
      .replace(/[^\w-]/g, '')
      .replace(/^-+/, '') || 'project'
  );
}

/**
 * Two lines, of which one may be empty: an address such as `github.com/tea/shop/e2e`, by HTTP or SSH
 * alike and with no credential, and the first commit.
 */
async function repositoryOf(cwd: string): Promise<string | undefined> {
  const git = (...args: string[]): Promise<string> =>
    outputOf('git', args, { cwd }).then(
      (stdout) => stdout.trim(),
      () => '',
    );
  const address = /^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]{2,}):?(?:\d*\/)?(.+?)(?:\.git)?\/?$/;
  const origin = await git('remote', 'get-url', 'origin');
  // A clone of a folder says nothing of where that came from.
  const [, host, name] = (/^[^/\\]{2,}:(?!\/{3})/.test(origin) && address.exec(origin)) || [];
  const [isShallow, prefix = ''] = (
    await git('rev-parse', '--is-shallow-repository', '--show-prefix')
  ).split('\n');
  const first =
    isShallow === 'false' && (await git('rev-list', '--first-parent', '--max-parents=0', 'HEAD'));
  const marks = [
    name && `${host}/${name}`.toLowerCase(),
    first && `the repository that began with ${first.slice(0, 12)}`,
  ];
  if (!marks.some(Boolean)) return undefined;
  return marks
    .map((mark) => (mark ? path.posix.join(mark, prefix).replace(/\/$/, '') : ''))
    .join('\n');
}

/** A folder's name alone must not lead into another repository's project, with its files and secrets. */
export async function projectOf(
  connection: Connection,
  root: string,
  named: string | undefined,
): Promise<{ project: string; repository?: string; known: ProjectName[] }> {
  const [project, repository] = [named ?? projectName(root), await repositoryOf(root)];
  const known = await connection.api.projects.names();
  const other = known.find(({ name }) => name === project)?.repository;
  const [theirs, ours] = [other, repository].map((marks) => marks?.split('\n') ?? []) as [
    string[],
    string[],
  ];
  const surest = ours.findIndex((mark, at) => mark && theirs[at]);
  if (named === undefined && theirs[surest] !== ours[surest])
    throw new UserError(
      `The project ${project} there is from ${theirs[surest]}, and this folder is from ${ours[surest]}.`,
      `--project with another name, or --project ${project} if it is the same one`,
    );
  return { project, repository, known };
}
