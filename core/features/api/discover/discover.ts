import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { apiUrlOf } from '../settings.ts';
import { displayPath, portablePath } from '../../../base/files.ts';
import type { Target } from '../../../project/target.ts';
import { channelsOf } from '../contract/asyncapi.ts';
import { driftOf, sourceOf } from '../contract/drift.ts';
import { readHar } from '../contract/har.ts';
import { isApiCall, openApiOf, routeKey } from '../contract/openapi.ts';
import { withContext } from '../../../services/plugins/plugin-context.ts';
import { checked, pluginsOf } from '../../../services/plugins/plugins.ts';
import { UserError } from '../../../base/errors.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import { stepSelectors } from '../../../language/steps/step.ts';
import { contractFacts, declaredFacts, observedFacts } from './facts.ts';
import {
  AUTHORITIES,
  fragmentSchema,
  type Fact,
  type Graph,
  type Input,
  type Operation,
  type Witness,
} from './graph.ts';
import { linked } from './links.ts';
import { meaningOf, resourceName, verbName } from '../plan/naming.ts';
import type { ScreenMap } from '../../../results/screen-map.ts';

/** What is read of a crawl's map. */
export type Crawled = Pick<ScreenMap, 'screens'> & { origin: string };

export interface Sources {
  har?: string[];
  crawl?: Crawled;
}

const DISPUTABLE = ['id', 'verb', 'resource', 'effect', 'inputs', 'undo'] as const;

/** The strongest witness to each field is believed. */
function merged(group: Fact[]): Operation {
  const facts = group.toSorted(
    (a, b) => AUTHORITIES.indexOf(a.authority) - AUTHORITIES.indexOf(b.authority),
  );
  const given = facts
    .toReversed()
    .flatMap((fact) => Object.entries(fact).filter(([, value]) => value !== undefined));
  const best = Object.fromEntries(given) as unknown as Fact;
  const peers = facts.filter(({ authority }) => authority === best.authority);
  const disputed = DISPUTABLE.find((key) =>
    peers.some((peer) => peer[key] !== undefined && !isDeepStrictEqual(peer[key], best[key])),
  );
  // Steps name the parameters as the contract does.
  const route = facts.find(({ op }) => op)?.path ?? best.path;
  const { method, inputs = [] } = best;
  const meaning = meaningOf(method, route, best.items !== undefined);
  const unlisted = [...route.matchAll(/\{([^}]*)\}/g)]
    .map(([, name = '']) => ({ name, in: 'path' as const, required: true }))
    .filter(({ name }) => !inputs.some((one) => one.name === name && one.in === 'path'));
  const placeOf = ({ name, in: place }: Pick<Input, 'name' | 'in'>): number =>
    place === 'path' ? route.indexOf(`{${name}}`) : route.length;
  return {
    id: `${method} ${route}`,
    tags: [],
    outputs: [],
    statuses: [],
    emits: [],
    breakable: false,
    ...best,
    path: route,
    verb: verbName(best.verb ?? meaning.verb),
    resource: resourceName(best.resource ?? meaning.resource),
    effect: best.effect ?? meaning.effect,
    // What a path names first is made first.
    inputs: [...unlisted, ...inputs].sort((a, b) => placeOf(a) - placeOf(b)),
    evidence: facts.map(({ authority, origin }) => ({ authority, origin })),
    blocked: disputed
      ? `${[...new Set(peers.map(({ origin }) => origin))].join(' and ')}: there is more than one ${disputed} for it.`
      : best.blocked,
  };
}

