// Where in an element a pointer goes.

/** At the first or the last letter of a part of its text. */
export type TextPlace = { before: string } | { after: string };

/** A pair is in pixels from its corner. */
export type Place = [number, number] | TextPlace;

export const isInText = (at: Place | undefined): at is TextPlace =>
  Boolean(at) && !Array.isArray(at);

/** Where each occurrence starts. */
export function occurrences(whole: string, part: string): number[] {
  const starts = [];
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) starts.push(at);
  return starts;
}
