import { type Command, InvalidArgumentError } from 'commander';
import type { RunOptions } from '../../engine/run/run-options.ts';

/** Adds a command that is listed under `group`, and whose help ends in an example. */
export function addCommand(
  program: Command,
  usage: string,
  group: string,
  description: string,
  example: string,
): Command {
  return program
    .command(usage)
    .helpGroup(group)
    .description(description)
    .addHelpText('after', `\nExample:\n  ${example}`);
}

export function commaList(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(',').map((word) => word.trim())];
}

export function withTargetOptions(command: Command): Command {
  return command
    .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
    .option('--target <name>', 'the target, when the config has several');
}

export function withAppOptions(command: Command): Command {
  return withTargetOptions(command)
    .option('--url <address>', "the app's address, in place of the target's or of a config")
    .option(
      '--udid <ids>',
      'the devices to use, by serial or UDID (default: the one that is running)',
      commaList,
    )
    .option(
      '--backend <name>',
      "`fake` for an empty app in memory; any other must be the target's own",
    );
}

export function wholeNumber(least: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed.trim()) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`It takes a whole number, ${least} or more.`);
  };
}

export function portNumber(typed: string): number {
  if (/^\d+$/.test(typed.trim()) && Number(typed) <= 65_535) return Number(typed);
  throw new InvalidArgumentError('It takes a port from 1 to 65535, or 0 for any that is free.');
}

export function seconds(typed: string): number {
  const value = Number(typed);
  if (typed.trim() !== '' && value >= 0 && value <= 86_400) return value;
  throw new InvalidArgumentError('It takes a number of seconds, such as 5 or 0.5.');
}

export function variable(typed: string, earlier: RunOptions['var']): RunOptions['var'] {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
  if (name) return { ...earlier, [name]: value };
  throw new InvalidArgumentError('It takes a name and a value, such as city=Kyoto.');
}

export const NO_SCREENSHOT = ['--no-screenshot', 'send the model no picture'] as const;

/** For a command that runs steps in order to say or write something. */
export function withReplayOptions(command: Command): Command {
  return withAppOptions(command)
    .option('--timeout <seconds>', 'how long an action or an assertion may wait', seconds)
    .option('--var <name=value>', 'a value for ${vars.name}; repeatable', variable)
    .option('--json', 'print the result as JSON');
}
