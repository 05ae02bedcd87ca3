// A server that the Studio or an agent's session keeps up must not pass for one of today's config.
import { createHash } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { UserError } from '../../base/errors.ts';
import { OWNER_ONLY, slug, writeWhole } from '../../base/files.ts';
import { isAlive } from '../../base/processes.ts';
import { parseJson } from '../../language/steps/schema/json.ts';
import { loadEnvironment } from '../../project/environment.ts';
import type { ServerSettings, Target } from '../../project/target.ts';

const LOOK_EVERY_MS = 100;
/** How long its owner gets to notice a change. */
const NOTICE_S = 10;

const claim = z.object({ pid: z.int(), definition: z.string(), isRestarting: z.boolean() });

/** A digest of all that the project says about how its server starts. */
export async function definitionOf({ root, server }: Target): Promise<string> {
  const dotenv =
    server && (await loadEnvironment([root], { REINS_DOTENV: process.env.REINS_DOTENV }));
  return createHash('sha256')
    .update(JSON.stringify([server?.cmd, server?.cwd, server?.env, server?.readyUrl, dotenv]))
    .digest('hex');
}

function fileOf(root: string, { readyUrl }: ServerSettings): string {
  return path.join(root, '.reins', 'servers', `${slug(URL.parse(readyUrl)?.host ?? '')}.json`);
}

/** Tells other commands which server this process has at an address. */
export class ServerClaim {
  readonly #file: string;

  constructor(root: string, server: ServerSettings) {
    this.#file = fileOf(root, server);
  }

  async write(definition: string, isRestarting = false): Promise<void> {
    const text = JSON.stringify({ pid: process.pid, definition, isRestarting });
    // A project that cannot be written to can still be run.
    await writeWhole(this.#file, text, OWNER_ONLY.file).catch(() => undefined);
  }

  async withdraw(): Promise<void> {
    await rm(this.#file, { force: true }).catch(() => undefined);
  }
}

/** Waits while another Reins replaces its server at this address. Throws if that keeps an outdated one. */
export async function awaitCurrentServer(
  { root, server }: Target,
  definition: string,
  signal: AbortSignal,
): Promise<void> {
  if (!server) return;
  const started = performance.now();
  for (;;) {
    const text = await readFile(fileOf(root, server), 'utf8').catch(() => '');
    const { data: held } = claim.safeParse(parseJson(text));
    if (!held || held.pid === process.pid || !isAlive(held.pid)) return;
    if (held.definition === definition && !held.isRestarting) return;
    const patience = NOTICE_S + (held.isRestarting ? server.readyTimeout : 0);
    if (performance.now() - started > patience * 1000)
      throw new UserError(
        `The app server at ${server.readyUrl} was started with other settings, by the Studio or an agent's session (process ${held.pid}).`,
        'end the run or the recording in the Studio, or `reins device stop`',
      );
    await delay(LOOK_EVERY_MS);
    signal.throwIfAborted();
  }
}
