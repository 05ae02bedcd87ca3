import type { Target } from '../../project/target.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import type { History } from '../../results/history/history.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import type { Session } from '../../engine/session/session.ts';

/** Where an agent's app runs: in a process of its own, or in the Studio. */
export interface AppOwner {
  /** Who started the session, for `status`. */
  readonly startedBy: string;
  readonly target: Target;
  readonly masker: Masker;
  readonly history: History;
  /** One that is live already, to be joined. */
  readonly session?: Session;
  /** With the browser or the device started. `isAfresh` says that no app is open on it. */
  runtime(signal: AbortSignal, isAfresh?: boolean): Promise<Runtime>;
  close(): Promise<void>;
}
