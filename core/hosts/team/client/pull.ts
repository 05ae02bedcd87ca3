// Brings what the server's pages have changed into a checkout.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { UserError } from '../../../base/errors.ts';
import { confined, displayPath, writeWhole } from '../../../base/files.ts';
import type { ServerChange } from '../page-calls.ts';
import { merged } from '../projects/merge.ts';
import type { Connection } from './connection.ts';

/** By file, the change that this checkout has taken in, with the server's content in base64. */
type Pulled = Record<string, { id: string; base?: string; content: string }>;

export type Outcome = 'updated' | 'merged' | 'up to date' | 'conflict';

export const copyOf = (file: string): string => `${file}.server`;
const recordOf = (root: string, project: string, kind = 'pulled'): string =>
  path.join(root, '.reins', kind, `${encodeURIComponent(project)}.json`);
const contentOf = async (file: string): Promise<Buffer | undefined> =>
  existsSync(file) ? readFile(file) : undefined;

async function readPulled(root: string, project: string): Promise<Pulled> {
  return JSON.parse((await contentOf(recordOf(root, project)))?.toString() ?? '{}') as Pulled;
}

/** The changes that the checkout's files may replace. A conflict counts once its copy is gone. */
export async function pulledIds(root: string, project: string): Promise<string[]> {
  const pulled = Object.entries(await readPulled(root, project));
  const open = pulled
    .map(([file]) => path.join(root, copyOf(file)))
    .filter((copy) => existsSync(copy));
  if (open.length === 0) return pulled.map(([, { id }]) => id);
  throw new UserError(
    `A pull has left conflicts: ${open.map((copy) => displayPath(copy)).join(', ')}.`,
    'take what you want from each into your own file, and delete it',
  );
}

/** The changes that this checkout has bound, and so may take back. */
export async function boundIds(root: string, project: string): Promise<string[]> {
  return JSON.parse(
    (await contentOf(recordOf(root, project, 'bound')))?.toString() ?? '[]',
  ) as string[];
}

export async function noteBound(root: string, project: string, ids: string[]): Promise<void> {
  if (ids.length > 0) await writeWhole(recordOf(root, project, 'bound'), JSON.stringify(ids));
}

export async function pullChanges(
  connection: Connection,
  root: string,
  project: string,
): Promise<[file: string, Outcome][]> {
  const [pulled, own] = [await readPulled(root, project), await boundIds(root, project)];
  const download = (link: string): Promise<Buffer> => connection.download(link, buffer);
  const take = async ({
    file,
    id,
    isTaken,
    link,
    base,
  }: ServerChange): Promise<Outcome | undefined> => {
    // The pages write nothing else, and a server must not reach a checkout's programs.
    if (!/^(?!.*(^|[/\\])\.).+\.(ya?ml|png|json)$/i.test(file))
      throw new UserError(`The server names ${file}, which is no scenario, baseline or golden.`);
    if (own.includes(id)) return undefined;
    const place = confined(root, path.resolve(root, file), 'the project');
    const [mine, theirs, earlier] = [await contentOf(place), await download(link), pulled[file]];
    const bound = base ? await download(base.link) : undefined;
    const taken =
      earlier && earlier.base === base?.hash ? Buffer.from(earlier.content, 'base64') : bound;
    const isUntouched = mine
      ? [bound, taken].some((one) => one?.equals(mine))
      : !bound || earlier?.id !== id;
    const next =
      isUntouched || mine?.equals(theirs) ? theirs : mine && taken && merged(mine, taken, theirs);
    // One that was bound since is news only to a checkout that lacks it.
    if (isTaken && next && mine?.equals(next)) return undefined;
    const isSettled = earlier?.id === id && !isUntouched;
    if (isSettled && !mine?.equals(theirs))
      return existsSync(copyOf(place)) ? 'conflict' : 'up to date';
    // A newer change must not hide a conflict that is still open.
    const isOpen = !next || (existsSync(copyOf(place)) && next !== theirs);
    await writeWhole(isOpen ? copyOf(place) : place, isOpen ? theirs : next);
    if (!isOpen) await rm(copyOf(place), { force: true });
    pulled[file] = { id, base: base?.hash, content: theirs.toString('base64') };
    await writeWhole(recordOf(root, project), JSON.stringify(pulled));
    if (isOpen) return 'conflict';
    return mine?.equals(next) ? 'up to date' : next === theirs ? 'updated' : 'merged';
  };
  const outcomes: [string, Outcome][] = [];
  for (const change of await connection.api.projects.changes({ project })) {
    const outcome = await take(change);
    if (outcome) outcomes.push([change.file, outcome]);
  }
  return outcomes;
}
