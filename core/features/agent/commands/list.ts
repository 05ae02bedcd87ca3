import { type Command, Option } from 'commander';
import { FLAGS, FLAGS_OF, STEP_HELP, VERB_HELP } from '../usage.ts';
import {
  addCommand,
  withAppOptions,
  withTargetOptions,
} from '../../../services/terminal/command.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

const GROUP = 'Drive the app, by hand or as a coding agent:';

export function addAgentCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    addCommand(program, usage, GROUP, description, example);

  // These two are here for their help alone.
  const listed = (name: 'device' | 'flow', added: Command, help: string): void => {
    for (const flag of FLAGS_OF[name])
      added.option(`--${flag} ${FLAGS[flag][0]}`.trim(), FLAGS[flag][1]);
    added.addHelpText('after', `\n${help}`).action(() => added.help());
  };
  listed(
    'device',
    command(
      'device <verb> [arguments...]',
      'Read or act on an app that stays open between commands',
      'reins device tap label=Apply',
    ),
    VERB_HELP,
  );
  listed(
    'flow',
    command(
      'flow <steps...>',
      'Run several steps in that open app, with a report',
      "reins flow 'type @order.voucher SPRING' 'tap label=Apply'",
    ),
    `Steps:\n${STEP_HELP}`,
  );

  withAppOptions(
    command(
      'repl',
      'Open the app, and take the verbs of `device` by hand or from a pipe',
      'reins repl --headed',
    ),
  )
    .addOption(
      new Option(
        '--erase',
        'wipe the device first (default, where app.path names a build)',
      ).conflicts('attach'),
    )
    .option('--no-erase', "keep the device's data")
    .option('--attach', 'join the app that is running on a device, untouched')
    .option('--headed', 'show the browser')
    .option('--browser <name>', 'chromium, firefox or webkit')
    .action(lazily(async () => (await import('./repl.ts')).repl));

  withTargetOptions(
    command(
      'mcp',
      'Serve the same as Model Context Protocol tools, on stdio',
      'reins mcp --print-config claude-code',
    ),
  )
    .option('--url <address>', FLAGS.url[1])
    .option(
      '--print-config <client>',
      'print the set-up for claude-code, claude-desktop, codex, opencode or copilot',
    )
    .action(lazily(async () => (await import('./mcp.ts')).mcp));
}
