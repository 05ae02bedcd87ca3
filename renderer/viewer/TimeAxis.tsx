import type { CSSProperties, ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import { hasFailed } from '../../core/results/reports/timeline.ts';
import type { AppActivity } from '../../core/results/reports/viewer-data.ts';
import type { Moment } from './moments.ts';

const MARKS_DRAWN = 600;

interface Props {
  scenario: ScenarioRecord;
  moments: Moment[];
  at: number;
  activity: AppActivity;
  /** The epoch second that the video shows. */
  playhead: number | undefined;
  onChoose: (at: number) => void;
}

/** Steps, requests and console messages by time. The lists hold the same for the keyboard. */
export function TimeAxis({
  scenario,
  moments,
  at,
  activity,
  playhead,
  onChoose,
}: Props): ReactNode {
  const { started_at: start, duration_s: length } = scenario;
  const share = (seconds: number): string => `${(100 * seconds) / (length || 1)}%`;
  const span = (from: number, seconds = 0): CSSProperties => ({
    left: share(from - start),
    width: share(seconds),
  });
  const chooseAt = (time: number): void =>
    onChoose(
      Math.max(
        0,
        moments.findLastIndex(({ startedAt = Infinity }) => startedAt <= time),
      ),
    );
  const lane = (
    marks: { at: number; level: string; text: string; seconds?: number }[] = [],
  ): ReactNode =>
    marks
      .slice(-MARKS_DRAWN)
      .map(({ at, level, text, seconds }, key) => (
        <i
          key={key}
          data-level={level}
          title={text}
          style={span(at, seconds)}
          onClick={() => chooseAt(at)}
        />
      ));
  const requests = activity.requests?.map((one) => ({
    at: one.startedAt,
    level: hasFailed(one) ? 'error' : 'info',
    text: `${one.status ?? 'failed'} ${one.method} ${one.url}`,
    seconds: one.durationMs / 1000,
  }));

  return (
    <div
      className="time-axis"
      role="img"
      aria-label={`Steps, requests and messages over ${duration(length)}`}
    >
      <small>Steps</small>
      <div>
        {moments.map(
          ({ startedAt, seconds, status, title }, index) =>
            startedAt !== undefined && (
              <i
                key={index}
                data-status={status}
                data-current={index === at}
                title={title}
                style={span(startedAt, seconds)}
                onClick={() => onChoose(index)}
              />
            ),
        )}
        {playhead !== undefined && <b style={span(playhead)} />}
      </div>
      <small>Network</small>
      <div>{lane(requests)}</div>
      <small>Console</small>
      <div>{lane(activity.messages)}</div>
    </div>
  );
}
