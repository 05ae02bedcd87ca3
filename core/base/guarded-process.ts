import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import guardSource from './process-guard.js?raw';

const LINES_SHOWN = 10;

export interface Program {
  command: string;
  args: string[];
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  stopSignal?: NodeJS.Signals;
  uid?: number;
}

/** A long-lived program that ends, with its children, however Reins does. */
export class GuardedProcess {
  /** How it ended, such as `exited with code 1`. */
  ended: string | undefined;
  /** Settles with `ended`. */
  readonly ending: Promise<string>;
  readonly stdout: Readable;
  readonly #stop: () => Promise<void>;
  #output = '';

  constructor(program: Program, charactersKept = 8000) {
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
    for (const stream of [guard.stdout, guard.stderr]) {
      stream
        ?.setEncoding('utf8')
        .on(
          'data',
          (text: string) => (this.#output = (this.#output + text).slice(-charactersKept)),
        );
    }
    this.ending = new Promise((resolve) =>
      guard.on('message', (message: string) => resolve((this.ended = message))),
    );
    guard.send({ env: process.env, ...program });
  }

  get output(): string {
    return stripVTControlCharacters(this.#output).trim();
  }

  /** The end of its output, as a sentence to follow a fault. Empty if it printed nothing. */
  get lastWords(): string {
    const lines = this.output.split('\n').slice(-LINES_SHOWN);
    return this.output && ` It printed:\n${lines.map((line) => `  ${line}`).join('\n')}`;
  }

  stop(): Promise<void> {
    return this.#stop();
  }
}
