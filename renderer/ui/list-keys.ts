import type { KeyboardEvent } from 'react';

/** Walks a list's `[data-row]` buttons with the arrows, Home and End. Returns the row reached. */
export function walkRows(event: KeyboardEvent<HTMLElement>): HTMLElement | undefined {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-row]')];
  const at = rows.indexOf(event.target as HTMLElement);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
  if (at < 0 || to === undefined) return undefined;
  event.preventDefault();
  rows[to]?.focus();
  return rows[to];
}
