import { ImageOff } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Frame, Point, Size } from '../../core/language/element/element.ts';
import { Empty } from '../ui/Empty.tsx';
import { fitted, placed, pointIn } from '../ui/placement.ts';
import { usePicture } from './artifacts.ts';

interface Props {
  caption: string;
  uuid: string;
  picture: string | null | undefined;
  /** Without it the picture keeps its own shape. */
  viewport?: Size | null;
  frame?: Frame | null;
  /** Why there is no picture. */
  absence?: string;
  onPoint?: (point: Point) => void;
}

/** A stored picture with a caption, as one of several side by side. */
export function Figure({
  caption,
  uuid,
  picture,
  viewport,
  frame,
  absence,
  onPoint,
}: Props): ReactNode {
  const { value: address, fault, outdated } = usePicture(uuid, picture ?? undefined);
  const onClick = (event: MouseEvent): void =>
    void (viewport && onPoint?.(pointIn(event, viewport)));
  return (
    <figure className="pane">
      <figcaption className="clip">{caption}</figcaption>
      <div className="stage">
        {address && viewport && (
          <div
            className="picture"
            style={fitted(viewport)}
            data-picks={!!onPoint}
            onClick={onClick}
          >
            <img src={address} alt={caption} />
            <div className="outlines">
              {frame && <div className="outline" style={placed(frame, viewport)} />}
            </div>
          </div>
        )}
        {address && !viewport && <img className="own-shape" src={address} alt={caption} />}
        {!address && !outdated && (
          <Empty
            icon={ImageOff}
            title="No picture"
            hint={fault?.message ?? absence ?? 'The run kept none.'}
          />
        )}
      </div>
    </figure>
  );
}
