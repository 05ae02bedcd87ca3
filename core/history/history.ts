import type { Manifest, RunKind } from '../evidence/manifest.ts';

export interface RunSummary {
  uuid: string;
  runId: string;
  /** The run folder. It may have been deleted since. */
  directory: string;
  target: string;
  kind: RunKind;
  ok: boolean;
  sourceName: string;
  /** Epoch seconds. */
  startedAt: number;
  durationSeconds: number;
  passed: number;
  failed: number;
  skipped: number;
  /** The first scenario that failed, or else the first one. */
  scenario: string;
  failure: string | null;
}

/** The index of a project's runs. */
export interface History {
  /** Adding a run that is already there only updates where its folder is. */
  add(manifest: Manifest, directory: string): Promise<void>;
  /** Newest first. */
  list(limit: number): Promise<RunSummary[]>;
  get(uuid: string): Promise<{ manifest: Manifest; directory: string } | undefined>;
  /** Whether the newest run of these files or folders passed, if there has been one. */
  lastVerdict(sourceName: string): Promise<boolean | undefined>;
  /** The keys of the target's scenarios that did not simply pass the last time that they ran. */
  lastFailed(target: string): Promise<string[]>;
  close(): Promise<void>;
}
