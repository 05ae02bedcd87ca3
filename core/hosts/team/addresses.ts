// The addresses of the server's pages, and what they say of a failure. The commands print both.
import type { OnMain } from './page-calls.ts';

export const PAGES = '/team/';

/** With no origin, an address is relative to the pages. */
export function pageAddress(
  { origin, org, project }: { origin?: string; org: string; project?: string },
  place: Record<string, string | number | undefined> = {},
): string {
  const written = (params: typeof place): string =>
    new URLSearchParams(
      Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
    ).toString();
  return `${origin ? origin + PAGES : ''}?${written({ org, project })}#${written(place)}`;
}

export function wordsOnMain({ branch = 'the main branch', result }: OnMain): string {
  if (!result) return `It has no earlier result on ${branch} to compare with.`;
  return result.passed ? `New: it passed on ${branch}.` : `It also fails on ${branch}.`;
}
