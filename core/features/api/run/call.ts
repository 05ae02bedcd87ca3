import type { Answered, Outgoing } from '../../../engine/session/send-request.ts';
import type { StepContext } from '../../../language/steps/definition.ts';
import type { Sender } from './requests.ts';

/** The parts of a session that its API work reads. */
export interface ApiOwner extends Sender {
  vars: Map<string, string>;
  scenarioFile: string;
  runId: string | undefined;
}

/** What one step on the API can do. */
export interface Call {
  owner: ApiOwner;
  context: StepContext;
  hasUndo: boolean;
  send(outgoing: Outgoing, follows?: boolean): Promise<Answered>;
  /** These two give a line for each thing that they could not do. */
  save(saves: Record<string, string> | undefined, body: string): string[];
  journalUndo(): Promise<string[]>;
}

export interface Undone {
  title: string;
  /** Epoch seconds. */
  startedAt: number;
  endedAt: number;
  fault: string | null;
}
