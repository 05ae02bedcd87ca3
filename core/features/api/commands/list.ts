import { Option, type Command } from 'commander';
import { addCommand, withTargetOptions } from '../../../services/terminal/command.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

const GROUP = 'Test the API:';

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addApiCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    withTargetOptions(addCommand(program, usage, GROUP, description, example))
      .option('--url <address>', "the app's address, in place of the target's or of a config")
      .option('--openapi <file>', "the contract, in place of the target's")
      .option('--har <file>', 'recorded traffic, as more evidence; repeatable', repeatable)
      .option('--crawl <folder>', "a crawl's map, as evidence of elements")
      .option('--json', 'print the result as JSON');

  command(
    'discover',
    'List the operations, channels and elements that the evidence shows',
    'reins discover --check',
  )
    .option('--check', 'exit 1 if the source and the contract differ')
    .option('--output, --out <file>', 'also write the graph as JSON')
    .action(lazily(async () => (await import('./discover.ts')).discover));

  command('plan', 'Compile scenarios from the evidence', 'reins plan --all --run')
    .addOption(
      new Option('--all', 'a success and a `negative` for each operation').conflicts([
        'intent',
        'goal',
      ]),
    )
    .addOption(
      new Option('--intent <file>', 'what to test, as verbs and resources').conflicts('goal'),
    )
    .option('--goal <text>', 'have a model write the intent')
    .option('--choose <id>', 'the candidate to take, where several fit; repeatable', repeatable)
    .option('--output, --out <file>', 'write this file, in place of stdout')
    .option('--force', 'replace a file that is there')
    .option('--run', 'also run it')
    .action(lazily(async () => (await import('./plan.ts')).plan));

  addCommand(
    program,
    'conformance [module]',
    GROUP,
    "Check a plugin's hooks, or the built-in tools",
    'reins conformance ./kafka.js',
  )
    .option('--json', 'print the result as JSON')
    .action(lazily(async () => (await import('./conformance.ts')).conformance));
}
