/** A name for a variable or a column, from an id or a label: `order.number` gives `orderNumber`. */
export function variableName(source: string | null | undefined, fallback: string): string {
  const words =
    source
      ?.toLowerCase()
      .match(/\p{L}+/gu)
      ?.slice(0, 3) ?? [];
  return (
    words
      .map((word, at) => (at === 0 ? word : word.replace(/^./u, (first) => first.toUpperCase())))
      .join('') || fallback
  );
}

/** Whether a run's name is that of the written scenario, or of one of its rows. */
export function isNameOf(ran: string, written: string): boolean {
  return ran === written || ran.startsWith(`${written} [row `);
}

/** The number of the data row in a run's name for a scenario, if it has one. */
export function rowIn(ran: string): string | undefined {
  return / \[row (\d+): .*\]$/s.exec(ran)?.[1];
}
