import { type ReactNode, useEffect, useRef } from 'react';
import { Picture } from './Figure.tsx';
import type { ScreenProps } from './MomentScreen.tsx';
import { Touches } from './Touches.tsx';

/** How long a touch stays on the video after its step. */
const TOUCH_LINGERS_S = 0.5;
/** A video may show a change two frames early, and an input should start on the screen before it. */
const LEAD_S = 0.2;
/** A seek lands on a microsecond, which may be just short of the step's start. */
const SEEK_ERROR_S = 0.001;

export interface Playhead {
  /** The epoch second that the video shows. */
  playhead: number | undefined;
  onTime: (epochSeconds: number | undefined) => void;
}

export function Video(props: ScreenProps & Playhead & { name: string }): ReactNode {
  const { run, name, scenario, moment, touches, playhead = 0, onTime } = props;
  const { steps, viewport, started_at, video_anchor_s: anchor = started_at } = scenario;
  const touching = steps.filter(
    ({ started_at: from, duration_s }) =>
      touches &&
      from - LEAD_S - SEEK_ERROR_S <= playhead &&
      playhead <= from + duration_s + TOUCH_LINGERS_S,
  );
  const at = moment.step?.actuations.length ? moment.step.started_at - LEAD_S : moment.startedAt;
  const player = (address: string): ReactNode => (
    <Player address={address} anchor={anchor} at={at} onTime={onTime} />
  );
  return (
    <Picture run={run} picture={name} caption="" viewport={viewport} media={player}>
      {viewport &&
        touching.map((step) => <Touches key={step.index} step={step} viewport={viewport} />)}
    </Picture>
  );
}

interface PlayerProps extends Pick<Playhead, 'onTime'> {
  address: string;
  /** Epoch seconds: where the video starts, and where it is wound to. */
  anchor: number;
  at: number | undefined;
}

function Player({ address, anchor, at, onTime }: PlayerProps): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    if (video.current && at !== undefined) video.current.currentTime = Math.max(0, at - anchor);
  }, [anchor, at]);
  useEffect(() => () => onTime(undefined), [onTime]);
  return (
    <video
      ref={video}
      src={address}
      aria-label="Video of the run"
      controls
      muted
      onTimeUpdate={({ currentTarget }) => onTime(anchor + currentTarget.currentTime)}
    />
  );
}
