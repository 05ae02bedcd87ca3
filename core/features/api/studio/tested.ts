import { addressOf, apiUrlOf } from '../settings.ts';
import type { Target } from '../../../project/target.ts';
import { routeFor, routeKey } from '../contract/openapi.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { assertionsOf } from '../../../language/steps/screenless.ts';
import { interpolate } from '../../../language/steps/schema/tokens.ts';
import type { Operation } from '../discover/graph.ts';

/** The operations that the scenario sends, or asserts that the app sends. An undo tests nothing. */
export function operationsIn(
  scenario: Scenario,
  operations: Operation[],
  target: Target,
): Set<Operation> {
  const prefix = URL.parse(apiUrlOf(target) ?? '')?.pathname.replace(/\/$/, '') ?? '';
  const at = (method: string | undefined, path = ''): Operation | undefined =>
    path.startsWith(`${prefix}/`)
      ? routeFor(
          operations.filter((one) => one.method === (method?.toUpperCase() ?? 'GET')),
          path.slice(prefix.length),
        )
      : undefined;
  const plain = (text = ''): string => interpolate(text, () => 'x');
  const found = allSteps(scenario).flatMap(({ value }) => {
    const { op = value.negative?.op, url, method } = value.http ?? {};
    const [named = '', path = ''] = op?.split(' ') ?? [];
    const matchers = assertionsOf(value).flatMap(
      (one) =>
        one.request ?? one.contract ?? one.responseSchema?.request ?? one.requestSequence ?? [],
    );
    return [
      operations.find(
        (one) =>
          op !== undefined &&
          (one.op === op || routeKey(one) === routeKey({ method: named, path })),
      ),
      url === undefined ? undefined : at(method, addressOf(plain(url), target)?.pathname),
      ...matchers.map((one) =>
        at(one.method, plain(one.path ?? URL.parse(one.url ?? '')?.pathname)),
      ),
    ];
  });
  return new Set(found.filter((one) => one !== undefined));
}
