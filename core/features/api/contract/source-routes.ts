// The routes that JavaScript and TypeScript source spells out. Nothing is executed.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { fileError, portablePath } from '../../../base/files.ts';
import { routesOfFile, type FileRoutes, type Found } from './source-file.ts';

const SOURCE = /(?<!\.(d|test|spec|min))\.[cm]?[jt]sx?$/;
const PASSED_OVER = /^(\..*|node_modules|dist|build|coverage|__tests__)$/;

interface Place {
  file: string;
  line: number;
}

export interface SourceRoutes {
  routes: (Place & { method: string; path: string })[];
  pages: (Place & { path: string })[];
  /** Paths that are computed, and files that do not parse. */
  unresolved: (Place & { text: string })[];
}

async function sourceFiles(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) =>
    Promise.reject(fileError('read', folder, error)),
  );
  const files = [];
  for (const entry of entries.filter(({ name }) => !PASSED_OVER.test(name))) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(await sourceFiles(file)));
    else if (SOURCE.test(entry.name)) files.push(file);
  }
  return files;
}

/** As OpenAPI spells it. */
function template(...parts: string[]): string {
  const segments = parts.flatMap((part) => part.split('/')).filter(Boolean);
  return `/${segments.join('/').replace(/:(\w+)(\([^)]*\))?\??/g, '{$1}')}`;
}

const stemOf = (file: string): string =>
  file.replace(/\.[cm]?[jt]sx?$/, '').replace(/[\\/]index$/, '');

export async function scanSource(folders: string[], root: string): Promise<SourceRoutes> {
  const files = new Map<string, FileRoutes>();
  for (const file of (await Promise.all(folders.map(sourceFiles))).flat().sort())
    files.set(file, routesOfFile(await readFile(file, 'utf8'), file));

  const mounts = [...files].flatMap(([file, { mounts, imports }]) =>
    mounts.map((mount) => {
      const imported = imports.get(mount.child);
      return {
        ...mount,
        file,
        imported,
        stem: stemOf(imported ? path.resolve(path.dirname(file), imported.from) : file),
      };
    }),
  );
  /** Every prefix under which a router answers. Null stands for one that is computed. */
  const prefixesOf = (file: string, owner: string, seen: unknown[] = []): (string | null)[] => {
    const exported = files.get(file)?.exports.get(owner) ?? [];
    const above = mounts.filter(
      (mount) =>
        !seen.includes(mount) &&
        mount.stem === stemOf(file) &&
        (mount.imported ? exported.includes(mount.imported.name) : mount.child === owner),
    );
    if (above.length === 0) return [''];
    return above.flatMap((mount) =>
      prefixesOf(mount.file, mount.owner, [...seen, mount]).map((outer) =>
        outer === null || mount.path === null ? null : `${outer}/${mount.path}`,
      ),
    );
  };

  const result: SourceRoutes = { routes: [], pages: [], unresolved: [] };
  for (const [file, { routes, pages, fault }] of files) {
    const placeOf = ({ line }: Pick<Found, 'line'>): Place => ({
      file: portablePath(root, file),
      line,
    });
    if (fault) result.unresolved.push({ ...placeOf(fault), text: fault.text });
    for (const page of pages)
      if (page.path !== null) result.pages.push({ ...placeOf(page), path: template(page.path) });
    for (const route of routes)
      for (const prefix of prefixesOf(file, route.owner))
        if (prefix === null || route.path === null)
          result.unresolved.push({ ...placeOf(route), text: route.text });
        else
          result.routes.push({
            method: route.method,
            path: template(prefix, route.path),
            ...placeOf(route),
          });
  }
  return result;
}
