import { ORPCError } from '@orpc/server';
import type { Role } from '../page-calls.ts';
import type { serverCalls } from '../worker-calls.ts';
import type { Accounts, Caller } from './accounts.ts';

/** A role is held in the call's org. `server` is an admin, with no org in question. */
type Need = Role | 'anyone' | 'session' | 'server' | 'worker';
type Calls = typeof serverCalls;

/** The type makes a call without a rule an error. */
const NEEDS: { [Group in keyof Calls]: Record<keyof Calls[Group], Need> } = {
  runs: {
    list: 'viewer',
    withScenario: 'viewer',
    get: 'viewer',
    artifact: 'viewer',
    activity: 'viewer',
    others: 'viewer',
    approve: 'editor',
    approved: 'viewer',
    standing: 'viewer',
  },
  lab: {
    ranking: 'viewer',
    series: 'viewer',
    explain: 'viewer',
    quarantines: 'viewer',
    quarantine: 'editor',
  },
  session: { me: 'anyone', signIn: 'anyone', signOut: 'anyone', token: 'session' },
  uploads: { files: 'editor', archive: 'editor' },
  projects: {
    names: 'viewer',
    changes: 'viewer',
    list: 'viewer',
    read: 'viewer',
    write: 'editor',
    put: 'admin',
    remove: 'admin',
  },
  jobs: {
    list: 'viewer',
    of: 'viewer',
    watch: 'viewer',
    workers: 'viewer',
    submit: 'editor',
    cancel: 'editor',
    push: 'editor',
  },
  trash: { list: 'viewer', put: 'editor', restore: 'editor', purge: 'admin' },
  members: {
    list: 'viewer',
    audit: 'admin',
    saveOrg: 'server',
    retireOrg: 'server',
    restoreOrg: 'server',
    endSessions: 'server',
  },
  secrets: { list: 'admin', set: 'admin', remove: 'admin' },
  work: { lease: 'worker', brief: 'worker', heartbeat: 'worker', finish: 'worker' },
};

const RANKS: Need[] = ['viewer', 'editor', 'admin'];

export interface Admission {
  caller: Caller;
  org: string;
}

const NOBODY: Caller = { login: '', isAdmin: false, isWorker: false, roles: {} };

function forbid(message: string): never {
  throw new ORPCError('FORBIDDEN', { message });
}

export async function admit(
  [group = '', name = '']: readonly string[],
  caller: Caller | undefined,
  wanted: string | undefined,
  accounts: Accounts,
): Promise<Admission> {
  const need =
    (NEEDS as Record<string, Record<string, Need>>)[group]?.[name] ??
    forbid('That call has no rule.');
  if (need === 'anyone') return { caller: caller ?? NOBODY, org: '' };
  if (!caller)
    throw new ORPCError('UNAUTHORIZED', {
      message: 'The server wants a sign-in.',
      data: { remedy: 'set REINS_TOKEN, or sign in again' },
    });
  if (need === 'worker' && !caller.isWorker) forbid("That needs the server's shared token.");
  if (need === 'server' && !caller.isAdmin) forbid('That needs an admin.');
  if (need === 'session' && !caller.session && !caller.isAdmin)
    forbid('That token serves only workers.');
  if (!RANKS.includes(need)) return { caller, org: '' };
  const org = (await accounts.orgsOf(caller)).find(({ name }) => name === (wanted ?? name));
  if (!org)
    forbid(
      caller.isWorker && !caller.isAdmin
        ? 'That token serves only workers.'
        : `You are in no org${wanted ? ` ${wanted}` : ''} here.`,
    );
  if (RANKS.indexOf(org.role) < RANKS.indexOf(need))
    forbid(`That needs an ${need} of ${org.name}.`);
  if (org.isRetired && need === 'editor')
    forbid(`${org.name} is retired. An admin restores it under Members.`);
  return { caller, org: org.name };
}
