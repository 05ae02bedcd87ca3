import { type Stats, statsOf } from '../stats.ts';
import { duration } from '../../../base/wording.ts';
import type { Failures } from '../../../results/history/history.ts';
import type { Section, Sheet } from '../../../results/reports/sheet.ts';
import { classFigures, NO_RESULTS } from './flakiness.ts';
import { type OutputOptions, present } from '../../../services/terminal/output.ts';
import { readHistory } from '../../../services/terminal/read-history.ts';

interface StatsOptions extends OutputOptions {
  runs?: string;
  config?: string;
}

export async function stats(options: StatsOptions): Promise<void> {
  const found = await readHistory({ folder: options.runs, config: options.config }, statsOf);
  await present('stats', found, sheetOf(found), options);
}

function sheetOf(found: Stats): Sheet {
  const { runs, passed, failed, passRate, totalSeconds, days, slowest, backends } = found;
  const title = 'Statistics';
  if (passRate === null) return { title, figures: { Runs: runs }, note: NO_RESULTS, sections: [] };
  return {
    title,
    figures: {
      'Pass rate': { ratio: passRate },
      Runs: runs,
      Passed: passed,
      Failed: failed,
      'Scenario time': duration(totalSeconds),
    },
    sections: [
      {
        title: 'By day (UTC)',
        columns: ['Day', 'Pass rate', 'Passed', 'Failed', 'Time'],
        rows: days.map((one) => [
          one.day,
          { ratio: one.passRate },
          one.passed,
          one.failed,
          duration(one.seconds),
        ]),
      },
      {
        title: 'Slowest scenarios',
        columns: ['Results', 'Mean', 'Scenario'],
        rows: slowest.map((one) => [
          one.runs,
          duration(one.meanSeconds),
          `${one.scenario} (${one.file})`,
        ]),
      },
      failuresSection('Scenario', found.failingScenarios),
      failuresSection('Step', found.failingSteps),
      failuresSection('Assertion', found.failingAssertions),
      {
        title: 'Flakiness',
        columns: ['Scenarios', 'Class'],
        rows: Object.entries(classFigures(found.classes)).map(([name, count]) => [count, name]),
      },
      {
        title: 'Backends',
        columns: ['Runs', 'Backend'],
        rows: backends.map((one) => [one.runs, one.backend]),
      },
    ],
  };
}

function failuresSection(subject: string, all: Failures[]): Section {
  return {
    title: `${subject}s that fail most`,
    columns: ['Failures', subject, 'Commonest reason'],
    rows: all.map(({ failures, name, scenario, file, commonestReason }) => [
      failures,
      file === null ? name : `${name} (${scenario ?? file})`,
      commonestReason,
    ]),
  };
}
