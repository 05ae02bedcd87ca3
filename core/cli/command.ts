import { type Command, InvalidArgumentError } from 'commander';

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

export function wholeNumber(least: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed.trim()) && Number(typed) >= least) return Number(typed);
    throw new InvalidArgumentError(`It takes a whole number, ${least} or more.`);
  };
}
