import { type Command, Option } from 'commander';
import {
  addCommand,
  commaList,
  NO_SCREENSHOT,
  wholeNumber,
  withReplayOptions,
} from '../../../services/terminal/command.ts';
import type { Adviser } from '../../lab/index.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

export function addModelCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    withReplayOptions(
      addCommand(program, usage, 'Have tests written:', description, example),
    ).option('--headed', 'show the browser');
  const SECRET = [
    '--secret <name>',
    'a secret that the model may have typed, unseen; repeatable',
    commaList,
  ] as const;

  command(
    'record',
    'Have a model write a scenario for a goal, or add assertions to one',
    'reins record --goal "Buy a tea and check the total"',
  )
    .option('--goal <text>', 'what the scenario is to do and prove')
    .option(
      '--output, --out <file>',
      'the new file (default: named after the goal, among the scenarios)',
    )
    .option(...SECRET)
    .addOption(
      new Option('--enrich <file>', 'propose assertions for this file').conflicts([
        'goal',
        'out',
        'secret',
      ]),
    )
    .addOption(new Option('--write', 'with --enrich: save them').conflicts('goal'))
    .option(...NO_SCREENSHOT)
    .action(lazily(async () => (await import('./record.ts')).record));

  command(
    'explore <file>',
    'Run a file whose `explore` steps a model carries out. It gives no verdict',
    'reins explore scenarios/cart.yaml --pin',
  )
    .option('--pin', 'replace each goal that was met by its steps')
    .option('--output, --out <file>', 'with --pin: write a new file, and leave this one')
    .option(...SECRET)
    .option(...NO_SCREENSHOT)
    .action(lazily(async () => (await import('./explore.ts')).explore));

  command(
    'crawl',
    'Map the app, find its crashes, and write a flow to each screen',
    'reins crawl --max-screens 20',
  )
    .option('--max-screens <count>', 'stop at this many screens', wholeNumber(1), 50)
    .option('--max-steps <count>', 'stop after this many moves', wholeNumber(1), 200)
    .option('--continue', 'go on with the newest map')
    .option('--ai', 'let a model suggest form values, and what to try first')
    .action(lazily(async () => (await import('./crawl.ts')).crawl));
}

/** For `triage --ai`. */
export const advise: Adviser = async (...given) =>
  (await import('./triage-ai.ts')).advise(...given);
