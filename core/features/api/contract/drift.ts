import { apiUrlOf } from '../settings.ts';
import { portablePath, readUserFile } from '../../../base/files.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { compileGlob } from '../../../language/element/patterns.ts';
import { openApiOf, routeKey } from './openapi.ts';
import { scanSource, type SourceRoutes } from './source-routes.ts';
import type { Graph } from '../discover/graph.ts';

type DriftEntry = Graph['drift'][number];

/** With paths from the API's address, where the source spells that address's own path too. */
export async function sourceOf(target: Target): Promise<SourceRoutes> {
  const found = await scanSource(target.api.source, target.root);
  const prefix = URL.parse(apiUrlOf(target) ?? '')?.pathname.replace(/\/$/, '') ?? '';
  const below = found.routes.filter(({ path }) => `${path}/`.startsWith(`${prefix}/`));
  if (below.length === 0) return found;
  return {
    ...found,
    routes: below.map((route) => ({ ...route, path: route.path.slice(prefix.length) || '/' })),
  };
}

export async function driftOf(target: Target, source?: SourceRoutes): Promise<DriftEntry[]> {
  if (target.api.source.length === 0)
    throw new UserError(
      'The target names no source to compare with its contract.',
      'api.source in the config',
    );
  const [{ operations, place }, { routes }] = await Promise.all([
    openApiOf(target),
    source ?? sourceOf(target),
  ]);
  const [documented, implemented] = [
    new Set(operations.map(routeKey)),
    new Set(routes.map(routeKey)),
  ];
  const lines = (await readUserFile(place).catch(() => ''))
    .split('\n')
    .map((line) => line.trim().replace(/['"]/g, ''));
  const file = URL.parse(place)?.host ? place : portablePath(target.root, place);
  return [
    ...routes.map((route): DriftEntry => ({
      status: documented.has(routeKey(route)) ? 'matched' : 'undocumented',
      ...route,
    })),
    ...operations
      .filter((operation) => !implemented.has(routeKey(operation)))
      .map(({ method, path }): DriftEntry => {
        const line = lines.findIndex((one) => one.startsWith(`${path}:`)) + 1 || 1;
        return { status: 'unimplemented', method, path, file, line };
      }),
  ];
}

/** A line for each that does not match, and that no glob excuses. */
export function driftFaults(entries: DriftEntry[], ignore: string[] = []): string[] {
  const globs = ignore.map(compileGlob);
  return entries
    .filter(
      ({ status, method, path }) =>
        status !== 'matched' &&
        !globs.some((glob) => glob.test(path) || glob.test(`${method} ${path}`)),
    )
    .map(
      ({ status, method, path, file, line }) => `${method} ${path} is ${status} (${file}:${line})`,
    );
}
