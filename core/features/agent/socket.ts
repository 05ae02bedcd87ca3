// The private line between a command and the process that owns the session. It loads at once.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { UserError } from '../../base/errors.ts';

export type Owner = 'daemon' | 'studio';

export interface Request {
  build: string;
  command: 'device' | 'flow' | 'watch';
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

/** What the command prints, and its exit code. */
export interface Printout {
  code: number;
  out?: string;
  err?: string;
}

export function addressOf(root: string, owner: Owner): string {
  const name = `${owner}-${hash('sha256', homedir() + realpathSync(root)).slice(0, 16)}`;
  const user = process.getuid?.();
  if (user === undefined) return `\\\\.\\pipe\\reins-${name}`;
  const folder = path.join(tmpdir(), `reins-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  // A request carries the environment, with its secrets.
  if (uid !== user || (mode & 0o077) !== 0)
    throw new UserError(`${folder} is not yours alone.`, 'remove it, or set TMPDIR');
  return path.join(folder, name);
}

/** Undefined if the other end closes first. */
function receive<Message>(socket: Socket): Promise<Message | undefined> {
  return new Promise<string | undefined>((resolve) => {
    let text = '';
    socket.setEncoding('utf8').on('data', (more: string) => {
      text += more;
      if (more.endsWith('\n')) resolve(text);
    });
    socket.on('error', () => undefined).on('close', () => resolve(undefined));
  }).then((text) => (text === undefined ? undefined : (JSON.parse(text) as Message)));
}

async function dial(address: string): Promise<Socket | undefined> {
  const socket = connect(address);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

/** Null where nobody took the request, and so nothing was done. Undefined where it was sent and never answered. */
export async function ask<Reply = Printout>(
  address: string,
  request: Request,
  signal?: AbortSignal,
): Promise<Reply | null | undefined> {
  const socket = await dial(address);
  if (!socket) return null;
  signal?.addEventListener('abort', () => socket.destroy());
  socket.write(`${JSON.stringify(request)}\n`);
  return receive<Reply | null>(socket).finally(() => socket.destroy());
}

/** Undefined if another process answers there. An answer of null declines; `signal` aborts when the caller hangs up. */
export async function answerAt(
  address: string,
  answer: (request: Request, signal: AbortSignal) => Promise<object | null>,
): Promise<Server | undefined> {
  const server = createServer((socket) => {
    const caller = new AbortController();
    socket.on('close', () => caller.abort(new UserError('cancelled')));
    receive<Request>(socket)
      .then((request) => request && answer(request, caller.signal))
      .then(
        (reply) => socket.end(`${JSON.stringify(reply ?? null)}\n`),
        () => socket.destroy(),
      );
  });
  const listen = (): Promise<Server> =>
    once(server.listen(address), 'listening').then(() => server);
  return listen().catch(async () => {
    if ((await dial(address))?.destroy()) return undefined;
    // A process that was killed leaves its socket behind.
    rmSync(address, { force: true });
    return listen();
  });
}