/** An id such as `cart.checkout` reads as a resource and a verb. The shortest way to each counts. */
function elementsOf({ screens, origin }: Crawled): Graph['elements'] {
  const ways = screens.flatMap(({ steps, landmark, untried }) => [
    { steps, landmark: landmark ?? undefined },
    ...untried.map((move) => ({ steps: [...steps, ...move.steps], landmark: undefined })),
  ]);
  const found = new Map<string, Graph['elements'][number]>();
  for (const { steps, landmark } of ways.sort((a, b) => a.steps.length - b.steps.length)) {
    const id = steps.slice(-1).flatMap(stepSelectors)[0]?.selector.id;
    if (typeof id !== 'string' || found.has(id)) continue;
    const [first = '', second = 'open'] = id.split('.');
    const [verb, resource] = /^(nav|menu|tabs?)$/.test(first) ? ['open', second] : [second, first];
    found.set(id, {
      id,
      verb: verbName(verb),
      resource: resourceName(resource),
      steps: steps.map((step) => ({ ...step })),
      landmark: landmark && { ...landmark },
      authority: 'observed',
      origin,
    });
  }
  return [...found.values()];
}

/** The files may have been recorded on another host of the app: then it is the most called one. */
async function apiCallsIn(har: string[], ownOrigin: string | undefined): Promise<Exchange[]> {
  const calls = (await Promise.all(har.map(readHar))).flat().filter(isApiCall);
  const byOrigin = Map.groupBy(calls, ({ url }) => new URL(url).origin);
  const [mostCalled] = [...byOrigin.values()].sort((a, b) => b.length - a.length);
  if (!mostCalled)
    throw new UserError(
      `There is no API call in ${har.map(displayPath).join(', ')}: each request is a GET that was not answered with JSON.`,
    );
  return byOrigin.get(ownOrigin ?? '') ?? mostCalled;
}

export async function discoverGraph(
  target: Target,
  { har = [], crawl }: Sources = {},
): Promise<Graph> {
  const { api, root } = target;
  const named = (place = ''): string =>
    URL.parse(place)?.host ? place : portablePath(root, path.resolve(place));
  const source = await sourceOf(target);
  const inSource = ({ file, line }: { file: string; line: number }): Witness => ({
    authority: 'source',
    origin: `${file}:${line}`,
  });
  const facts: Fact[] = [
    ...(api.openapi ? contractFacts(await openApiOf(target), named(api.openapi)) : []),
    ...source.routes.map((route) => ({
      method: route.method,
      path: route.path,
      ...inSource(route),
    })),
  ];
  const graph: Omit<Graph, 'operations'> = {
    channels: ((await channelsOf(target)) ?? []).map(({ path: topic }) => ({
      topic,
      authority: 'contract',
      origin: named(api.asyncapi),
    })),
    pages: source.pages.map((page) => ({ path: page.path, ...inSource(page) })),
    elements: crawl ? elementsOf(crawl) : [],
    unresolved: source.unresolved,
    drift: api.openapi && api.source.length > 0 ? await driftOf(target, source) : [],
  };
  for (const page of new Set(
    crawl?.screens.flatMap(
      ({ url }) => URL.parse(url ?? '', target.url || undefined)?.pathname ?? [],
    ),
  ))
    graph.pages.push({ path: page, authority: 'observed', origin: crawl?.origin ?? '' });
  for (const plugin of (await pluginsOf(target)).filter((one) => 'evidence' in one)) {
    const given = await withContext(target, new AbortController().signal, (context) =>
      plugin.evidence?.(context),
    );
    const fragment = checked(fragmentSchema, given, `The evidence of ${plugin.name}`);
    const signed = <Item>(items: Item[]): (Item & Witness)[] =>
      items.map((item) => ({ ...item, authority: 'runtime', origin: plugin.name }));
    facts.push(
      ...signed(fragment.operations.map((one) => ({ ...one, method: one.method.toUpperCase() }))),
    );
    graph.channels.push(...signed(fragment.channels));
    graph.pages.push(...signed(fragment.pages));
    graph.elements.push(...signed(fragment.elements));
  }
  if (har.length > 0) {
    const own = URL.parse(apiUrlOf(target) ?? '');
    const prefix = own?.pathname.replace(/\/$/, '') ?? '';
    const origin = har.map(named).join(', ');
    facts.push(...observedFacts(await apiCallsIn(har, own?.origin), facts, prefix, origin));
  }
  facts.push(...declaredFacts(api.operations, facts, named(target.configFile)));
  const operations = [...Map.groupBy(facts, routeKey).values()].map(merged);
  return { operations: linked(operations), ...graph };
}
