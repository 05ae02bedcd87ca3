import type { Target } from '../../../project/target.ts';
import type { Backend } from '../../../engine/driver.ts';
import { Chaos } from '../../../engine/run/chaos.ts';
import { targetFor } from '../../../engine/run/jobs.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { type Engine, isChromiumBased } from '../../../language/scenario/settings.ts';

export const VARIATIONS = ['fresh', 'viewport', 'locale', 'slow', 'browser', 'writes'] as const;
export type Variation = (typeof VARIATIONS)[number];

const DAYS_AHEAD = 40;
const SLOW = { seed: 1, cpuSlowdown: 4 };

export interface Condition {
  variation: Exclude<Variation, 'writes'>;
  name: string;
  description: string;
  /** What breaks under it does not count. */
  advisory: boolean;
  scenario: Scenario;
  chaos?: Chaos;
  /** In place of the flow's own. */
  engine?: Engine;
}

export interface CheckPlan {
  /** The first is the flow as it is, against which the others are judged. */
  conditions: [Condition, ...Condition[]];
  /** Whether each write is refused in turn, and whether a flow that does not notice fails. */
  writes: 'off' | 'advice' | 'counts';
  /** Asked for, but out of this target's reach. */
  unsupported: Variation[];
}

/**
 * `locale` and `writes` only advise, unless they are among those that `count`. `browser` needs
 * another one to be installed, so it must be named, or the flow must be for several.
 */
export function planCheck(
  scenario: Scenario,
  target: Target,
  backend: Backend,
  named?: Variation[],
  count = named ?? [],
): CheckPlan {
  const { viewport, locale, engines } = targetFor(scenario, target).browser;
  const { preconditions = {} } = scenario;
  const varied = (kind: 'browser' | 'ios', own: object, clock = preconditions.clock): Scenario => {
    const runsOn = { ...preconditions.runsOn, [kind]: { ...preconditions.runsOn?.[kind], ...own } };
    return { ...scenario, preconditions: { ...preconditions, runsOn, clock } };
  };
  const condition = (
    variation: Condition['variation'],
    description: string,
    flow = scenario,
  ): Condition => ({
    variation,
    name: variation,
    description,
    advisory: variation === 'locale' && !count.includes('locale'),
    scenario: flow,
  });
  const fresh = (at: number): Condition => ({
    ...condition('fresh', 'A new session'),
    name: `fresh ${at}`,
  });
  // Under 768 pixels, most layouts have changed at least once.
  const size = viewport.width > 900 ? { width: 760, height: 900 } : { width: 1280, height: 720 };
  const [language, timezone] = locale.startsWith('de')
    ? ['en-US', 'America/Los_Angeles']
    : ['de-DE', 'Asia/Tokyo'];
  const later = new Date(Date.now() + DAYS_AHEAD * 86_400_000).toISOString();

  const resized = varied('browser', { viewport: size, emulate: 'desktop' });
  const abroad = varied('browser', { locale: language, timezone }, preconditions.clock ?? later);
  const when = preconditions.clock ? '' : `, ${DAYS_AHEAD} days on`;
  const delays = `delays of seed ${SLOW.seed}`;
  const isChromium = isChromiumBased(backend.engine);
  const slowly = isChromium
    ? `A CPU ${SLOW.cpuSlowdown} times slower, and the ${delays}`
    : `The ${delays}`;
  const listed = engines.filter((engine) => engine !== backend.engine);
  const others: Engine[] =
    listed.length > 0 || !named ? listed : [isChromium ? 'firefox' : 'chromium'];
  const inBrowser = (engine: Engine): Condition => ({
    ...condition('browser', `In ${engine}`, varied('browser', { kind: engine })),
    name: engine,
    engine,
  });
  const all: Record<Variation, Condition[]> = {
    fresh: [fresh(2), fresh(3)],
    viewport: [condition('viewport', `A screen of ${size.width}×${size.height}`, resized)],
    locale: [condition('locale', `${language} in ${timezone}${when}`, abroad)],
    slow: [{ ...condition('slow', slowly), chaos: new Chaos(SLOW.seed, SLOW) }],
    browser: others.map(inBrowser),
    writes: [],
  };
  const isIos = target.platform === 'ios';
  if (isIos) {
    const other = targetFor(scenario, target).device.locale.startsWith('de') ? 'en_US' : 'de_DE';
    all.locale = [condition('locale', other, varied('ios', { locale: other }))];
  }
  const isSupported = (name: Variation): boolean =>
    name === 'fresh' ||
    (isIos && name === 'locale') ||
    (backend.engine !== undefined && (name !== 'writes' || target.network));
  const chosen = VARIATIONS.filter((name) => isSupported(name) && (named?.includes(name) ?? true));
  return {
    conditions: [fresh(1), ...chosen.flatMap((name) => all[name])],
    writes: !chosen.includes('writes') ? 'off' : count.includes('writes') ? 'counts' : 'advice',
    unsupported: (named ?? []).filter((name) => !isSupported(name)),
  };
}
