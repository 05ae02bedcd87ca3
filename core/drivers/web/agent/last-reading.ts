// Evidence reads one screen several times: around its picture, and for a fingerprint.
import type { Snapshot } from '../../../language/element/element.ts';
import { SURROUNDINGS } from '../../../language/element/fingerprint.ts';
import type { SnapshotQuery } from '../../../language/element/snapshot-query.ts';
import { type FrameAgent, unlessGone } from './frame-agents.ts';

export interface Reading {
  agent: FrameAgent;
  query: SnapshotQuery;
  snapshot: Snapshot;
  stamp: number;
}

/** Whether that reading has all that the query asks for, and the page has not changed since. */
export async function stillAnswers(
  { agent, query: earlier, snapshot, stamp }: Reading,
  query: SnapshotQuery,
): Promise<boolean> {
  const { elements, partial } = snapshot;
  const isWhole = earlier.around === undefined ? !partial : elements.length < SURROUNDINGS;
  const isEnough =
    query.around === undefined
      ? JSON.stringify(query) === JSON.stringify(earlier)
      : isWhole && elements.some(({ ref }) => ref === query.around);
  return isEnough && (await unlessGone(() => agent.call('isStampCurrent', stamp))) === true;
}
