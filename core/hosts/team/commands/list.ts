import { Option, type Command } from 'commander';
import {
  addCommand,
  commaList,
  portNumber,
  seconds,
  wholeNumber,
} from '../../../services/terminal/command.ts';
import type { ServeOptions } from './serve.ts';
import type { BindOptions, PushOptions, ServerOptions } from './share.ts';
import type { WorkerOptions } from './worker.ts';

const GROUP = 'Work as a team:';

const tokenOption = (description: string): Option =>
  new Option('--token <text>', description).env('REINS_TOKEN');

export function withServerOptions(command: Command): Command {
  return command
    .option(
      '--server <addresses>',
      'a team server, or several that share a database. REINS_TOKEN signs in',
      commaList,
    )
    .option('--org <name>', 'the org there (default: your first)')
    .option('--project <name>', "the project there (default: the folder's name)");
}

export function addTeamCommands(program: Command): void {
  addCommand(
    program,
    'serve',
    GROUP,
    'Share runs, and hand scenarios to workers',
    'reins serve --trial',
  )
    .addOption(
      new Option('--trial', 'run a PostgreSQL of its own, and keep evidence in a folder').conflicts(
        'storage',
      ),
    )
    .option('--data <folder>', 'with --trial: where it keeps both')
    .addOption(new Option('--database <url>', "PostgreSQL's address").env('REINS_DATABASE_URL'))
    .option('--storage <url>', 'the bucket, as s3://name/prefix')
    .option('--evidence-store <url>', 'a second bucket, which gets a copy of each run')
    .option('--host <address>', 'what to listen on', '127.0.0.1')
    .option('--port <number>', 'the port; 0 for any', portNumber, 4700)
    .option('--public-url <addresses>', 'where users and workers reach it', commaList)
    .addOption(tokenOption('the shared token'))
    .option(
      '--github-client-id <id>',
      'sign in through this OAuth app, whose secret is REINS_GITHUB_CLIENT_SECRET',
    )
    .option('--github-url <address>', 'for GitHub Enterprise Server', 'https://github.com')
    .option(
      '--admin-teams <teams>',
      'GitHub teams, as org/team, whose members are admins',
      commaList,
    )
    .option('--max-concurrent-runs <count>', 'runs at a time; 0 for no limit', wholeNumber(0), 4)
    .option('--max-runs-per-org <count>', 'the same for each org', wholeNumber(0), 0)
    .option('--max-runs-per-user <count>', 'the same for each user', wholeNumber(0), 0)
    .option(
      '--lease <seconds>',
      "how long a worker may be silent before its job is another's",
      wholeNumber(10),
      120,
    )
    .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));

  addCommand(
    program,
    'worker',
    GROUP,
    "Run a team server's jobs on this machine",
    'reins worker --server localhost:4700',
  )
    .requiredOption(
      '--server, --server-url <addresses>',
      'the server, or several that share a database',
      commaList,
    )
    .addOption(tokenOption("the server's shared token"))
    .option('--platform <names>', 'which it runs (default: web, api and fake)', commaList)
    .option('--capabilities <words>', "what else it offers, for a target's `requires`", commaList)
    .option('--worker-id <name>', "its name (default: the machine's, and the process id)")
    .option('--poll-interval <seconds>', 'how often it asks while idle', seconds, 2)
    .option('--heartbeat-interval <seconds>', 'how often it says that it is at work', seconds, 3)
    .option(
      '--allow-commands',
      'let a project from Git run its builds, app server, plugins and tools',
    )
    .action(async (options: WorkerOptions) => (await import('./worker.ts')).worker(options));

  withServerOptions(
    addCommand(
      program,
      'push [run]',
      GROUP,
      "Add a run to a team server's history",
      'reins push --server reins.example.com',
    ),
  )
    .option('--runs <folder>', 'where the run folders are (default: runs in the project)')
    .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
    .action(async (run: string | undefined, options: PushOptions) =>
      (await import('./share.ts')).push(run, options),
    );

  withServerOptions(
    addCommand(
      program,
      'bind',
      GROUP,
      'Give a team server this project, a zip or a Git repository',
      'reins bind --server localhost:4700 --secret SHOP_PASSWORD',
    ),
  )
    .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
    .addOption(
      new Option('--git <url>', 'a repository, which is fetched before each run').conflicts('zip'),
    )
    .option('--ref <name>', 'with --git: the branch, tag or commit')
    .option('--folder <path>', 'with --git: where the config is')
    .option('--zip <file>', 'a bundle')
    .option(
      '--secret <names>',
      'also store these for the project, from the environment or .env',
      commaList,
    )
    .option('--force', "drop the changes that were made on the server's pages")
    .action(async (options: BindOptions) => (await import('./share.ts')).bind(options));

  withServerOptions(
    addCommand(
      program,
      'pull',
      GROUP,
      "Bring what a team server's pages have changed into this project",
      'reins pull --server localhost:4700',
    ),
  )
    .option('--config <file>', 'the config (default: the nearest reins.config.yaml)')
    .action(async (options: ServerOptions) => {
      process.exitCode = await (await import('./share.ts')).pull(options);
    });
}
