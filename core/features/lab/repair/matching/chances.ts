/** A value for each sign, by its name. As weights, they say what each adds to the log of the odds. */
export type Signs = Record<string, number>;

/** That each contender is the target. What is left of 1 is the chance that none is. */
export function chancesOf(contenders: Signs[], weights: Signs): number[] {
  const odds = contenders.map((signs) =>
    Math.exp(
      Object.entries(signs).reduce((sum, [name, value]) => sum + value * (weights[name] ?? 0), 0),
    ),
  );
  const total = odds.reduce((sum, one) => sum + one, 1);
  return odds.map((one) => one / total);
}
