import path from 'node:path';
import { mapFileOf, readMap } from '../../../results/screen-map.ts';
import { discoverGraph } from '../discover/discover.ts';
import type { Graph } from '../discover/graph.ts';
import { portablePath, writeWhole } from '../../../base/files.ts';
import { findConfig, projectWithoutConfig, chooseTarget } from '../../../project/project.ts';
import type { Target } from '../../../project/target.ts';
import { driftFaults, driftOf } from '../contract/drift.ts';
import { UserError } from '../../../base/errors.ts';
import { sheetText, type Sheet } from '../../../results/reports/sheet.ts';
import { conclude } from '../../../services/terminal/output.ts';
import { findTarget, type TargetOptions } from '../../../services/terminal/target-options.ts';

export interface EvidenceOptions extends TargetOptions {
  openapi?: string;
  har?: string[];
  crawl?: string;
  json?: boolean;
}

interface DiscoverOptions extends EvidenceOptions {
  check?: boolean;
  out?: string;
}

/** With no config, --openapi or --har is enough. */
export async function findEvidence(
  options: EvidenceOptions,
): Promise<{ target: Target; graph: Graph }> {
  const { openapi, har, crawl: folder, config, url } = options;
  const isBare = !config && !findConfig(process.cwd()) && (openapi ?? har);
  const found: Target = isBare
    ? {
        ...chooseTarget(projectWithoutConfig(url, process.cwd()), undefined),
        name: 'api',
        platform: 'api',
      }
    : (await findTarget([], options)).target;
  const place = openapi && (URL.parse(openapi)?.host ? openapi : path.resolve(openapi));
  const target = { ...found, api: { ...found.api, openapi: place ?? found.api.openapi } };
  const map = folder === undefined ? undefined : mapFileOf(folder);
  const crawl =
    map === undefined
      ? undefined
      : { ...(await readMap(map)), origin: portablePath(target.root, map) };
  const graph = await discoverGraph(target, { har, crawl });
  if (Object.values(graph).every((list) => list.length === 0))
    throw new UserError(
      `There is no evidence of what ${target.name} does.`,
      'api.openapi or api.source in the config, or --openapi, --har or --crawl',
    );
  return { target, graph };
}

function sheetOf({ operations, channels, pages, elements, unresolved, drift }: Graph): Sheet {
  return {
    title: 'Evidence',
    figures: {
      Operations: operations.length,
      Channels: channels.length,
      Pages: pages.length,
      Elements: elements.length,
    },
    sections: [
      {
        title: 'Operations',
        columns: ['Id', 'Route', 'Intent', 'Undo', 'Evidence'],
        rows: operations.map(
          ({ id, method, path, verb, resource, undo = '', evidence, blocked }) => [
            id,
            `${method} ${path}`,
            `${verb} ${resource}`,
            undo,
            blocked
              ? { text: 'blocked', tone: 'bad' }
              : [...new Set(evidence.map(({ authority }) => authority))].join(', '),
          ],
        ),
      },
      {
        title: 'Channels',
        columns: ['Topic', 'From'],
        rows: channels.map(({ topic, origin }) => [topic, origin]),
      },
      {
        title: 'Pages',
        columns: ['Path', 'From'],
        rows: pages.map(({ path, origin }) => [path, origin]),
      },
      {
        title: 'Elements',
        columns: ['Id', 'Intent'],
        rows: elements.map(({ id, verb, resource }) => [id, `${verb} ${resource}`]),
      },
      {
        title: 'Unresolved',
        columns: ['Where', 'Source'],
        rows: unresolved.map(({ file, line, text }) => [`${file}:${line}`, text]),
      },
      {
        title: 'Drift',
        note:
          drift.length > 0
            ? driftFaults(drift).join('\n') || 'The source matches the contract.'
            : undefined,
      },
    ],
  };
}

export async function discover(options: DiscoverOptions): Promise<number> {
  const { target, graph } = await findEvidence(options);
  // A check with nothing to compare must not pass, and this says what is lacking.
  if (options.check && graph.drift.length === 0) await driftOf(target);
  const result = { ok: !options.check || driftFaults(graph.drift).length === 0, ...graph };
  if (options.out)
    await writeWhole(
      options.out,
      `${JSON.stringify({ schema: 'reins.discover.v1', ...result }, null, 2)}\n`,
    );
  conclude('discover', options, result, [sheetText(sheetOf(graph))]);
  return result.ok ? 0 : 1;
}
