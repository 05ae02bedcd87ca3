import type { Command } from 'commander';
import type { ApproveOptions } from './approve.ts';
import type { CleanOptions } from './clean.ts';
import { addCommand, wholeNumber } from '../../../services/terminal/command.ts';
import type { ExportOptions } from './export.ts';
import type { ReportOptions } from './report.ts';
import type { RunsOptions } from '../../../services/terminal/stored-runs.ts';
import type { TraceOptions } from './trace.ts';

async function exitWith(outcome: Promise<number>): Promise<void> {
  process.exitCode = await outcome;
}

export function addStoredRunCommands(program: Command): void {
  const command = (usage: string, description: string, example: string): Command =>
    addCommand(program, usage, 'Work with stored runs:', description, example)
      .option('--runs <folder>', 'where the run folders are (default: runs in the project)')
      .option('--config <file>', 'the config (default: the nearest reins.config.yaml)');

  command('trace [run]', "Print a run's steps and requests by time", 'reins trace --scenario cart')
    .option('--scenario <text>', 'only scenarios whose name or sid holds this')
    .option(
      '--explain <file>',
      "instead, preview what that scenario file's capturePolicy would capture",
    )
    .action(async (run: string | undefined, options: TraceOptions & { explain?: string }) =>
      exitWith(
        options.explain === undefined
          ? (await import('./trace.ts')).trace(run, options)
          : (await import('./explain-captures.ts')).explainCaptures(options.explain, options),
      ),
    );

  command(
    'approve [run]',
    "Make a run's failed visual checks the new baselines",
    'reins approve --scenario scenarios/home.yaml',
  )
    .option('--all', 'checks that passed too')
    .option('--force', 'also over a file that has changed since the run')
    .option('--scenario <sid or file>', 'only this scenario, or those of this file')
    .option('--baselines <folder>', 'where to write (default: where the run looked)')
    .option('--goldens [folder]', 'rewrite goldens, and not baselines')
    .action(async (run: string | undefined, options: ApproveOptions) =>
      exitWith((await import('./approve.ts')).approve(run, options)),
    );

  command(
    'report [run]',
    'Rebuild the HTML, JUnit and CTRF reports from stored results',
    'reins report 20310409-070500',
  )
    .option('--all', 'of every run')
    .action(async (run: string | undefined, options: ReportOptions) =>
      exitWith((await import('./report.ts')).report(run, options)),
    );

  command(
    'merge <runs...>',
    'Join the shards of a suite into one new run',
    'reins merge shards/*/*/',
  ).action(async (runs: [string, ...string[]], options: RunsOptions) =>
    exitWith((await import('./merge.ts')).merge(runs, options)),
  );

  command('export [run]', "Zip a run's folder", 'reins export 20310409-070500 -o run.zip')
    .option('-o, --output <file>', 'the archive (default: <runId>.zip beside the folder)')
    .option('--force', 'replace a file that is there')
    .action(async (run: string | undefined, options: ExportOptions) =>
      exitWith((await import('./export.ts')).exportRun(run, options)),
    );

  command(
    'clean',
    'Delete old run folders; the history keeps their verdicts',
    'reins clean --keep 5',
  )
    .option('--keep <count>', 'how many of the newest to keep', wholeNumber(0), 10)
    .option('--pending', 'instead, send the undos that a killed run left')
    .option('--dry-run', 'only list what would go')
    .action(async (options: CleanOptions) => exitWith((await import('./clean.ts')).clean(options)));
}
