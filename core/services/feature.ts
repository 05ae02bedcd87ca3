import type { Command } from 'commander';
import type { Masker } from '../engine/evidence/masking/masker.ts';
import type { Bindings } from '../engine/session/bindings.ts';
import type { Problem } from '../language/scenario/problem.ts';
import type { Scenario } from '../language/scenario/scenario.ts';
import type { Target } from '../project/target.ts';
import type { RunsOptions } from './terminal/stored-runs.ts';

/** Gives what is right, or throws what is wrong. */
export type DoctorCheck = () => Promise<string>;

/** What a host asks of a feature. Each part loads its code only when it is called. */
export interface Feature {
  addCommands(program: Command): void;
  /** Adds its steps and settings, before any file is read. */
  load?(): Promise<unknown>;
  /** `isWhole` says that the whole project is checked, and not some files of it. */
  lint?(scenarios: Scenario[], target: Target, isWhole: boolean): Promise<Problem[]>;
  /** The `live` ones need the app's server to be up. */
  doctor?(
    means: { target: Target; bindings: Bindings; masker: Masker },
    signal: AbortSignal,
  ): Promise<{ atRest: DoctorCheck[]; live: DoctorCheck[] }>;
  /** What killed runs have left undone, for `clean`. */
  pending?: {
    runIds(root: string): Promise<(string | undefined)[]>;
    finish(root: string, options: RunsOptions & { dryRun?: boolean }): Promise<number>;
  };
  /** For `reins schema`, by kind. */
  schemas?: Record<string, () => Promise<object>>;
}
