import type { ScenarioRecord } from '../../../engine/evidence/manifest.ts';

/** Something that passed in one run and failed in another. */
export interface Variation {
  kind: 'verdict' | 'step' | 'assertion';
  where: string;
  detail: string;
  passed: number;
  failed: number;
}

export interface Repeats {
  runs: number;
  passed: number;
  /** A scenario that is skipped is `unproven`. */
  class: 'unproven' | 'deterministic' | 'flaky';
  varied: Variation[];
}

type Outcome = Pick<Variation, 'kind' | 'where' | 'detail'> & { ok: boolean };

/** A step that only some runs reached has not varied for that. */
export function compareRepeats(records: ScenarioRecord[]): Repeats {
  const ran = records.filter(({ status }) => status !== 'skipped');
  const tallies = new Map<string, Variation>();
  for (const record of ran) {
    const seen = new Map<string, number>();
    for (const { ok, ...subject } of outcomesOf(record)) {
      // A loop runs one line several times, and each round is compared with its like.
      const name = JSON.stringify(subject);
      const round = seen.get(name) ?? 0;
      seen.set(name, round + 1);
      const tally = tallies.get(name + round) ?? { ...subject, passed: 0, failed: 0 };
      tally[ok ? 'passed' : 'failed']++;
      tallies.set(name + round, tally);
    }
  }
  const varied = [...tallies.values()].filter(({ passed, failed }) => passed > 0 && failed > 0);
  return {
    runs: ran.length,
    passed: ran.filter(({ ok }) => ok).length,
    class: ran.length < 2 ? 'unproven' : varied.length > 0 ? 'flaky' : 'deterministic',
    varied,
  };
}

function outcomesOf(record: ScenarioRecord): Outcome[] {
  const outcome = (
    kind: Outcome['kind'],
    { file = record.file, line }: { file?: string; line: number },
    detail: string,
    ok: boolean,
  ): Outcome => ({ kind, where: `${file}:${line}`, detail, ok });
  return [
    outcome('verdict', record, record.scenario, record.ok),
    ...record.steps.flatMap((step) => [
      outcome('step', step, step.title, step.ok),
      ...step.assertion_results.map(({ detail, ok }) => outcome('assertion', step, detail, ok)),
    ]),
    ...record.expect_results.map((check) => outcome('assertion', check, check.detail, check.ok)),
  ];
}
