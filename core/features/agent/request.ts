import { parseArgs } from 'node:util';
import { explainError, messageOf, UserError } from '../../base/errors.ts';
import { printable, printableJson } from '../../results/reports/text.ts';
import type { Printout } from './socket.ts';
import { type Flag, FLAGS, FLAGS_OF } from './usage.ts';

export type Flags = { [Name in Flag]?: (typeof FLAGS)[Name][0] extends '' ? boolean : string };

/** One command for a session. */
export interface AgentCommand {
  command: 'device' | 'flow';
  /** A verb and its arguments, or the steps of a flow. */
  words: string[];
  flags: Flags;
  cwd: string;
}

export interface Answer {
  /** `failed` sent nothing or found a check false. `uncertain` sent input that nobody acknowledged. */
  status: 'ok' | 'failed' | 'uncertain';
  text: string;
  /** What `--json` adds. */
  details?: object;
}

export function parseOrder(
  command: AgentCommand['command'],
  args: string[],
  cwd: string,
): AgentCommand {
  const options = Object.fromEntries(
    FLAGS_OF[command].map((name) => [
      name,
      { type: FLAGS[name][0] ? 'string' : 'boolean' } as const,
    ]),
  );
  try {
    const { positionals: words, values } = parseArgs({ args, options, allowPositionals: true });
    return { command, words, flags: values, cwd };
  } catch (error) {
    throw new UserError(
      `${messageOf(error).split(/\.\s/)[0]}.`,
      `reins ${command} --help. Text that starts with a dash goes after --`,
    );
  }
}

export function secondsOf({ timeout }: Flags): number | undefined {
  if (timeout === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(timeout)) return Number(timeout);
  throw new UserError('--timeout takes a number of seconds.');
}

/** What is thrown is unusable input. */
export async function printoutOf(
  command: AgentCommand['command'],
  args: string[],
  cwd: string,
  work: (order: AgentCommand) => Promise<Answer>,
): Promise<Printout> {
  try {
    const order = parseOrder(command, args, cwd);
    const { status, text, details } = await work(order);
    const ok = status === 'ok';
    const json = { schema: `reins.${command}.v1`, ok, status, text, ...details };
    return { code: ok ? 0 : 1, out: order.flags.json ? printableJson(json) : printable(text) };
  } catch (error) {
    return { code: 2, err: printable(explainError(error)) };
  }
}
