import { create } from 'zustand';
import { pageAddress } from '../../core/hosts/team/addresses.ts';
import type { ProjectName, Role } from '../../core/hosts/team/page-calls.ts';
import { isTeam } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';

const ROLES: Role[] = ['viewer', 'editor', 'admin'];

export const useTeam = create<{
  org: string;
  role: Role;
  isRetired: boolean;
  project?: ProjectName;
}>(() => ({
  org: '',
  role: 'viewer',
  isRetired: false,
}));

/** A retired org takes no work. */
export function useMay(role: Role): boolean {
  return useTeam((state) => !state.isRetired && ROLES.indexOf(state.role) >= ROLES.indexOf(role));
}

/** Whether approving and quarantining can work, as they always do in the Studio. */
export function useMayChangeFiles(): boolean {
  const [mayEdit, project] = [useMay('editor'), useTeam((state) => state.project)];
  return !isTeam || (mayEdit && project?.isBound === true && !project.isFromGit);
}

/** The page that is open, in that project. */
export function addressIn(project: string, hash = location.hash): string {
  return pageAddress({ org: useTeam.getState().org, project }) + hash.slice(1);
}

/** Has each page ask again. */
export function refresh(): void {
  useStudio.setState(({ runsRevision }) => ({ runsRevision: runsRevision + 1 }));
}

export function change(call: () => Promise<unknown>): void {
  act(() => call().then(refresh));
}
