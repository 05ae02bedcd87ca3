import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseAddress } from '../../project/config/address.ts';
import { findConfig } from '../../project/config/find-config.ts';
import { configIn } from '../../project/project.ts';
import { UserError } from '../../base/errors.ts';
import { MANIFEST_NAME } from '../../engine/evidence/run-folder.ts';

export type StartPlace =
  | { kind: 'demo' }
  | { kind: 'address'; url: string; directory: string | undefined }
  | { kind: 'archive'; path: string; project: string }
  | { kind: 'folder' | 'flow' | 'run' | 'dump'; path: string };

/** What the argument of `reins open` names. Without one: the project in the working directory, if any. */
export function startPlace(typed: string | undefined, cwd: string): StartPlace | undefined {
  const project = configIn(cwd) && cwd;
  if (typed === undefined) return project ? { kind: 'folder', path: project } : undefined;
  if (typed === '--demo') return { kind: 'demo' };
  const named = [path.resolve(cwd, typed), path.resolve(cwd, 'runs', typed)].find(existsSync);
  const config = findConfig(cwd);
  if (named && /\.zip$/i.test(named))
    return { kind: 'archive', path: named, project: config ? path.dirname(config) : cwd };
  if (named) {
    const folder = path.basename(named) === MANIFEST_NAME ? path.dirname(named) : named;
    const isRun =
      existsSync(path.join(folder, MANIFEST_NAME)) &&
      existsSync(path.join(folder, 'scenario.yaml'));
    if (isRun) return { kind: 'run', path: folder };
    if (statSync(named).isDirectory()) return { kind: 'folder', path: named };
    return { kind: /\.(xml|uix|json|txt)$/i.test(named) ? 'dump' : 'flow', path: named };
  }
  const looksLikeAddress =
    /^(\w+:\/\/|localhost|[^/\\]+[.:][^/\\]+)/.test(typed) &&
    !/\.ya?ml$|^[^/:]*\.(xml|uix|json|txt)$/i.test(typed);
  const url = looksLikeAddress ? parseAddress(typed) : undefined;
  if (url) return { kind: 'address', url, directory: project };
  throw new UserError(`${JSON.stringify(typed)} is not a web address, a folder, a file or a run.`);
}

/** The argument that names the place again. */
export function placeArgument(place: StartPlace): string {
  if (place.kind === 'demo') return '--demo';
  return place.kind === 'address' ? place.url : place.path;
}
