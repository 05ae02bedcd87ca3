// The open flow's newest stability check.
import { create } from 'zustand';
import { isSameSelector, type Selector } from '../../core/language/element/selector.ts';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { oneAtATime } from '../state/one-at-a-time.ts';
import { useStudio } from '../state/studio.ts';

export type CheckedSelector = StabilityCheck['selectors'][number];

export type LastCheck = StabilityCheck & { isStale: boolean };

export const useLastCheck = create<{ check: LastCheck | null }>(() => ({ check: null }));

// A history that cannot be read says so on the Runs page.
const read = oneAtATime(async () =>
  useLastCheck.setState({ check: await api.lab.lastCheck().catch(() => null) }),
);

export function keepCheckFresh(): void {
  const subject = (state: StudioState): string =>
    JSON.stringify([
      state.flow?.file,
      parsedFlow(state).scenario?.name,
      // Without a check, nothing can go out of date.
      useLastCheck.getState().check && state.flow?.text,
      state.project?.target,
      state.runsRevision,
    ]);
  useStudio.subscribe((now, before) => void (subject(now) !== subject(before) && read()));
}

/** The row of a selector in the file as it is now, whose lines may have moved since the check. */
export function rowOf(
  check: StabilityCheck | null,
  selector: Selector,
  line: number,
): CheckedSelector | undefined {
  return check?.selectors
    .filter((row) => row.file === check.file && isSameSelector(row.selector, selector))
    .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))[0];
}
