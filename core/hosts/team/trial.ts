// A PostgreSQL of the server's own, on loopback.
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pg from 'pg';
import { freePorts } from '../../base/free-ports.ts';
import { isInstalled, outputOf } from '../../base/programs.ts';
import { GuardedProcess } from '../../base/guarded-process.ts';
import { messageOf, UserError } from '../../base/errors.ts';
import { studioHome } from '../../services/studio/locations.ts';
import { newToken } from '../../base/tokens.ts';

const NOBODY = 65534;
const POLL_MS = 100;
const DEBIAN = '/usr/lib/postgresql';
const INITDB = process.platform === 'win32' ? 'initdb.exe' : 'initdb';

/** PostgreSQL refuses to run as root. */
const uid = process.getuid?.() === 0 ? NOBODY : undefined;

/** Root's home is closed to the user that the database then runs as. */
export function trialFolder(): string {
  return uid ? '/var/tmp/reins-trial' : path.join(studioHome(), 'trial');
}

async function findPrograms(folder: string, tell: (line: string) => void): Promise<string> {
  const own = path.join(folder, 'programs');
  const places = [
    ...[path.join(own, 'bin'), path.join(own, 'Library', 'bin')],
    ...(process.env.PATH ?? '').split(path.delimiter),
    ...(existsSync(DEBIAN)
      ? readdirSync(DEBIAN).map((version) => path.join(DEBIAN, version, 'bin'))
      : []),
  ];
  const find = (): string | undefined =>
    places.find((place) => existsSync(path.join(place, INITDB)));
  if (!find() && isInstalled('micromamba', '--version')) {
    tell(`Fetching PostgreSQL from conda-forge, once, into ${own}`);
    await outputOf('micromamba', [
      'create',
      '--yes',
      '--quiet',
      '--always-copy',
      '--override-channels',
      '--channel',
      'conda-forge',
      '--prefix',
      own,
      'postgresql',
    ]).catch((error: unknown) => tell(messageOf(error)));
  }
  const found = find();
  if (found) return found;
  throw new UserError(
    'A trial runs PostgreSQL, which is not installed, and there is no micromamba to fetch it with.',
    'install either; PostgreSQL needs no set-up of its own',
  );
}

/** Made once, and readable by its owner alone. */
export async function keptSecret(file: string): Promise<string> {
  await mkdir(path.dirname(file), { recursive: true });
  if (!existsSync(file)) await writeFile(file, newToken(), { mode: 0o600 });
  return readFile(file, 'utf8');
}

export async function startPostgres(
  folder: string,
  tell: (line: string) => void,
  wantedPort?: number,
): Promise<{ url: string; stop: () => Promise<void> }> {
  const [programs, data, passwordFile] = [
    await findPrograms(folder, tell),
    path.join(folder, 'database'),
    path.join(folder, 'database-password'),
  ];
  const password = await keptSecret(passwordFile);
  if (!existsSync(path.join(data, 'PG_VERSION'))) {
    await mkdir(data, { recursive: true });
    if (uid) await Promise.all([chown(data, uid, uid), chown(passwordFile, uid, uid)]);
    const flags = [
      '--username=reins',
      `--pwfile=${passwordFile}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      '--no-sync',
    ];
    await outputOf(path.join(programs, INITDB), [...flags, data], {
      uid,
      cwd: path.parse(folder).root,
    }).catch(async (error: unknown) => {
      await rm(data, { recursive: true, force: true });
      throw new UserError(
        `PostgreSQL could not be set up: ${(error as { stderr?: string }).stderr?.trim() || messageOf(error)}`,
        uid ? '--data with a folder that others than root can enter' : undefined,
      );
    });
  }
  const [port] = wantedPort ? [wantedPort] : await freePorts(1);
  const args = [
    '-D',
    data,
    '-h',
    '127.0.0.1',
    '-p',
    String(port),
    '-c',
    'unix_socket_directories=',
  ];
  const server = new GuardedProcess({
    command: path.join(programs, 'postgres'),
    args,
    uid,
    cwd: data,
    stopSignal: 'SIGINT',
  });
  const url = `postgres://reins:${password}@127.0.0.1:${port}/postgres`;
  while (!server.ended) {
    const client = new pg.Client(url);
    if (
      await client.connect().then(
        () => client.end().then(() => true),
        () => false,
      )
    )
      return { url, stop: () => server.stop() };
    await delay(POLL_MS);
  }
  await server.stop();
  if (server.lastWords.includes('"postmaster.pid" already exists'))
    throw new UserError(`Another server is using ${folder}.`, 'stop it, or choose another --data');
  throw new UserError(`PostgreSQL ${server.ended}.${server.lastWords}`);
}
