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
  const varied = (browser: object, clock = preconditions.clock): Scenario => {
    const runsOn = {
      ...preconditions.runsOn,
      browser: { ...preconditions.runsOn?.browser, ...browser },
    };
    return { ...scenario, preconditions: { ...preconditions, runsOn, clock } };
  };
  const fresh = Array.from({ length: FRESH_SESSIONS }, (_, at) => ({
    name: `fresh ${at + 1}`,
    description: 'A new session',
    advisory: false,
    scenario,
  }));
  // Under 768 pixels, most layouts have changed at least once.
  const size = viewport.width > 900 ? { width: 760, height: 900 } : { width: 1280, height: 720 };
  const [language, timezone] = locale.startsWith('de')
    ? ['en-US', 'America/Los_Angeles']
    : ['de-DE', 'Asia/Tokyo'];
  const later = new Date(Date.now() + DAYS_AHEAD * 86_400_000).toISOString();

  const all: Record<Variation, Condition[]> = {
    fresh: fresh.slice(1),
    viewport: [
      {
        name: 'viewport',
        description: `A screen of ${size.width}×${size.height}`,
        advisory: false,
        scenario: varied({ viewport: size, emulate: 'desktop' }),
      },
    ],
    locale: [
      {
        name: 'locale',
        description: `${language} in ${timezone}${preconditions.clock ? '' : `, ${DAYS_AHEAD} days on`}`,
        advisory: !localeCounts,
        scenario: varied({ locale: language, timezone }, preconditions.clock ?? later),
      },
    ],
    slow: [
      {
        name: 'slow',
        description: `A CPU ${SLOW.cpuSlowdown} times slower, and the delays of seed ${SLOW.seed}`,
        advisory: false,
        scenario,
        chaos: new Chaos(SLOW.seed, SLOW),
      },
    ],
  };
  const isIos = target.platform === 'ios';
  if (isIos) {
    const other = targetFor(scenario, target).device.locale.startsWith('de') ? 'en_US' : 'de_DE';
    const runsOn = {
      ...preconditions.runsOn,
      ios: { ...preconditions.runsOn?.ios, locale: other },
    };
    all.locale = [
      {
        name: 'locale',
        description: other,
        advisory: !localeCounts,
        scenario: { ...scenario, preconditions: { ...preconditions, runsOn } },
      },
    ];
  }
  const supported = VARIATIONS.filter(
    (name) => name === 'fresh' || backend.engine !== undefined || (isIos && name === 'locale'),
  );
  return [
    ...fresh.slice(0, 1),
    ...supported.filter((name) => named?.includes(name) ?? true).flatMap((name) => all[name]),
  ];
}
