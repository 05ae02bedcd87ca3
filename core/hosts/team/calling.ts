// What every call goes through: who may make it, and how it is refused.
import {
  implement,
  type ImplementerInternalWithMiddlewares,
  ORPCError,
  ValidationError,
} from '@orpc/server';
import { messageOf, UserError } from '../../base/errors.ts';
import type { Accounts } from './access/accounts.ts';
import { admit, type Admission } from './access/rules.ts';
import { Histories } from './history/histories.ts';
import type { Board } from './jobs/board.ts';
import type { Dispatcher } from './jobs/dispatcher.ts';
import { Projects } from './projects/projects.ts';
import { audit, auditRun, type Stores } from './stores.ts';
import { serverCalls } from './worker-calls.ts';

export interface CallContext {
  token: string | undefined;
  wantedOrg: string | undefined;
  wantedProject: string | undefined;
  /** With no token, it ends the browser's session. */
  keepSession(token: string | undefined): void;
}

export interface Services {
  stores: Stores;
  accounts: Accounts;
  dispatcher: Dispatcher;
  board: Board;
  /** The addresses at which users reach the server. Links have the first. */
  origins: string[];
}

export interface Admitted extends Admission {
  histories: Histories;
  projects: Projects;
  /** For the audit log of the call's org, or of that one. */
  note(action: string, subject: string, org?: string): Promise<void>;
  noteRun(action: string, uuid: string): Promise<void>;
}

function refusalOf(error: unknown): ORPCError<string, unknown> | undefined {
  const refused = (message: string, remedy?: string): ORPCError<string, unknown> =>
    new ORPCError('REFUSED', { status: 400, message, data: { remedy } });
  if (error instanceof UserError) return refused(error.message, error.remedy);
  if (!(error instanceof ORPCError)) return undefined;
  if (!(error.cause instanceof ValidationError)) return error as ORPCError<string, unknown>;
  const faults = error.cause.issues.map(
    ({ path = [], message }) =>
      `The ${path.map(String).join('.') || 'input'} is refused: ${message}.`,
  );
  return refused(faults.join(' '));
}

export function admitting({
  stores,
  accounts,
}: Services): ImplementerInternalWithMiddlewares<
  typeof serverCalls,
  CallContext,
  CallContext & Admitted
> {
  return implement(serverCalls)
    .$context<CallContext>()
    .use(async ({ context, path, next }) => {
      try {
        const asking = await accounts.callerOf(context.token);
        const { caller, org } = await admit(path, asking, context.wantedOrg, accounts);
        const admitted: Admitted = {
          caller,
          org,
          histories: new Histories(stores, org, context.wantedProject),
          projects: new Projects(stores, org),
          note: (action, subject, of = org) => audit(stores, of, caller.login, action, subject),
          noteRun: (action, uuid) => auditRun(stores, org, caller.login, action, uuid),
        };
        return await next({ context: admitted });
      } catch (error) {
        const refusal = refusalOf(error);
        if (refusal) throw refusal;
        stores.warn(`${path.join('.')} failed: ${messageOf(error)}`);
        throw new ORPCError('SERVICE_UNAVAILABLE', {
          message: 'The server could not answer. Its log says why.',
        });
      }
    });
}
