import type { Target } from '../../../project/target.ts';
import type { Backend } from '../../../engine/driver.ts';
import { Chaos } from '../../../engine/run/chaos.ts';
import { targetFor } from '../../../engine/run/jobs.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';

export const VARIATIONS = ['fresh', 'viewport', 'locale', 'slow'] as const;
export type Variation = (typeof VARIATIONS)[number];

const FRESH_SESSIONS = 3;
const DAYS_AHEAD = 40;
const SLOW = { seed: 1, cpuSlowdown: 4 };

export interface Condition {
  name: string;
  description: string;
  /** What breaks under it does not count. */
  advisory: boolean;
  scenario: Scenario;
  chaos?: Chaos;
}

/** The first is the flow as it is, against which the others are judged. */
export function conditionsFor(
  scenario: Scenario,
  target: Target,
  backend: Backend,
  named?: Variation[],
  localeCounts = named?.includes('locale') ?? false,
): Condition[] {
  const { viewport, locale } = targetFor(scenario, target).browser;
  const { preconditions = {} } = scenario;
  const varied = (kind: 'browser' | 'ios', own: object, clock = preconditions.clock): Scenario => {
    const runsOn = { ...preconditions.runsOn, [kind]: { ...preconditions.runsOn?.[kind], ...own } };
    return { ...scenario, preconditions: { ...preconditions, runsOn, clock } };
  };
  const condition = (name: string, description: string, flow = scenario): Condition => ({
    name,
    description,
    advisory: name === 'locale' && !localeCounts,
    scenario: flow,
  });
  const fresh = Array.from({ length: FRESH_SESSIONS }, (_, at) =>
    condition(`fresh ${at + 1}`, 'A new session'),
  );
  // Under 768 pixels, most layouts have changed at least once.
  const size = viewport.width > 900 ? { width: 760, height: 900 } : { width: 1280, height: 720 };
  const [language, timezone] = locale.startsWith('de')
    ? ['en-US', 'America/Los_Angeles']
    : ['de-DE', 'Asia/Tokyo'];
  const later = new Date(Date.now() + DAYS_AHEAD * 86_400_000).toISOString();

  const resized = varied('browser', { viewport: size, emulate: 'desktop' });
  const abroad = varied('browser', { locale: language, timezone }, preconditions.clock ?? later);
  const when = preconditions.clock ? '' : `, ${DAYS_AHEAD} days on`;
  const slowly = `A CPU ${SLOW.cpuSlowdown} times slower, and the delays of seed ${SLOW.seed}`;
  const all: Record<Variation, Condition[]> = {
    fresh: fresh.slice(1),
    viewport: [condition('viewport', `A screen of ${size.width}×${size.height}`, resized)],
    locale: [condition('locale', `${language} in ${timezone}${when}`, abroad)],
    slow: [{ ...condition('slow', slowly), chaos: new Chaos(SLOW.seed, SLOW) }],
  };
  const isIos = target.platform === 'ios';
  if (isIos) {
    const other = targetFor(scenario, target).device.locale.startsWith('de') ? 'en_US' : 'de_DE';
    all.locale = [condition('locale', other, varied('ios', { locale: other }))];
  }
  const supported = VARIATIONS.filter(
    (name) => name === 'fresh' || backend.engine !== undefined || (isIos && name === 'locale'),
  );
  return [
    ...fresh.slice(0, 1),
    ...supported.filter((name) => named?.includes(name) ?? true).flatMap((name) => all[name]),
  ];
}
