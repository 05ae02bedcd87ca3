import { addressOf, apiUrlOf } from '../settings.ts';
import type { Target } from '../../../project/target.ts';
import { routeFor, routeKey } from '../contract/openapi.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { type Mock, mockFor, type RequestMatcher } from '../../../language/steps/requests.ts';
import { assertionsOf } from '../../../language/steps/screenless.ts';
import { interpolate } from '../../../language/steps/schema/tokens.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { Operation } from '../discover/graph.ts';

const plain = (text = ''): string => interpolate(text, () => 'x');

/** Those that run whenever the scenario passes. */
function sureSteps({ signIn = [], setup, steps, expect, cleanup }: Scenario): Step[] {
  const ending = cleanup.flatMap((entry) => (entry.on === 'failure' ? [] : entry.steps));
  return [
    ...[...signIn, ...setup, ...steps, ...ending].flatMap(({ value }) => (value.if ? [] : value)),
    { assert: expect.map(({ value }) => value) },
  ];
}

/** A mock that asks for more than the address may answer, so it counts too. */
function mayBeMocked(mocks: Mock[], method: string, url: URL): boolean {
  const widened = mocks.map(({ match: { method, url, urlMatches, path, pathMatches } }) => ({
    match: { method, urlMatches, pathMatches, url: url && plain(url), path: path && plain(path) },
  }));
  const request = { method, url: url.href, path: url.pathname, requestBody: null };
  return mockFor(widened, request) !== undefined;
}

/**
 * The operations that a passing run of the scenario has sent to the API: by its own steps, or by the
 * app as an assertion shows. An undo tests nothing.
 */
export function operationsIn(
  scenario: Scenario,
  operations: Operation[],
  target: Target,
): Set<Operation> {
  if (scenario.skip || scenario.tags.some((tag) => target.exclude.includes(tag))) return new Set();
  const base = URL.parse(apiUrlOf(target) ?? '');
  const prefix = base?.pathname.replace(/\/$/, '') ?? '';
  const mocks = [
    ...(scenario.mocks ?? []),
    ...allSteps(scenario).flatMap(({ value }) => value.setMocks ?? []),
  ];
  const at = (method: string, url: URL | null): Operation | undefined =>
    url && url.origin === (base ?? url).origin && url.pathname.startsWith(`${prefix}/`)
      ? routeFor(
          operations.filter((one) => one.method === method.toUpperCase()),
          url.pathname.slice(prefix.length),
        )
      : undefined;
  const assertedBy = ({
    method,
    path,
    url,
    count,
  }: Partial<RequestMatcher>): Operation | undefined => {
    const address = URL.parse(plain(url ?? path), base ?? 'http://app.invalid');
    if (count === 0 || !address || (url ?? path) === undefined) return undefined;
    // Without a method, it proves an operation only where the path has no other.
    const methods = method ? [method] : [...new Set(operations.map((one) => one.method))];
    const [only, other] = methods.flatMap((one) => at(one, address) ?? []);
    return only && !other && !mayBeMocked(mocks, only.method, address) ? only : undefined;
  };
  const found = sureSteps(scenario).flatMap((step) => {
    const { op = step.negative?.op, url, method = 'GET' } = step.http ?? {};
    const [named = '', path = ''] = op?.split(' ') ?? [];
    const matchers = assertionsOf(step).flatMap(
      (one) =>
        one.request ?? one.contract ?? one.responseSchema?.request ?? one.requestSequence ?? [],
    );
    return [
      operations.find(
        (one) =>
          op !== undefined &&
          (one.op === op || routeKey(one) === routeKey({ method: named, path })),
      ),
      url === undefined ? undefined : at(method, addressOf(plain(url), target)),
      ...matchers.map(assertedBy),
    ];
  });
  return new Set(found.filter((one) => one !== undefined));
}
