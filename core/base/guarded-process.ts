import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import guardSource from './process-guard.js?raw';

const LINES_SHOWN = 10;
const CHARACTERS_SHOWN = 8000;
const DRAIN_MS = 1000;

export interface Program {
  command: string;
  args: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  stopSignal?: NodeJS.Signals;
  uid?: number;
  stdin?: string;
  /** No shell starts it, even on Windows, and it ends with the children that have left its group. */
  isStrict?: boolean;
  /** On Windows, the first window of any other program is hidden, as its console would be. */
  hasWindow?: boolean;
}

/** The packaged app brings its own Node, for a machine that has none. The program's `env` is laid over `inherited`. */
export function withOwnNode(program: Program, inherited: NodeJS.ProcessEnv): Program {
  const { command } = program;
  const env: NodeJS.ProcessEnv = { ...inherited, ELECTRON_RUN_AS_NODE: undefined, ...program.env };
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter);
  const hasNode = (folder: string): boolean =>
    ['node', 'node.exe'].some((name) => existsSync(path.join(folder, name)));
  return command !== 'node' || folders.some(hasNode)
    ? { ...program, env }
    : { ...program, command: process.execPath, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
}

/** The end of a program's output, as a sentence to follow a fault. Empty if it printed nothing. */
export function lastWordsOf(output: string): string {
  const lines = output.slice(-CHARACTERS_SHOWN).split('\n').slice(-LINES_SHOWN);
  return output && ` It printed:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** A long-lived program that ends, with its children, however Reins does. */
export class GuardedProcess {
  /** How it ended, such as `exited with code 1`. */
  ended: string | undefined;
  /** Settles with `ended`. */
  readonly ending: Promise<string>;
  readonly stdout: Readable;
  readonly #streams: Readable[];
  readonly #stop: () => Promise<void>;
  readonly #closed: Promise<unknown>;
  #output = '';

  constructor(program: Program, charactersKept = CHARACTERS_SHOWN) {
    const guard = spawn(process.execPath, ['--input-type=module', '--eval', guardSource], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // Ctrl-C must reach only Reins, which still needs the program while it winds down.
      detached: true,
      windowsHide: true,
    });
    const exited = once(guard, 'exit');
    this.#stop = async () => {
      if (guard.connected) guard.disconnect();
      await exited;
    };
    this.stdout = guard.stdout as Readable;
    this.#streams = [this.stdout, guard.stderr as Readable];
    this.#closed = Promise.allSettled(this.#streams.map((stream) => once(stream, 'close')));
    for (const stream of this.#streams) {
      stream
        .setEncoding('utf8')
        .on(
          'data',
          (text: string) => (this.#output = (this.#output + text).slice(-charactersKept)),
        );
    }
    this.ending = new Promise((resolve) =>
      guard.on('message', (message: string) => resolve((this.ended = message))),
    );
    guard.send({ env: process.env, ...program, importer: import.meta.url });
  }

  get output(): string {
    return stripVTControlCharacters(this.#output).trim();
  }

  get lastWords(): string {
    return lastWordsOf(this.output);
  }

  /** After `stop`, waits for the rest of its output. A daemon that it left may hold the pipes for ever. */
  async drained(): Promise<void> {
    await Promise.race([this.#closed, delay(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of this.#streams) stream.destroy();
  }

  stop(): Promise<void> {
    return this.#stop();
  }
}
