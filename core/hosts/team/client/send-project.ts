import { existsSync, lstatSync, openAsBlob } from 'node:fs';
import { glob } from 'node:fs/promises';
import path from 'node:path';
import { isInside, portablePath } from '../../../base/files.ts';
import { outputOf } from '../../../base/programs.ts';
import type { Project } from '../../../project/project.ts';
import { findScenarioFiles } from '../../../project/scenario-files.ts';
import { UserError } from '../../../base/errors.ts';
import { listRunFiles } from '../../../engine/evidence/run-folder.ts';
import type { Files } from '../page-calls.ts';
import { describeFiles, refuseLinkedScenarios } from '../projects/files.ts';
import { MOST_SENT_BYTES, tooLarge } from '../../../services/storage/transfer.ts';
import type { Connection } from './connection.ts';

/** What Git does not ignore, or else all. Names that start with a dot stay here. */
async function namesIn(root: string): Promise<string[]> {
  const listed = await outputOf(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    { cwd: root, maxBuffer: Infinity },
  ).catch(() => undefined);
  const names = listed
    ? listed.split('\0')
    : (
        await Array.fromAsync(
          glob('**', {
            cwd: root,
            exclude: (name: string) => path.basename(name) === 'node_modules',
          }),
        )
      ).map((name) => name.replaceAll(path.sep, '/'));
  return names.filter(
    (name) =>
      name &&
      !/(^|\/)\./.test(name) &&
      lstatSync(path.join(root, name), { throwIfNoEntry: false })?.isFile(),
  );
}

/** Uploads the files that the server lacks. */
export async function sendProject(
  connection: Connection,
  { root, targets }: Project,
  tell: (line: string) => void,
  sources = targets.map((target) => target.scenariosDirectory),
): Promise<Files> {
  await refuseLinkedScenarios(root, sources);
  const names = await namesIn(root);
  // Git ignores a build.
  for (const app of targets
    .flatMap(({ device }) => device.path ?? [])
    .filter((one) => existsSync(one) && isInside(root, one)))
    names.push(
      ...(lstatSync(app).isDirectory() ? await listRunFiles(root, app) : [portablePath(root, app)]),
    );
  const files = await describeFiles(root, names);
  const [unsent] = (await findScenarioFiles(sources.filter((source) => existsSync(source))))
    .map((file) => portablePath(root, file))
    .filter((name) => !Object.hasOwn(files, name) && !name.startsWith('../'));
  if (unsent !== undefined)
    throw new UserError(
      `${unsent} would not run on the server: files that Git ignores or that lie in runs are not sent.`,
      'add it to Git, or move it out of the scenarios',
    );
  const links = await connection.api.uploads.files({
    hashes: Object.values(files).map(({ hash }) => hash),
  });
  const wanted = new Map(Object.entries(links));
  if (wanted.size > 0)
    tell(`Sending ${wanted.size} of ${Object.keys(files).length} files to ${connection.url}`);
  for (const [name, { hash }] of Object.entries(files)) {
    const link = wanted.get(hash);
    if (link && wanted.delete(hash))
      await connection.upload(link, await openAsBlob(path.join(root, name)));
  }
  return files;
}

/** Gives the id by which the server knows it. */
export async function sendArchive(connection: Connection, file: string): Promise<string> {
  const content = await openAsBlob(file);
  if (content.size > MOST_SENT_BYTES) throw tooLarge(path.basename(file));
  const { id, url } = await connection.api.uploads.archive();
  await connection.upload(url, content);
  return id;
}
