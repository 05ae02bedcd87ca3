import { create } from 'zustand';
import { failuresIn } from '../../core/engine/evidence/verdict.ts';
import type { SuiteRequest, SuiteView } from '../../core/services/studio/calls/suite.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useView } from '../state/view.ts';

/** What was last chosen on the Suite page. */
export const useChoice = create<Pick<SuiteRequest, 'tag' | 'workers'>>(() => ({}));

export function runSuite(request: Pick<SuiteRequest, 'tag' | 'failedIn'>): void {
  useView.setState({ page: 'suite' });
  act(() => api.suite.run({ ...request, workers: useChoice.getState().workers }));
}

export function hasFailures(suite: SuiteView | null): boolean {
  return suite?.runUuid !== undefined && failuresIn(suite.tally) > 0;
}
