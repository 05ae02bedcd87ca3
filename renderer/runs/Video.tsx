import { type ReactNode, useEffect, useRef } from 'react';
import { Empty } from '../ui/Empty.tsx';
import { usePicture } from './artifacts.ts';

interface Props {
  uuid: string;
  name: string;
  /** Epoch seconds: where the video starts, and where it is wound to. */
  anchor: number;
  at: number | undefined;
  onTime: (epochSeconds: number | undefined) => void;
}

export function Video({ uuid, name, anchor, at, onTime }: Props): ReactNode {
  const { value: address, fault } = usePicture(uuid, name);
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    if (video.current && at !== undefined) video.current.currentTime = at - anchor;
  }, [address, anchor, at]);
  useEffect(() => () => onTime(undefined), [onTime]);
  if (fault) return <Empty title="No video" hint={fault.message} />;
  return (
    address && (
      <video
        ref={video}
        className="own-shape"
        src={address}
        aria-label="Video of the run"
        controls
        muted
        onTimeUpdate={({ currentTarget }) => onTime(anchor + currentTarget.currentTime)}
      />
    )
  );
}
