import { useCallback, useEffect, useState } from 'react';
import { create } from 'zustand';
import type { Role } from '../../core/hosts/team/page-calls.ts';
import { act, useHistory, type Answer } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';

const ROLES: Role[] = ['viewer', 'editor', 'admin'];

export type TeamPage = 'runs' | 'flaky' | 'scenarios' | 'jobs' | 'workers' | 'members' | 'trash';

export const useTeam = create<{ page: TeamPage; role: Role }>(() => ({
  page: 'runs',
  role: 'viewer',
}));

export function useMay(role: Role): boolean {
  return useTeam((state) => ROLES.indexOf(state.role) >= ROLES.indexOf(role));
}

/** Has each page ask again. */
export function refresh(): void {
  useStudio.setState(({ runsRevision }) => ({ runsRevision: runsRevision + 1 }));
}

export function change(call: () => Promise<unknown>): void {
  act(() => call().then(refresh));
}

/** For what others change. `ask` needs `useCallback`. */
export function usePolled<Value>(ask: () => Promise<Value>, everyMs = 1000): Answer<Value> {
  const [round, setRound] = useState(0);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new round is the reason to ask again.
  const answer = useHistory(useCallback(() => ask(), [ask, round]));
  useEffect(() => {
    const timer = answer.outdated ? undefined : setTimeout(() => setRound(round + 1), everyMs);
    return () => clearTimeout(timer);
  }, [answer.outdated, round, everyMs]);
  return answer;
}
