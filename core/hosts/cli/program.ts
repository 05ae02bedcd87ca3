import { Argument, Command, Option } from 'commander';
import { version } from '../../../package.json';
import {
  addCommand,
  commaList,
  portNumber,
  withAppOptions,
  withTargetOptions,
} from '../../services/terminal/command.ts';
import type { DoctorOptions } from './doctor.ts';
import type { InitOptions } from './init.ts';
import type { OpenOptions } from './open.ts';
import { addRunCommand } from './run-flags.ts';
import { addStoredRunCommands } from './stored-runs/list.ts';
import { addTeamCommands, withServerOptions } from '../team/commands/list.ts';
import type { TargetOptions } from '../../services/terminal/target-options.ts';
import { FEATURES, loadFeatures } from '../features.ts';

const [WRITE, CHECK, EDITORS] = ['Write tests:', 'Check and run:', 'For editors:'];

export const program = new Command('reins')
  .description('Record end-to-end tests in the Studio, and replay them headless.')
  .version(version)
  .showHelpAfterError('Run it with --help to see what it takes.')
  .hook('preAction', loadFeatures)
  .exitOverride();

// Each command loads its code only when it is the one that runs.
addCommand(
  program,
  'open [place]',
  WRITE,
  'Open the Studio on an address, a project folder, a run folder or a saved hierarchy',
  'reins open localhost:3000',
)
  .option('--demo', 'open the demo shop and its sample project')
  .option('--web', 'serve the Studio to a browser, on loopback')
  .addOption(
    new Option('--port <number>', 'serve it to a browser on this port, in place of any free one')
      .argParser(portNumber)
      .implies({ web: true }),
  )
  .option('--no-launch', 'with --web: print the address, and open no browser')
  .action(async (place: string | undefined, options: OpenOptions) => {
    process.exitCode = await (await import('./open.ts')).open(place, options);
  });

addCommand(
  program,
  'init',
  WRITE,
  'Write a config, a first scenario and a CI workflow',
  'reins init --url localhost:3000',
)
  .option('--url <address>', "the app's address", 'http://localhost:3000/')
  .option('--android <package>', 'test this Android app, in place of a web app')
  .option('--ios <bundleId>', 'test this iOS app, in place of a web app')
  .option('--agent <names>', 'write only the skill for these: claude, codex, opencode', commaList)
  .addOption(
    new Option('--ci <provider>', 'whose workflow to write')
      .choices(['github', 'gitlab'])
      .default('github'),
  )
  .action(async (options: InitOptions) => (await import('./init.ts')).init(options));

withServerOptions(addRunCommand(program, CHECK).optionsGroup('On a team server:'));

withTargetOptions(
  addCommand(
    program,
    'lint [files...]',
    CHECK,
    'Check files or folders as `run` loads them, without a browser',
    'reins lint scenarios',
  ),
).action(async (files: string[], options: TargetOptions) => {
  process.exitCode = await (await import('./lint.ts')).lint(files, options);
});

withAppOptions(
  addCommand(
    program,
    'doctor',
    CHECK,
    "Check the tools, and grade the first screen's ids",
    'reins doctor --url localhost:3000',
  ),
)
  .option('--scenario <file>', 'first list what it uses and the target lacks')
  .option('--environment-only', 'do not open the app')
  .action(async (options: DoctorOptions) => {
    process.exitCode = await (await import('./doctor.ts')).doctor(options);
  });

addCommand(
  program,
  'tree <file>',
  CHECK,
  "Print the elements of a saved Android or iOS hierarchy, or of a run's elements.json",
  'reins tree window_dump.xml',
)
  .option('--json', 'print them as JSON')
  .action(async (file: string, options: { json?: boolean }) =>
    (await import('./tree.ts')).tree(file, options),
  );

for (const feature of FEATURES) feature.addCommands(program);
addStoredRunCommands(program);
addTeamCommands(program);

const SCHEMAS: Record<string, () => Promise<object>> = {
  scenario: async () =>
    (await import('../../language/scenario/json-schema.ts')).scenarioJsonSchema(),
  ...Object.fromEntries(FEATURES.flatMap(({ schemas = {} }) => Object.entries(schemas))),
};
const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

addCommand(
  program,
  'schema',
  EDITORS,
  'Print the JSON Schema of scenario files, or of another kind of file or result',
  'reins schema > scenario.schema.json',
)
  .addArgument(new Argument('[kind]').choices(Object.keys(SCHEMAS)).default('scenario'))
  .action(async (kind: string) => printJson(await SCHEMAS[kind]?.()));

addCommand(
  program,
  'config',
  EDITORS,
  '`config schema` prints the JSON Schema of the config',
  'reins config schema > config.schema.json',
)
  .command('schema')
  .description('Print the JSON Schema of the config')
  .action(async () =>
    printJson((await import('../../project/config/json-schema.ts')).configJsonSchema()),
  );
