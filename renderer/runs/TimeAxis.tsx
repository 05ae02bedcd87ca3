import type { CSSProperties, ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { LogEntry } from '../../core/services/studio/calls/state.ts';
import { hasFailed } from '../logs/rows.tsx';
import type { Moment } from './moments.ts';
import type { ScenarioRecord } from './types.ts';

const MARKS_DRAWN = 600;

interface Props {
  scenario: ScenarioRecord;
  moments: Moment[];
  at: number;
  activity: LogEntry[];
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
  const lane = (kind: LogEntry['kind']): ReactNode =>
    activity
      .filter((entry) => entry.kind === kind)
      .slice(-MARKS_DRAWN)
      .map((entry, key) => {
        const [level, title, seconds] =
          entry.kind === 'console'
            ? [entry.level, entry.text, 0]
            : [
                hasFailed(entry) ? 'error' : 'info',
                `${entry.status ?? 'failed'} ${entry.method} ${entry.url}`,
                entry.durationMs / 1000,
              ];
        return (
          <i
            key={key}
            data-level={level}
            title={title}
            style={span(entry.at / 1000, seconds)}
            onClick={() => chooseAt(entry.at / 1000)}
          />
        );
      });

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
      <div>{lane('request')}</div>
      <small>Console</small>
      <div>{lane('console')}</div>
    </div>
  );
}
