import { create } from 'zustand';
import type { Role } from '../../core/hosts/team/page-calls.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';

const ROLES: Role[] = ['viewer', 'editor', 'admin'];

export const useTeam = create<{ role: Role }>(() => ({ role: 'viewer' }));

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
