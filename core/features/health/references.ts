// What a step names in the app: ids, requests and screens.
import { type Selector, selectorParts } from '../../language/element/selector.ts';
import type { Assertion } from '../../language/steps/assertion.ts';
import type { RequestMatcher } from '../../language/steps/requests.ts';
import { type Step, stepSelectors } from '../../language/steps/step.ts';

export type Endpoint = Pick<
  RequestMatcher,
  'method' | 'url' | 'urlMatches' | 'path' | 'pathMatches'
>;

/** Of every selector of the step, and of those nested in them. */
export function idsOf(step: Step, key: keyof Selector & ('id' | 'idMatches')): string[] {
  return stepSelectors(step)
    .flatMap(({ selector }) => selectorParts(selector))
    .flatMap((part) => part[key] ?? []);
}

/** The requests that the step checks or waits for. `isWanted` is false for one that must not come. */
export function checkedRequestsOf(step: Step): { endpoint: Endpoint; isWanted: boolean }[] {
  return assertionsOf(step)
    .flatMap(({ request, requestSequence = [], event, responseSchema }) => [
      request,
      ...requestSequence,
      event,
      responseSchema?.request,
    ])
    .filter((matcher) => matcher !== undefined)
    .map(({ method, url, urlMatches, path, pathMatches, count }) => ({
      endpoint: { method, url, urlMatches, path, pathMatches },
      isWanted: (typeof count === 'object' ? (count.equals ?? count.atMost) : count) !== 0,
    }));
}

/** The addresses that the step opens, or expects the page to have. */
export function screensOf(step: Step): string[] {
  const expected = assertionsOf(step).map(({ url }) => url?.equals ?? url?.contains);
  return [step.navigate, ...expected].filter((address) => address !== undefined);
}

function assertionsOf({ assert = [], wait }: Step): Assertion[] {
  const until = wait?.until;
  return typeof until === 'object' && !('gone' in until) ? [until] : assert;
}
