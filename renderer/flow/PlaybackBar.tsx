import type { ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { PlaybackView } from '../../core/services/studio/calls/state.ts';
import { Replaying } from '../lab/Replaying.tsx';
import { useStudio } from '../state/studio.ts';
import { showRun } from '../state/view.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { parsedFlow } from './parsed.ts';

function summary(playback: PlaybackView, total: number): string {
  const { status, purpose, next, failure, trying, isAtEnd, mayGoOn } = playback;
  if (status === 'running') {
    const verb = purpose === 'verify' ? 'Verifying' : 'Running';
    if (trying !== undefined) return `Verifying step ${trying + 1} in another way`;
    if (total === 0) return 'Opening the app';
    return `${verb} step ${Math.min(next + 1, total)} of ${total}`;
  }
  if (failure?.difference)
    return `${status === 'passed' ? 'Passed, but' : 'Failed:'} step ${(failure.index ?? 0) + 1} differs`;
  if (status === 'failed')
    return failure?.index == null ? 'Failed' : `Failed at step ${failure.index + 1}`;
  if (status === 'passed') return 'Passed';
  if (isAtEnd && (next >= total || !mayGoOn)) return 'Reached the end';
  if (next < total) return `${mayGoOn ? 'Paused' : 'Stopped'} before step ${next + 1}`;
  return mayGoOn ? 'Paused after the last step' : 'Stopped';
}

export function PlaybackBar(): ReactNode {
  const playback = useStudio((state) => (state.recording ? null : state.playback));
  const total = useStudio((state) => parsedFlow(state).scenario?.steps.length ?? 0);
  const replaying = useStudio((state) => state.replaying);
  if (replaying) {
    return (
      <div className="row playback-bar">
        <Replaying />
      </div>
    );
  }
  if (!playback) return null;
  const { status, seconds = 0, runUuid, row, note } = playback;
  const isRowShown = row && (status !== 'passed' || row.count === 1);
  return (
    <>
      <div className="row playback-bar">
        <StatusIcon status={status === 'stopped' ? 'skipped' : status} />
        <span className="clip" role="status" aria-label="Playback">
          {summary(playback, total)}
        </span>
        <span className="figure">{status !== 'running' && seconds > 0 && duration(seconds)}</span>
        {runUuid && status !== 'running' && (
          <button className="link" onClick={() => showRun(runUuid)}>
            Open the run
          </button>
        )}
      </div>
      {(row ?? note) && (
        <div className="playback-note">
          {row && (
            <p className="clip" role="status" aria-label="Data row">
              {isRowShown
                ? `Row ${row.number} of ${row.count}: ${row.cells}`
                : `All ${row.count} rows`}
            </p>
          )}
          {note && <p role="note">{note}</p>}
        </div>
      )}
    </>
  );
}
