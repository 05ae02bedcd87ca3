// Learns the weights of repair's signs, by gradient descent on the chance of the right answer.
import { randomFrom } from './random.ts';

const [EPOCHS, BATCH, RATE, DECAY] = [20, 32, 0.02, 0.002];

/** An example has a `weight`, and `contenders` with `signs` and `isRight`. */
export function learn(examples) {
  const random = randomFrom('weights');
  const names = Object.keys(examples[0].contenders[0].signs);
  const [weights, slope, mean, spread] = [0, 0, 0, 0].map(() => new Float64Array(names.length));
  // Signs that lie around 0 are learned sooner, and the constant one makes up for it at the end.
  const centreOf = (name) => (name === 'constant' ? 0 : 0.5);
  const rows = examples.map(({ contenders, weight }) => ({
    weight,
    isRight: contenders.map((one) => one.isRight),
    inputs: contenders.map(({ signs }) =>
      Float64Array.from(names, (name) => signs[name] - centreOf(name)),
    ),
  }));

  const addSlopeOf = ({ inputs, isRight, weight }) => {
    const odds = inputs.map((input) => {
      let sum = 0;
      for (let at = 0; at < input.length; at++) sum += input[at] * weights[at];
      return Math.exp(sum);
    });
    const total = odds.reduce((sum, one) => sum + one, 1);
    const right = odds.reduce((sum, one, at) => sum + (isRight[at] ? one : 0), 0);
    for (const [one, input] of inputs.entries()) {
      const error = (weight / BATCH) * (odds[one] / total - (isRight[one] ? odds[one] / right : 0));
      for (let at = 0; at < input.length; at++) slope[at] += input[at] * error;
    }
  };

  for (let epoch = 0; epoch < EPOCHS; epoch++)
    for (const [done, row] of random.sample(rows, rows.length).entries()) {
      addSlopeOf(row);
      if ((done + 1) % BATCH !== 0) continue;
      // Adam's rule, with steps that shrink to nothing.
      for (let at = 0; at < weights.length; at++) {
        const own = slope[at] + DECAY * weights[at];
        mean[at] = 0.9 * mean[at] + 0.1 * own;
        spread[at] = 0.99 * spread[at] + 0.01 * own ** 2;
        weights[at] -= (RATE * (1 - epoch / EPOCHS) * mean[at]) / (Math.sqrt(spread[at]) + 1e-8);
      }
      slope.fill(0);
    }

  weights[names.indexOf('constant')] -= names.reduce(
    (sum, name, at) => sum + centreOf(name) * weights[at],
    0,
  );
  return Object.fromEntries(names.map((name, at) => [name, Math.round(weights[at] * 100) / 100]));
}
