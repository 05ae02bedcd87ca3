import { createInterface } from 'node:readline';
import { Duplex, Readable } from 'node:stream';
import type { ReadableStream, WritableStream } from 'node:stream/web';
import type { Adb, AdbServerClient } from '@yume-chan/adb';
import { quote } from 'shlex';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Endpoint } from '../device/w3c-client.ts';

export interface DeviceProcess {
  /** Resolves when it has ended, for whatever reason. */
  ended: Promise<unknown>;
  kill(): Promise<void>;
}

/** The device runs one line in `sh`, so every word is quoted. */
export function shellLine(words: string[]): string {
  if (words.some((word) => word.includes('\0')))
    throw new UserError('A NUL character cannot be sent to an Android device.');
  return words.map(quote).join(' ');
}

/** The connection to one Android device. */
export class AdbLink {
  readonly serial: string;
  readonly #name: string;
  readonly #server: AdbServerClient;
  readonly #adb: Adb;
  readonly #lost = new AbortController();

  private constructor(server: AdbServerClient, adb: Adb, serial: string, name: string) {
    this.#server = server;
    this.#adb = adb;
    this.serial = serial;
    this.#name = name;
    const noteGone = (): void => void this.giveUp(this.#disconnection());
    adb.disconnected.then(noteGone, noteGone);
  }

  static async open(server: AdbServerClient, serial: string, name: string): Promise<AdbLink> {
    const adb = await server.createAdb({ serial }).catch((error: unknown) => {
      throw new UserError(
        `Cannot reach ${name}: ${messageOf(error).split('\n')[0]}.`,
        'check its cable, and `adb devices`',
      );
    });
    return new AdbLink(server, adb, serial, name);
  }

  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** The first cause stands. */
  giveUp(cause: UserError): UserError {
    this.#lost.abort(cause);
    return this.lost.reason as UserError;
  }

  /** Undefined while the device is still there. */
  async loss(): Promise<UserError | undefined> {
    const devices = await this.#server.getDevices(['device']).catch(() => []);
    return devices.some(({ serial }) => serial === this.serial)
      ? undefined
      : this.giveUp(this.#disconnection());
  }

  async run(...words: string[]): Promise<{ code: number; stdout: Buffer; output: string }> {
    const line = shellLine(words);
    const { exitCode, stdout, stderr } = await this.#explained(this.#shell().spawnWait([line]));
    const bytes = Buffer.from(stdout);
    return {
      code: exitCode,
      stdout: bytes,
      get output() {
        return `${bytes.toString()}${Buffer.from(stderr).toString()}`.trim();
      },
    };
  }

  async output(...words: string[]): Promise<string> {
    return (await this.run(...words)).output;
  }

  /** For a command that prints nothing unless it fails, which it may do with exit code 0. */
  async quietly(doing: string, ...words: string[]): Promise<void> {
    const { code, output } = await this.run(...words);
    const cause = output.split('\n').find((line) => /\S: \S/.test(line)) ?? output.split('\n')[0];
    if (code !== 0 || output)
      throw new UserError(`Cannot ${doing}: ${cause || `exit code ${code}`}`);
  }

  /** On a terminal, which a command needs to write to /dev/tty. */
  inTerminal(...words: string[]): Promise<string> {
    return this.#explained(this.#adb.subprocess.noneProtocol.spawnWaitText([shellLine(words)]));
  }

  /** Starts a line of shell that goes on until it is killed. */
  async start(line: string, onLine: (line: string) => void): Promise<DeviceProcess> {
    const process = await this.#explained(this.#shell().spawn([line]));
    const drained = [process.stdout, process.stderr].map(async (stream) => {
      for await (const text of createInterface(Readable.fromWeb(stream as ReadableStream)))
        onLine(text);
    });
    return {
      ended: Promise.allSettled([process.exited, ...drained]),
      kill: async () => process.kill(),
    };
  }

  /** A server on the device, such as `tcp:6790`. No port of this machine leads to it. */
  endpoint(service: string): Endpoint {
    return {
      url: 'http://localhost',
      connect: async () => {
        const socket = await this.#server.createDeviceConnection({ serial: this.serial }, service);
        const { readable, writable } = socket as unknown as {
          readable: ReadableStream;
          writable: WritableStream;
        };
        return Duplex.fromWeb({ readable, writable }).on('close', () => void socket.close());
      },
    };
  }

  async reverse(port: number): Promise<() => Promise<void>> {
    const address = `tcp:${port}`;
    await this.#explained(this.#adb.reverse.addExternal(address, address));
    return () => this.#adb.reverse.remove(address);
  }

  async close(): Promise<void> {
    await this.#adb.close();
  }

  #shell(): NonNullable<Adb['subprocess']['shellProtocol']> {
    const shell = this.#adb.subprocess.shellProtocol;
    if (!shell) throw new UserError(`${this.#name} is too old: Reins needs Android 7 or later.`);
    return shell;
  }

  #disconnection(): UserError {
    return new UserError(`${this.#name} was disconnected.`, 'check its cable, and `adb devices`');
  }

  #explained<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch(async (error: unknown) => {
      throw (
        (await this.loss()) ?? new UserError(`adb failed on ${this.#name}: ${messageOf(error)}.`)
      );
    });
  }
}
