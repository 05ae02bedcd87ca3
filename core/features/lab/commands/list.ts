import { type Command, Option } from 'commander';
import {
  addCommand,
  commaList,
  NO_SCREENSHOT,
  wholeNumber,
  withReplayOptions,
} from '../../../services/terminal/command.ts';
import type { Adviser, TriageOptions } from './triage.ts';
import { lazily } from '../../../services/terminal/lazy-action.ts';

export function addLabCommands(program: Command, advise: Adviser): void {
  const command = (usage: string, description: string, example: string): Command =>
    withReplayOptions(addCommand(program, usage, 'Find and mend flakes:', description, example));
  const RUNS = [
    '--runs <folder>',
    'where the run folders are (default: runs in the project)',
  ] as const;

  command(
    'check [files...]',
    'Replay flows under varied conditions, and try every selector',
    'reins check scenarios/cart.yaml --write',
  )
    .option(
      '--vary <conditions>',
      'some of fresh, viewport, locale, slow, browser, writes (default: all but browser)',
      commaList,
    )
    .option('--write', 'replace each selector that broke with the best one that held')
    .option('--add-checks', 'add a check after each write whose failure the flow does not notice')
    .action(lazily(async () => (await import('./check.ts')).check));

  command('repair [run]', "Propose new selectors for a run's failures", 'reins repair --write')
    .option(...RUNS)
    .option(
      '--passed <run>',
      'first import this passing run, a folder or a zip, for its fingerprints',
    )
    .option(
      '--write',
      'replay each scenario, and write each edit with which its step passes. Takes a scenario file too',
    )
    .action(lazily(async () => (await import('./repair.ts')).repair));

  command(
    'triage [run]',
    'Explain a failure, or why a scenario flakes',
    'reins triage --flaky --scenario cart',
  )
    .option(...RUNS)
    .option('--scenario <text>', 'the scenario whose name holds this')
    .option('--flaky', "contrast the scenario's passing and failing runs")
    .addOption(
      new Option('--hunt', 'search for a delay that breaks it, and the wait that cures it').implies(
        { flaky: true },
      ),
    )
    .addOption(
      new Option('--ai', "add a model's reading of the evidence, and take its fix").conflicts([
        'flaky',
        'hunt',
      ]),
    )
    .option(...NO_SCREENSHOT)
    .option('--seeds <count>', 'how many seeds --hunt tries (default: 20)', wholeNumber(1))
    .addOption(
      new Option('--apply <file>', 'show the fix as a diff of this file').conflicts([
        'flaky',
        'hunt',
      ]),
    )
    .option('--write', 'save the fix')
    .addOption(
      new Option('--rerun', 'after --write, run the scenario again').conflicts(['flaky', 'hunt']),
    )
    .action(async (run: string | undefined, options: TriageOptions) => {
      process.exitCode = await (options.hunt
        ? (await import('./triage-hunt.ts')).triageHunt(options)
        : options.flaky
          ? (await import('./triage-flaky.ts')).triageFlaky(run, options)
          : (await import('./triage.ts')).triage(run, options, advise));
    });
}
