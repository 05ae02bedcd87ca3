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

/** Such as `github.com/tea/shop/e2e`, by HTTP or SSH alike, and with no credential. */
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
  if (!name) return undefined;
  const prefix = await git('rev-parse', '--show-prefix');
  return path.posix.join(`${host}/${name}`.toLowerCase(), prefix).replace(/\/$/, '');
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
  if (named === undefined && repository && other && other !== repository)
    throw new UserError(
      `The project ${project} there is from ${other}, and this folder is from ${repository}.`,
      `--project with another name, or --project ${project} if it is the same one`,
    );
  return { project, repository, known };
}
