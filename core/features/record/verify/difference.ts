// How the Studio shows a step that did not do the same as in the recording.
import type { Picture } from '../../../engine/driver.ts';
import type { Mismatch } from '../../../engine/effect/comparison.ts';
import type { Conceal } from '../../../language/element/describe.ts';
import type { PlaybackView } from '../../../services/studio/calls/state.ts';
import type { Parting } from './replay-watch.ts';

const LINES_SHOWN = 6;

export function failureOfParting(
  { position, first, mismatches, picture }: Parting,
  recorded: { line: number; picture: Picture | undefined },
  conceal: Conceal,
): NonNullable<PlaybackView['failure']> {
  const cut = (text: string | undefined): string | null =>
    text === undefined ? null : conceal(text).replace(/(?<=^.{160}).+/s, '…');
  const pairs = paired(mismatches);
  const who = first < position ? `Steps ${first + 1} to ${position + 1}` : 'This step';
  return {
    index: position,
    line: recorded.line,
    reason: `${who} did something else than in the recording.`,
    isSelector: false,
    alternatives: [],
    difference: {
      lines: pairs
        .slice(0, LINES_SHOWN)
        .map(({ then, now }) => ({ then: cut(then), now: cut(now) })),
      more: Math.max(pairs.length - LINES_SHOWN, 0),
      pictures: { then: addressOf(recorded.picture), now: addressOf(picture) },
    },
  };
}

/** What only one run showed stands beside what only the other did. */
function paired(mismatches: Mismatch[]): Mismatch[] {
  const [missing, extra] = [
    mismatches.filter(({ now }) => !now),
    mismatches.filter(({ then }) => !then),
  ];
  const lone = Array.from({ length: Math.max(missing.length, extra.length) }, (_, at) => ({
    then: missing[at]?.then,
    now: extra[at]?.now,
  }));
  return [...mismatches.filter(({ then, now }) => then && now), ...lone];
}

function addressOf(picture: Picture | undefined): string | null {
  return picture
    ? `data:image/${picture.format};base64,${Buffer.from(picture.data).toString('base64')}`
    : null;
}
