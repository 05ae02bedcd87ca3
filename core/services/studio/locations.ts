import { homedir } from 'node:os';
import path from 'node:path';

/** Where the Studio keeps what belongs to no project: recents, drafts and the demo's copy. */
export function studioHome(): string {
  const { REINS_HOME, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (REINS_HOME) return path.resolve(REINS_HOME);
  const forMac = path.join(homedir(), 'Library', 'Application Support');
  const base =
    process.platform === 'darwin'
      ? forMac
      : (APPDATA ?? XDG_CONFIG_HOME ?? path.join(homedir(), '.config'));
  return path.join(base, 'Reins');
}

/** Where a recording goes when the user has named no folder. */
export function projectsDirectory(): string {
  return path.resolve(process.env.REINS_PROJECTS_DIR ?? path.join(homedir(), 'Reins'));
}

/** A folder as a person types it. */
export function resolveFolder(typed: string): string {
  return path.resolve(typed.trim().replace(/^~(?=$|[/\\])/, () => homedir()));
}
