// Starts Chromium, and sees to it that it ends.
import { type ChildProcess, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { newTempFolder, REMOVAL, sweepTempFolders } from '../../../base/temp-folders.ts';
import type { Launched } from '../launched.ts';
import { chromiumFlags } from './flags.ts';
import { DevToolsPipe } from './pipe.ts';

const START_MS = 180_000;
const CLOSING_MS = 3000;
const SAID_KEPT = 4000;

const unfinished = new Set<() => void>();
process.on('exit', () => unfinished.forEach((finish) => finish()));

/** An error's message has the browser's own words, each line after `[err]`. */
export async function launchChromium(
  executable: string,
  headless: boolean,
  moreFlags: string[] = [],
): Promise<Launched> {
  const folder = await newTempFolder('browser');
  const flags = [
    ...chromiumFlags(headless),
    ...moreFlags,
    `--user-data-dir=${path.join(folder, 'profile')}`,
  ];
  const child = spawn(executable, flags, {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    // Ctrl-C is Reins's to handle. The browser ends anyway once its pipe closes.
    detached: process.platform !== 'win32',
    windowsHide: headless,
    // With no locale, as in many containers, Chromium cannot read a file whose name is not ASCII.
    env: {
      ...process.env,
      ...(process.platform === 'linux' && !process.env.LANG && { LANG: 'C.UTF-8' }),
    },
  });
  let said = '';
  child.stderr?.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-SAID_KEPT)));
  const finishNow = (): void => (kill(child), rmSync(folder, REMOVAL));
  unfinished.add(finishNow);
  const ended = new Promise<unknown>((resolve) =>
    child.on('exit', () => resolve('')).on('error', resolve),
  );
  const removed = ended.then(async () => {
    kill(child);
    unfinished.delete(finishNow);
    await rm(folder, REMOVAL).catch(() => undefined);
  });
  const [input, output] = child.stdio.slice(3) as [Writable, Readable];
  const pipe = new DevToolsPipe(input, output, () => kill(child));
  const close = async (): Promise<void> => {
    const deadline = setTimeout(() => kill(child), CLOSING_MS);
    pipe.close();
    await removed;
    clearTimeout(deadline);
  };

  // The browser starts meanwhile.
  const { chromium } = await import('playwright');
  void sweepTempFolders();
  const options = { isLocal: true, artifactsDir: path.join(folder, 'files'), timeout: START_MS };
  try {
    return { browser: await chromium.connectOverCDP(pipe, options), pipe, close };
  } catch (cause) {
    await close();
    throw new Error(`${String(await ended)}\n${said.replace(/^(?=.)/gm, '[err] ')}`, { cause });
  }
}

/** With its helpers, and even if it is stopped. */
function kill(child: ChildProcess): void {
  try {
    if (child.pid && process.platform !== 'win32') process.kill(-child.pid, 'SIGKILL');
    else child.kill();
  } catch {
    // None of them is left.
  }
}
