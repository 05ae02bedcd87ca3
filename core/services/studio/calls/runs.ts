// The calls on stored runs, and those of the lab.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { FlakeReport } from '../../../features/lab/flakes/cause.ts';
import type { Repair } from '../../../features/lab/repair/repair.ts';
import type { StabilityCheck } from '../../../features/lab/stability/check.ts';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import type {
  Day,
  Result,
  RunSummary,
  SelectorFailures,
  Series,
} from '../../../results/history/history.ts';
import type { LogEntry } from './state.ts';

export type { FlakeReport, Repair, Result, StabilityCheck };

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
  /** Null when its file no longer has it. */
  quarantined: boolean | null;
}

const uuid = z.string();
/** One attempt at a scenario in a run. */
const attempt = z.object({ uuid, sid: z.string() });
const series = z.object({ id: z.int() });
/** `picked` is the ref of the element that a person chose on the failing screen. */
const repair = attempt.extend({ picked: z.string().optional() });

export type AttemptName = z.output<typeof attempt>;

export const runs = {
  /** Newest first. */
  list: oc.output(type<RunSummary[]>()),
  get: oc.input(z.object({ uuid })).output(type<{ manifest: Manifest; directory: string }>()),
  /** A picture, a video, or a tree as the JSON of a `Snapshot`. Rejects when its file is gone. */
  artifact: oc.input(z.object({ uuid, name: z.string() })).output(type<Blob>()),
  /** Console messages and requests, in time order. */
  activity: oc.input(attempt).output(type<LogEntry[]>()),
  /** The scenario's other results, newest first. */
  others: oc.input(attempt).output(type<Result[]>()),
  /** A zip or a folder, by its path or as its files. Gives the run to show: the newest that failed, else the newest. */
  import: oc
    .input(
      z.union([
        z.object({ path: z.string() }),
        z.object({
          files: z.array(z.object({ path: z.string(), content: z.instanceof(Blob) })).min(1),
        }),
      ]),
    )
    .output(type<{ uuid: string; count: number }>()),
  /** Makes the screen that a failed visual or golden check saw its baseline. `actual` names that artifact. */
  approve: oc.input(attempt.extend({ actual: z.string() })).output(type<{ file: string }>()),
};

export const lab = {
  /** Replays the open flow under these conditions, in the mirror. Null when it is stopped. */
  check: oc
    .input(z.object({ vary: z.array(z.enum(['fresh', 'viewport', 'locale', 'slow'])) }))
    .output(type<StabilityCheck | null>()),
  /** The open flow's newest. */
  lastCheck: oc.output(type<StabilityCheck | null>()),
  /** Puts in the best selector of that row of the newest check. */
  swap: oc.input(z.object({ row: z.int() })),

  diagnose: oc.input(repair).output(type<Repair>()),
  /**
   * Makes the edit and runs the scenario again. It stays only if the step then passes. Null when
   * the run is stopped, or the edit went into unsaved text, which then runs in the mirror.
   */
  accept: oc
    .input(repair)
    .output(type<{ isKept: boolean; rerun: AttemptName; failure: string | null } | null>()),

  ranking: oc.output(type<Ranking>()),
  series: oc.input(series).output(type<SeriesDetail>()),
  explain: oc.input(series).output(type<FlakeReport>()),
  quarantine: oc.input(series.extend({ on: z.boolean() })),
};
