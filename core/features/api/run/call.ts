import type { Answered, Outgoing } from '../../../engine/session/send-request.ts';
import type { StepContext } from '../../../language/steps/definition.ts';
import type { AddOnOwner } from '../../../engine/session/add-ons.ts';
import type { ContractOperation } from '../contract/openapi.ts';

/** What one step on the API can do. */
export interface Call {
  owner: AddOnOwner;
  context: StepContext;
  hasUndo: boolean;
  send(outgoing: Outgoing, follows?: boolean): Promise<Answered>;
  /** These two give a line for each thing that they could not do. */
  save(saves: Record<string, string> | undefined, body: string): string[];
  journalUndo(operation: ContractOperation | undefined, status: number): Promise<string[]>;
}
