import { type Command, Option } from 'commander';
import { addCommand, withTargetOptions } from '../../../services/terminal/command.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

export function addConvertCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    withTargetOptions(addCommand(program, usage, 'To and from other tools:', description, example));

  command(
    'codegen <file>',
    "Write a file's scenarios as tests of another framework",
    'reins codegen scenarios/cart.yaml -o cart.spec.ts',
  )
    .option('--url <address>', "the app's address, in place of the target's or of a config")
    .addOption(
      new Option('--emit <framework>', "default: the target's").choices([
        'playwright',
        'robot',
        'xcuitest',
        'uiautomator',
      ]),
    )
    .option('-o, --output <file>', 'write this file, in place of stdout')
    .option('--force', 'replace a file that is there')
    .option('--verify', 'run the code against the app, and exit 1 unless it passes')
    .option('--partial', 'write a statement that fails for each step that the framework lacks')
    .action(lazily(async () => (await import('./codegen.ts')).codegen));

  command(
    'import <files...>',
    'Convert Chrome recordings, Selenium IDE projects and Maestro flows',
    'reins import checkout.side',
  )
    .option(
      '-o, --output <folder>',
      "where the scenarios go (default: the target's folder, or else here)",
    )
    .option('--json', 'print the result as JSON')
    .action(lazily(async () => (await import('./import.ts')).importFiles));
}
