// The calls of the lab.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { FlakeReport } from '../flakes/cause.ts';
import type { Verdict } from '../repair/mend.ts';
import type { Repair } from '../repair/repair.ts';
import type { StabilityCheck } from '../stability/result.ts';
import type { Day, Result, SelectorFailures, Series } from '../../../results/history/history.ts';
import { attempt, type AttemptName } from '../../../services/studio/calls/runs.ts';

export type { FlakeReport, Repair, StabilityCheck };

export interface RankedSeries extends Series {
  /** Oldest first. */
  recent: boolean[];
}

export interface Ranking {
  series: RankedSeries[];
  /** How many there are in all. */
  total: number;
  selectors: SelectorFailures[];
  days: Day[];
}

export interface SeriesDetail {
  /** Oldest first. */
  results: Result[];
  /** Its file still has it. */
  isWritten: boolean;
}

/** As the saved file has it, and as a run would judge it now. */
export interface Quarantine {
  reason: string;
  until?: string;
  hasExpired: boolean;
}

/** What came of a repair that a person accepted. */
export interface Accepted {
  verdict: Verdict;
  /** The data row that failed comes first. The others run only if the edit is kept. */
  reruns: (AttemptName & { scenario: string; failure: string | null })[];
}

const series = z.object({ id: z.int() });
/** `picked` is the ref of the element that a person chose on the failing screen. */
const repair = attempt.extend({ picked: z.string().optional() });

export const lab = {
  /** Replays the open flow under these conditions, in the mirror. Null when it is stopped. */
  check: oc
    .input(
      z.object({
        vary: z.array(z.enum(['fresh', 'viewport', 'locale', 'slow', 'browser', 'writes'])),
      }),
    )
    .output(type<StabilityCheck | null>()),
  /** The open flow's newest. It is stale once the flow has changed. */
  lastCheck: oc.output(type<(StabilityCheck & { isStale: boolean }) | null>()),
  /** Puts in the best selector of that row of the newest check. */
  swap: oc.input(z.object({ row: z.int() })),
  /** Adds the check that the newest check found for that write. */
  addCheck: oc.input(z.object({ write: z.int() })),

  diagnose: oc.input(repair).output(type<Repair>()),
  /**
   * Makes the edit and runs the scenario again. It stays only if the step then passes. Null when
   * the run is stopped, or the edit went into unsaved text, which then runs in the mirror.
   */
  accept: oc.input(repair).output(type<Accepted | null>()),

  ranking: oc.output(type<Ranking>()),
  series: oc.input(series).output(type<SeriesDetail>()),
  explain: oc.input(series).output(type<FlakeReport>()),
  /** Of the ranked series, by their ids. */
  quarantines: oc.output(type<Record<number, Quarantine>>()),
  quarantine: oc.input(series.extend({ on: z.boolean() })),
};
