import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { explainError, UserError } from '../element/errors.ts';
import type { InitOptions } from './init.ts';
import type { OpenOptions } from './open.ts';
import type { RunOptions } from './run.ts';
import { addStoredRunCommands } from './stored-run-commands.ts';
import type { TargetOptions } from './target-options.ts';

const UNUSABLE_INPUT = 2;

function seconds(typed: string): number {
  const value = Number(typed);
  if (typed.trim() !== '' && value >= 0 && value <= 86_400) return value;
  throw new InvalidArgumentError('It takes a number of seconds, such as 5 or 0.5.');
}

function commaList(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(',').map((word) => word.trim())];
}

const program = new Command('reins')
  .description('Record end-to-end tests in the Studio, and replay them headless.')
  .version(version)
  .showHelpAfterError('Run it with --help to see what it takes.')
  .exitOverride();

function command(usage: string, group: string, description: string, example: string): Command {
  return program
    .command(usage)
    .helpGroup(group)
    .description(description)
    .addHelpText('after', `\nExample:\n  ${example}`);
}

// Each command loads its code only when it is the one that runs.
command(
  'open [place]',
  'Write tests:',
  'Open the Studio on an address, a project folder or a run folder',
  'reins open localhost:3000',
)
  .option('--demo', 'open the demo shop and its sample project')
  .option('--web', 'serve the Studio to a browser, on loopback')
  .option('--no-launch', 'with --web: print the address, and open no browser')
  .action(async (place: string | undefined, options: OpenOptions) => {
    process.exitCode = await (await import('./open.ts')).open(place, options);
  });

command(
  'init',
  'Write tests:',
  'Write a config, a first scenario and a CI workflow',
  'reins init --url localhost:3000',
)
  .option('--url <address>', "the app's address", 'http://localhost:3000/')
  .addOption(
    new Option('--ci <provider>', 'whose workflow to write')
      .choices(['github', 'gitlab'])
      .default('github'),
  )
  .action(async (options: InitOptions) => (await import('./init.ts')).init(options));

command(
  'run [files...]',
  'Check and run:',
  "Replay files or folders, or else the target's scenarios",
  'reins run scenarios/cart.yaml --url localhost:3000',
)
  .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
  .option('--target <name>', 'the target, when the config has several')
  .option('--url <address>', "the app's address, in place of the target's or of a config")
  .option('--tag <tags>', 'only scenarios with one of these tags', commaList)
  .option('--exclude <tags>', 'no scenario with one of these tags', commaList)
  .option('--timeout <seconds>', 'how long an action or an assertion may wait', seconds)
  .addOption(
    new Option('--keep <whose>', 'whose pictures and trees to store').choices(['all', 'failures']),
  )
  .option('--headed', 'show the browser')
  .option('--runs-dir <folder>', 'where run folders go (default: runs in the project)')
  .option('--json', 'print the manifest on stdout, and all else on stderr')
  .action(async (files: string[], options: RunOptions) => {
    process.exitCode = await (await import('./run.ts')).run(files, options);
  });

command(
  'lint [files...]',
  'Check and run:',
  'Check files or folders as `run` loads them, without a browser',
  'reins lint scenarios',
)
  .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
  .option('--target <name>', 'the target, when the config has several')
  .action(async (files: string[], options: TargetOptions) => {
    process.exitCode = await (await import('./lint.ts')).lint(files, options);
  });

addStoredRunCommands(program);

// A reader that has seen enough, such as `head`, must not end the run.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  const isHelp = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isHelp ? 0 : UNUSABLE_INPUT;
  if (!(error instanceof CommanderError)) {
    const wantsTrace = !(error instanceof UserError) && process.env.REINS_LOG_LEVEL === 'debug';
    console.error(wantsTrace ? error : explainError(error));
  }
}
