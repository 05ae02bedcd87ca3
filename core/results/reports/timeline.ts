import type {
  ActuationRecord,
  ExchangeRecord,
  ScenarioRecord,
  StepRecord,
} from '../../engine/evidence/manifest.ts';

/** A step, with the requests that started between its start and the next step's. */
export interface Stretch {
  step: StepRecord;
  requests: ExchangeRecord[];
}

/** `exchanges` are in time order. Those outside the scenario's domain filter are left out. */
export function timelineOf(
  { steps, network_domains: domains = [] }: ScenarioRecord,
  exchanges: ExchangeRecord[] = [],
): { atLaunch: ExchangeRecord[]; stretches: Stretch[] } {
  const atLaunch: ExchangeRecord[] = [];
  const stretches = steps.map((step): Stretch => ({ step, requests: [] }));
  let current = -1;
  for (const exchange of exchanges) {
    if (domains.length > 0 && !domains.some((domain) => isAt(exchange.url, domain))) continue;
    while ((steps[current + 1]?.started_at ?? Infinity) <= exchange.startedAt) current++;
    (stretches[current]?.requests ?? atLaunch).push(exchange);
  }
  return { atLaunch, stretches };
}

function isAt(url: string, domain: string): boolean {
  return `.${URL.parse(url)?.hostname}`.endsWith(`.${domain.toLowerCase()}`);
}

export function hasFailed({ status }: ExchangeRecord): boolean {
  return !status || status >= 400;
}

/** For example `tap at 320, 48 on cart.gift`. */
export function describeActuation({ gesture, points, target, accepted }: ActuationRecord): string {
  const places = points.map(({ x, y }) => `${Math.round(x)}, ${Math.round(y)}`).join(' → ');
  return [
    gesture,
    places && `at ${places}`,
    target && `on ${target}`,
    accepted === false && '(refused)',
  ]
    .filter(Boolean)
    .join(' ');
}
