import { type Command, Option } from 'commander';
import {
  addCommand,
  wholeNumber,
  withAppOptions,
  withTargetOptions,
} from '../../../services/terminal/command.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

const CONFIG = ['--config <file>', 'the config (default: the nearest reins.config.yaml)'] as const;
const FOLDERS = "read the run folders under this, and not the project's history";

export function addSuiteCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    addCommand(program, usage, "Look at the suite's health:", description, example)
      .option('--json', 'print one JSON object, and not the text')
      .option('--html <file>', 'also write a web page');

  withAppOptions(
    command(
      'audit [files...]',
      "Grade each scenario's selectors and waits, without a browser",
      'reins audit scenarios/cart.yaml',
    ),
  )
    .option('--repeat <count>', 'also run each so many times, and list what varied', wholeNumber(2))
    .addOption(
      new Option(
        '--history <folder>',
        'instead, classify the scenarios of the runs under this',
      ).conflicts('repeat'),
    )
    .action(lazily(async () => (await import('./audit.ts')).audit));

  command(
    'flakiness',
    'Rank scenarios by how often their verdict flips',
    'reins flakiness --window 20',
  )
    .option('--history <folder>', FOLDERS)
    .option('--window <count>', 'only the newest results of each; 0 for all', wholeNumber(0), 0)
    .option(...CONFIG)
    .action(lazily(async () => (await import('./flakiness.ts')).flakiness));

  command('stats', 'Sum up pass rates, times and failures', 'reins stats --html stats.html')
    .option('--runs <folder>', FOLDERS)
    .option(...CONFIG)
    .action(lazily(async () => (await import('./stats.ts')).stats));

  withTargetOptions(
    command(
      'coverage',
      'Show which ids and endpoints the suite touches',
      'reins coverage --runs runs',
    ),
  )
    .option('--runs <folder>', 'also compare with what the runs under this observed')
    .option('--crawl <map>', "with --runs: which screens of a crawl's map they visited")
    .action(lazily(async () => (await import('./coverage.ts')).coverage));

  withTargetOptions(
    command(
      'impact',
      'List the steps that a change to the app touches',
      'reins impact --range main...HEAD',
    ),
  )
    .option('--range <range>', "Git's revisions (default: HEAD, against the working tree)")
    .option('--repo <folder>', "the app's repository (default: the one that you are in)")
    .addOption(
      new Option('--diff <file>', 'read a saved diff; - for stdin').conflicts(['range', 'repo']),
    )
    .action(lazily(async () => (await import('./impact.ts')).impact));
}
