import { inlineYaml } from '../../language/element/inline-yaml.ts';
import { escapeRegex } from '../../language/element/patterns.ts';
import { looksGenerated } from '../../language/element/ranking/volatility.ts';
import { attemptsOf, type ExchangeRecord } from '../../engine/evidence/manifest.ts';
import type { StoredRun } from '../../engine/evidence/run-folder.ts';
import { distinctArtifacts } from '../../results/reports/outcome.ts';
import { readExchanges, readTree } from '../../results/reports/stored-evidence.ts';
import { allSteps, type Scenario } from '../../language/scenario/scenario.ts';
import { fitsExchange } from '../../language/steps/requests.ts';
import { interpolate, tokensIn } from '../../language/steps/schema/tokens.ts';
import { checkedRequestsOf, type Endpoint, idsOf } from './references.ts';
import { screenId, type MappedScreen } from '../../results/screen-map.ts';

export interface NamespaceCoverage {
  /** Null when the target declares no namespace. */
  ratio: number | null;
  /** The declared ones; without any, those that the ids have. */
  namespaces: { namespace: string; ids: string[] }[];
  /** Declared, and without an id. */
  gaps: string[];
  offNamespace: string[];
}

export interface EndpointCoverage {
  /** Null when no request was observed. */
  ratio: number | null;
  /** Each as `METHOD path`. */
  asserted: string[];
  unasserted: string[];
  neverSeen: string[];
}

export interface ScreenCoverage {
  /** Null when the map has no screen. */
  ratio: number | null;
  visited: CrawledScreen[];
  unvisited: CrawledScreen[];
}

type CrawledScreen = Pick<MappedScreen, 'id' | 'name' | 'url'>;

export interface RunCoverage {
  runs: number;
  endpoints: EndpointCoverage;
  rendered: NamespaceCoverage;
  screens?: ScreenCoverage;
}

const GAP = '\0';
const STATIC_FILE =
  /\.([cm]?[jt]sx?|css|map|wasm|png|jpe?g|gif|svg|ico|webp|avif|woff2?|[ot]tf|mp[34]|webm)$/i;

export function referencedCoverage(scenarios: Scenario[], declared: string[]): NamespaceCoverage {
  const ids = scenarios
    .flatMap(allSteps)
    .flatMap(({ value }) => [
      ...idsOf(value, 'id'),
      ...idsOf(value, 'idMatches').filter((glob) => !/[*?[]/.test(namespaceOf(glob))),
    ])
    .filter((id) => !namespaceOf(id).includes('${'));
  return byNamespace(ids, declared);
}

/** From the evidence that the runs kept. */
export async function runCoverage(
  scenarios: Scenario[],
  declared: string[],
  runs: AsyncIterable<StoredRun>,
  crawled?: CrawledScreen[],
): Promise<RunCoverage> {
  const requests = new Map<string, ExchangeRecord>();
  const ids = new Set<string>();
  const shown = new Set<string>();
  let count = 0;
  for await (const { directory, manifest } of runs) {
    count++;
    for (const attempt of manifest.scenarios.flatMap(attemptsOf)) {
      for (const one of (await readExchanges(directory, attempt)) ?? []) {
        const path = URL.parse(one.url)?.pathname ?? one.url;
        // The bodies of many runs would not fit in memory.
        requests.set(`${one.method} ${one.url}`, {
          ...one,
          path,
          requestBody: null,
          responseBody: null,
        });
      }
      for (const { name, kind } of distinctArtifacts(attempt)) {
        const tree = kind === 'elements' ? await readTree(directory, name) : undefined;
        for (const { identifier } of tree?.elements ?? []) if (identifier) ids.add(identifier);
        if (tree && crawled) shown.add(screenId(tree));
      }
    }
  }
  return {
    runs: count,
    endpoints: endpointCoverage(scenarios, [...requests.values()]),
    rendered: byNamespace([...ids], declared),
    screens: crawled && screenCoverage(crawled, shown),
  };
}

function screenCoverage(crawled: CrawledScreen[], shown: Set<string>): ScreenCoverage {
  const { visited = [], unvisited = [] } = Object.groupBy(
    crawled.map(({ id, name, url }) => ({ id, name, url })),
    ({ id }) => (shown.has(id) ? 'visited' : 'unvisited'),
  );
  return { ratio: crawled.length > 0 ? visited.length / crawled.length : null, visited, unvisited };
}

function namespaceOf(id: string): string {
  return id.split('.')[0] ?? '';
}

function distinct(names: string[]): string[] {
  return [...new Set(names)].sort();
}

function byNamespace(ids: string[], declared: string[]): NamespaceCoverage {
  const groups = Map.groupBy(distinct(ids), namespaceOf);
  const names = declared.length > 0 ? [...new Set(declared)] : [...groups.keys()];
  const gaps = names.filter((name) => !groups.has(name));
  return {
    ratio: declared.length > 0 ? (names.length - gaps.length) / names.length : null,
    namespaces: names.map((namespace) => ({ namespace, ids: groups.get(namespace) ?? [] })),
    gaps,
    offNamespace: [...groups].flatMap(([name, own]) => (names.includes(name) ? [] : own)),
  };
}

function endpointCoverage(scenarios: Scenario[], requests: ExchangeRecord[]): EndpointCoverage {
  const checks = scenarios
    .flatMap(allSteps)
    .flatMap(({ value }) => checkedRequestsOf(value))
    // One that names no address, such as `{ status: 500, count: 0 }`, is about no endpoint.
    .filter(({ endpoint: one }) => one.url ?? one.urlMatches ?? one.path ?? one.pathMatches);
  const asserted = new Set<string>();
  const neverSeen = [];
  for (const [written, alike] of Map.groupBy(checks, ({ endpoint }) => inlineYaml(endpoint))) {
    const matcher = withVariablesOpen(alike[0]?.endpoint ?? {});
    // A request that failed in transport was observed too.
    const seen = requests.filter((one) => fitsExchange(matcher, { ...one, status: 0 }));
    for (const one of seen) asserted.add(nameOf(one));
    if (seen.length === 0 && alike.some(({ isWanted }) => isWanted)) neverSeen.push(written);
  }
  const observed = distinct([
    ...asserted,
    ...requests.filter((one) => !isStaticFile(one)).map(nameOf),
  ]);
  return {
    ratio: observed.length > 0 ? asserted.size / observed.length : null,
    asserted: observed.filter((name) => asserted.has(name)),
    unasserted: observed.filter((name) => !asserted.has(name)),
    neverSeen,
  };
}

function isStaticFile({ method, path }: ExchangeRecord): boolean {
  return method === 'GET' && STATIC_FILE.test(path);
}

/** A record's key is left open, or each run would add an endpoint. */
function nameOf({ method, path }: ExchangeRecord): string {
  return `${method} ${path.replace(/\/[^/]+/g, (part) => (looksGenerated(part) ? '/*' : part))}`;
}

/** `/orders/${vars.id}` stands for any order. */
function withVariablesOpen({ method, url, urlMatches, path, pathMatches }: Endpoint): Endpoint {
  const regexOf = (whole?: string, pattern?: string, anything = '.+'): string | undefined => {
    if (whole === undefined) return pattern && interpolate(pattern, () => anything);
    return `^${escapeRegex(interpolate(whole, () => GAP)).replaceAll(GAP, anything)}$`;
  };
  return {
    method: method && tokensIn(method).length === 0 ? method : undefined,
    urlMatches: regexOf(url, urlMatches),
    pathMatches: regexOf(path, pathMatches, path?.startsWith('/') ? '[^/]+' : '.+'),
  };
}
