// Fits the ranking's weights, so that a selector that survived comes before one that did not.
import { riskOf } from '../../../core/language/element/ranking/risk.ts';

const SETTINGS = { ridge: 20, seeded: 0.5, other: 3, passes: 120 };
const TARGETS = 1000;
const FOLDS = 6;

export const firstOf = ({ ways }, weights) =>
  ways.reduce(
    (best, way) => (riskOf(way.signs, weights) < riskOf(best.signs, weights) ? way : best),
    ways[0],
  );

/** Targets of one app are much alike, so an app with many counts little more than one with few. */
function examplesOf(trials, { seeded, other }) {
  const examples = new Map();
  for (const [source, own] of Map.groupBy(trials, ({ source }) => source)) {
    const apps = [...Map.groupBy(own, ({ app }) => app).values()];
    const total = apps.reduce((sum, { length }) => sum + length ** 0.25, 0);
    for (const app of apps)
      for (const { ways } of app) {
        if (new Set(ways.map(({ fate }) => fate)).size < 2) continue;
        const key = ways.map(({ signs, fate }) => `${signs} ${fate}`).join();
        const options = ways.map(({ signs, fate }) => ({
          signs,
          gain: { right: 1, broken: 0, other: -other }[fate],
          offset: riskOf(signs, {}),
        }));
        if (!examples.has(key)) examples.set(key, { share: 0, options });
        examples.get(key).share +=
          ((source === 'seeded' ? seeded : 1) * TARGETS * app.length ** -0.75) / total;
      }
  }
  return [...examples.values()];
}

/** A softmax over each target's selectors, fitted for the chance that its pick survives. */
export function learn(trials, settings = SETTINGS) {
  const examples = examplesOf(trials, settings);
  const options = examples.flatMap((example) => example.options);
  const names = [...new Set(options.flatMap(({ signs }) => signs))].sort();
  for (const option of options) option.at = option.signs.map((sign) => names.indexOf(sign));
  const [weights, squares] = [new Float64Array(names.length), new Float64Array(names.length)];
  for (let pass = 0; pass < settings.passes; pass++) {
    const slopes = weights.map((weight) => weight * settings.ridge);
    for (const { share, options } of examples) {
      let [all, gained] = [0, 0];
      for (const option of options) {
        let risk = option.offset;
        for (const at of option.at) risk += weights[at];
        option.odds = Math.exp(-2 * risk);
        all += option.odds;
        gained += option.odds * option.gain;
      }
      for (const { at: signs, odds, gain } of options) {
        const slope = (2 * share * odds * (gain - gained / all)) / all;
        for (const at of signs) slopes[at] += slope;
      }
    }
    slopes.forEach((slope, at) => {
      squares[at] += slope ** 2;
      weights[at] -= (0.3 * slope) / Math.sqrt(squares[at] + 1e-9);
    });
  }
  return Object.fromEntries(names.map((name, at) => [name, Math.round(weights[at] * 20) / 20 + 0]));
}

/** Each trial with the fate of the selector that weights learned without its app put first. */
export function crossValidated(trials, settings) {
  const apps = [...new Set(trials.map(({ app }) => app))].sort();
  const foldOf = ({ app }) => apps.indexOf(app) % FOLDS;
  return [...Map.groupBy(trials, foldOf)].flatMap(([fold, own]) => {
    const weights = learn(
      trials.filter((trial) => foldOf(trial) !== fold),
      settings,
    );
    return own.map((trial) => ({ ...trial, reins: firstOf(trial, weights)?.fate ?? 'broken' }));
  });
}
