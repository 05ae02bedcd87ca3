import { type Command, Option } from 'commander';
import type { CodegenOptions } from './codegen.ts';
import { addCommand, withTargetOptions } from '../../../services/terminal/command.ts';
import type { ImportOptions } from './import.ts';

const GROUP = 'To and from other tools:';

export function addConvertCommands(program: Command): void {
  withTargetOptions(
    addCommand(
      program,
      'codegen <file>',
      GROUP,
      "Write a file's scenarios as tests of another framework",
      'reins codegen scenarios/cart.yaml -o cart.spec.ts',
    ),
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
    .option('--partial', 'write a statement that fails for each step that the framework lacks')
    .action(async (file: string, options: CodegenOptions) =>
      (await import('./codegen.ts')).codegen(file, options),
    );

  withTargetOptions(
    addCommand(
      program,
      'import <files...>',
      GROUP,
      'Convert Chrome recordings, Selenium IDE projects and Maestro flows',
      'reins import checkout.side',
    ),
  )
    .option(
      '-o, --output <folder>',
      "where the scenarios go (default: the target's folder, or else here)",
    )
    .option('--json', 'print the result as JSON')
    .action(async (files: string[], options: ImportOptions) => {
      process.exitCode = await (await import('./import.ts')).importFiles(files, options);
    });
}
