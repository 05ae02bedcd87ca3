import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  addCommand,
  commaList,
  seconds,
  variable,
  wholeNumber,
  withAppOptions,
} from '../../services/terminal/command.ts';
import type { RunOptions } from '../../engine/run/run-options.ts';

function shard(typed: string): RunOptions['shard'] {
  const [, index = 0, total = 0] = (/^(\d{1,5})\/(\d{1,5})$/.exec(typed.trim()) ?? []).map(Number);
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError('It takes a part and the number of parts, such as 1/4.');
}

export function addRunCommand(program: Command, group: string): Command {
  const description = "Replay files or folders, or else the target's scenarios";
  return withAppOptions(
    addCommand(
      program,
      'run [files...]',
      group,
      description,
      'reins run scenarios/cart.yaml --url localhost:3000',
    ),
  )
    .optionsGroup('What runs:')
    .option('--scenario <file>', 'this file; repeatable', (file, earlier: string[] = []) => [
      ...earlier,
      file,
    ])
    .option('--tag <tags>', 'only scenarios with one of these tags', commaList)
    .option('--exclude <tags>', 'no scenario with one of these tags', commaList)
    .option('--grep <regex>', 'only scenarios whose name fits')
    .option('--last-failed', 'only scenarios that failed when they last ran')
    .option('--shard <i/n>', 'one part of the suite; `reins merge` joins the parts', shard)
    .optionsGroup('How it runs:')
    .option(
      '--workers <count>',
      'scenarios at a time (default: 1, or one for each --udid)',
      wholeNumber(1),
    )
    .option('--repeat <count>', 'run each this often', wholeNumber(1))
    .option(
      '--retries <count>',
      'run a failure again; a pass is then flaky, and exits 1',
      wholeNumber(0),
    )
    .option('--allow-flaky', 'a flaky scenario leaves the exit code alone')
    .option('--chaos', 'delay responses and slow the CPU, to bring out races')
    .addOption(
      new Option('--seed <number>', 'the delays of an earlier --chaos run (default: new ones)')
        .argParser(wholeNumber(0))
        .implies({ chaos: true }),
    )
    .option('--timeout <seconds>', 'how long an action or an assertion may wait', seconds)
    .option('--var <name=value>', 'a value for ${vars.name}; repeatable', variable)
    .option('--browser <kind>', 'chromium, chrome, edge, firefox or webkit')
    .addOption(
      new Option('--browsers <kinds>', 'each scenario on each of these')
        .argParser(commaList)
        .conflicts('browser'),
    )
    .option('--headed', 'show the browser')
    .option('--no-headed', 'hide it, whatever the config says')
    .option('--erase', "before each scenario, wipe the Simulator or the Android app's data")
    .option('--no-erase', 'do not, whatever the config or a scenario says')
    .option(
      '--system-alert-handling',
      "iOS: answer the system's prompts, whatever the config or a scenario says",
    )
    .option('--no-system-alert-handling', 'leave them')
    .option(
      '--alert-instruction <label>',
      'iOS: the button to prefer, where no rule names the prompt',
    )
    .option(
      '--require-pinned-config',
      'with --config git+URL#ref: refuse a ref that is no commit SHA',
    )
    .option('--config-offline', 'with --config git+URL#SHA: use what was fetched before')
    .option('--network', 'log and mock requests, whatever the config says')
    .option('--no-network', 'do neither')
    .option('--baselines <folder>', 'for `visual`')
    .option('--schemas <folder>', 'for `responseSchema`')
    .option('--goldens <folder>', 'for `golden`')
    .optionsGroup('What it leaves:')
    .addOption(
      new Option('--keep <whose>', 'whose pictures and trees to store').choices([
        'all',
        'failures',
      ]),
    )
    .option('--log-predicate <predicate>', 'iOS: which lines `deviceLog` keeps')
    .option('--log-subsystem <name>', "iOS: whose marks `appTrace` reads (default: the app's id)")
    .option('--touch-markers', "draw each touch over the report's pictures and video")
    .option('--runs, --runs-dir <folder>', 'where run folders go (default: runs in the project)')
    .option('--zip', 'also write <runId>.zip there')
    .addOption(
      new Option(
        '--evidence-store <url>',
        'also copy the run to this bucket, as s3://name/prefix',
      ).env('REINS_EVIDENCE_STORE'),
    )
    .option('--evidence-prefix <path>', "where in that bucket, or in the server's")
    .option('--progress', 'print a line for each step on stderr')
    .option('--score', "print the first screen's `doctor` grade on stderr")
    .option('--json', 'print the manifest on stdout, and all else on stderr')
    .action(async (files: string[], options: RunOptions) => {
      process.exitCode = await (
        await import('./run.ts')
      ).run([...files, ...(options.scenario ?? [])], options);
    });
}
