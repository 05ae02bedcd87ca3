import { type Audit, auditScenario, isFragile } from '../audit/grades.ts';
import { compareRepeats, type Repeats } from '../audit/repeats.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { counted } from '../../../base/wording.ts';
import type { Section, Sheet } from '../../../results/reports/sheet.ts';
import { replay } from '../../../engine/run/replay.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { flakiness } from './flakiness.ts';
import { loadMaskedSuite } from '../../../services/terminal/masked-suite.ts';
import { type OutputOptions, present } from '../../../services/terminal/output.ts';
import { withRuntime } from '../../../services/runtime/runtime.ts';
import { findTarget, type TargetOptions } from '../../../services/terminal/target-options.ts';

interface AuditOptions extends TargetOptions, OutputOptions {
  repeat?: number;
  history?: string;
}

type Audited = Audit & { repeat?: Repeats };

const TONES = { Stable: 'good', Moderate: 'warn', Fragile: 'bad' } as const;

export async function audit(files: string[], options: AuditOptions): Promise<void> {
  const { repeat, history } = options;
  if (history !== undefined) {
    if (files.length > 0)
      throw new UserError('--history reads runs, so it takes no scenario file.');
    return flakiness({ ...options, window: 0 }, 'audit-history');
  }
  // Grading needs no app, so it needs no config that says where one is.
  const { target } = await findTarget(files, repeat ? options : { ...options, backend: 'fake' });
  const { scenarios, masked } = await loadMaskedSuite(files, target);
  const repeats = repeat ? await runRepeatedly(scenarios, target, repeat) : [];
  const audits = masked.map((one, at): Audited => ({ ...auditScenario(one), repeat: repeats[at] }));
  await present('audit', { scenarios: audits }, sheetOf(audits), options);
}

function runRepeatedly(scenarios: Scenario[], target: Target, times: number): Promise<Repeats[]> {
  console.error(
    `Running ${counted(scenarios.length, 'scenario')} ${times} times. What a flow changes on the server, it changes each time.`,
  );
  return withRuntime(target, scenarios, async (runtime) => {
    const repeats = [];
    for (const scenario of scenarios) {
      const records = [];
      while (records.length < times) records.push(await replay(scenario, runtime));
      repeats.push(compareRepeats(records));
    }
    return repeats;
  });
}

function sheetOf(audits: Audited[]): Sheet {
  const graded = (grade: string): number => audits.filter((one) => one.grade === grade).length;
  // The rows of one scenario, and the users of one component, share their findings.
  const findings = new Map(
    audits.flatMap((one) => one.findings).map((one) => [`${one.where} ${one.detail}`, one]),
  );
  return {
    title: 'Audit',
    figures: Object.fromEntries(Object.keys(TONES).map((grade) => [grade, graded(grade)])),
    sections: [
      {
        title: 'Scenarios',
        columns: ['Grade', 'Stability', 'Stable', 'Moderate', 'Fragile', 'Scenario'],
        rows: audits.map(({ grade, stability, stable, moderate, fragile, scenario, file }) => [
          { text: grade, tone: TONES[grade] },
          { ratio: stability },
          ...[stable, moderate, fragile],
          `${scenario} (${file})`,
        ]),
      },
      {
        title: 'Findings',
        columns: ['Where', 'Kind', 'Detail'],
        rows: [...findings.values()]
          .sort((a, b) => Number(isFragile(b)) - Number(isFragile(a)))
          .map((one) => [
            one.where,
            { text: one.kind, tone: isFragile(one) ? 'bad' : 'warn' },
            one.detail,
          ]),
      },
      ...repeatSections(audits),
    ],
  };
}

function repeatSections(audits: Audited[]): Section[] {
  const repeated = audits.flatMap(({ scenario, repeat }) =>
    repeat ? [{ scenario, ...repeat }] : [],
  );
  return [
    {
      title: 'Repeated runs',
      columns: ['Class', 'Passed', 'Failed', 'Scenario'],
      rows: repeated.map((one) => [one.class, one.passed, one.runs - one.passed, one.scenario]),
    },
    {
      title: 'What varied',
      columns: ['Where', 'Kind', 'Passed', 'Failed', 'Detail'],
      rows: repeated
        .flatMap(({ varied }) => varied)
        .map(({ where, kind, passed, failed, detail }) => [where, kind, passed, failed, detail]),
    },
  ];
}
