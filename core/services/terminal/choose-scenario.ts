import { UserError } from '../../base/errors.ts';

const NAMES_LISTED = 10;

/** Those of that very name, else those whose name holds the text. They must all be one scenario. */
export function chooseScenario<Item>(
  items: Item[],
  nameOf: (item: Item) => string,
  typed: string | undefined,
  where: string,
): [Item, ...Item[]] {
  const wanted = typed?.trim().toLowerCase() ?? '';
  const exact = items.filter((item) => nameOf(item).toLowerCase() === wanted);
  const [first, ...rest] =
    exact.length > 0 ? exact : items.filter((item) => nameOf(item).toLowerCase().includes(wanted));
  if (!first)
    throw new UserError(
      typed === undefined
        ? `There is no scenario ${where}.`
        : `No scenario ${where} has "${typed}" in its name.`,
    );
  const names = [...new Set([first, ...rest].map(nameOf))];
  if (names.length === 1) return [first, ...rest];
  throw new UserError(
    `Several scenarios fit:\n${names
      .slice(0, NAMES_LISTED)
      .map((name) => `  ${name}`)
      .join('\n')}`,
    `--scenario ${JSON.stringify(names[0])}`,
  );
}
