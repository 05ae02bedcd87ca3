// A run's verdict and tally, as every host works them out and words them.
import { type ScenarioRecord, type ScenarioStatus, STATUSES, wasCancelled } from './manifest.ts';

export type Tally = Record<ScenarioStatus, number> & { cancelled?: number };

const COUNTED = [...STATUSES, 'cancelled'] as const;

/** Scenarios that ask to be skipped are a choice, but a browser that fits none of them is a fault. */
export function runPasses(
  scenarios: ScenarioRecord[],
  shouldHaveRun = scenarios.some(({ inapplicable }) => inapplicable),
): boolean {
  const hasRun = scenarios.some(({ status }) => status !== 'skipped');
  return hasRun ? scenarios.every(({ ok }) => ok) : !shouldHaveRun;
}

export function verdictOf({ ok }: { ok: boolean }): 'PASS' | 'FAIL' {
  return ok ? 'PASS' : 'FAIL';
}

export function tallyOf({
  scenarios,
}: {
  scenarios: { status: ScenarioStatus; failure?: string | null }[];
}): Tally {
  const tally: Tally = { passed: 0, failed: 0, flaky: 0, skipped: 0, quarantined: 0 };
  for (const one of scenarios) {
    const kind = wasCancelled(one) ? 'cancelled' : one.status;
    tally[kind] = (tally[kind] ?? 0) + 1;
  }
  return tally;
}

export function sizeOf(tally: Tally): number {
  return COUNTED.reduce((sum, kind) => sum + (tally[kind] ?? 0), 0);
}

/** Also those that failed in quarantine, or only at first. */
export function failuresIn({ failed, flaky, quarantined }: Tally): number {
  return failed + flaky + quarantined;
}

/** For example `3 passed, 1 failed`, of a manifest or of its summary in the history. */
export function totalsOf(run: Tally | Parameters<typeof tallyOf>[0]): string {
  const tally = 'scenarios' in run ? tallyOf(run) : run;
  const present = COUNTED.filter((status) => tally[status]);
  return present.map((status) => `${tally[status]} ${status}`).join(', ') || 'no scenarios';
}
