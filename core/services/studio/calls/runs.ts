// The calls on stored runs.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Manifest } from '../../../engine/evidence/manifest.ts';
import type { Result, RunSummary } from '../../../results/history/history.ts';
import type { AppActivity } from '../../../results/reports/viewer-data.ts';

export type { Result, RunSummary };

const uuid = z.string();
/** One attempt at a scenario in a run. */
export const attempt = z.object({ uuid, sid: z.string() });
export type AttemptName = z.output<typeof attempt>;

export interface Approved {
  file: string;
  /** The file as it is today, where that is not what the run compared with. Nothing was written. */
  newer?: { version: string; content: Blob };
}

export const runs = {
  /** Newest first. */
  list: oc
    .input(z.object({ branch: z.string(), commit: z.string() }).partial().optional())
    .output(type<RunSummary[]>()),
  /** The listed runs with a scenario whose file or name holds the text: its sid, by the run's uuid. */
  withScenario: oc.input(z.object({ text: z.string() })).output(type<Record<string, string>>()),
  get: oc.input(z.object({ uuid })).output(type<{ manifest: Manifest; directory: string }>()),
  /** A picture, a video, or a tree as the JSON of a `Snapshot`. Rejects when its file is gone. */
  artifact: oc.input(z.object({ uuid, name: z.string() })).output(type<Blob>()),
  /** Console messages and requests, in time order. */
  activity: oc.input(attempt).output(type<AppActivity>()),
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
  /**
   * Makes the screen that a failed visual or golden check saw its baseline. `actual` names that
   * artifact, and `over` the version of a newer baseline that the user has agreed to replace.
   */
  approve: oc
    .input(attempt.extend({ actual: z.string(), over: z.string().optional() }))
    .output(type<Approved>()),
  /** The baseline or golden, if it is that artifact already. */
  approved: oc.input(attempt.extend({ actual: z.string() })).output(type<string | null>()),
};
