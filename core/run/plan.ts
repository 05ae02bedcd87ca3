import type { Target } from '../config/target.ts';
import type { Backend } from '../driver/driver.ts';
import type { RunListener } from '../evidence/events.ts';
import type { RunKind } from '../evidence/manifest.ts';
import type { Masker } from '../evidence/masker.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Bindings } from '../session/bindings.ts';
import type { Session } from '../session/session.ts';

/** Lets the Studio run in the session that it mirrors, and keep it alive afterwards. */
export interface SessionSource {
  /** A session that is launched already is taken up where it stands. */
  acquire(): Promise<Session>;
  release(session: Session): Promise<void>;
}

export interface RunPlan {
  runId: string;
  kind: RunKind;
  /** What was asked for, such as a file or a folder. */
  sourceName: string;
  /** Files are recorded by their path from here. */
  root: string;
  scenarios: Scenario[];
  target: Target;
  backend: Backend;
  bindings: Bindings;
  masker: Masker;
  /** Whose pictures and trees are kept. */
  keep: Target['keep'] | 'none';
  /** Once it aborts, unfinished scenarios fail with its reason. */
  signal: AbortSignal;
  listeners: RunListener[];
  /** A listener's failure, which never alters the verdict. */
  onListenerError(error: unknown): void;
  /** By default each scenario gets a new session. */
  sessions?: SessionSource;
}
