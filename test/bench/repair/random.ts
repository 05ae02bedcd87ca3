/** A linear congruential generator with the constants of Numerical Recipes, seeded by a name. */
export function randomFrom(seed) {
  let state = [...seed].reduce(
    (hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619),
    2166136261,
  );
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return {
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(next() * items.length)],
    sample: (items, count) =>
      items
        .map((item) => [next(), item])
        .sort(([a], [b]) => a - b)
        .slice(0, count)
        .map(([, item]) => item),
  };
}
