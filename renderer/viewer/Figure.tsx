import { ImageOff } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Frame, Point, Size } from '../../core/language/element/element.ts';
import { Empty } from '../ui/Empty.tsx';
import { fitted, placed, pointIn } from '../ui/placement.ts';
import { type RunFiles, usePicture } from './files.ts';

interface PictureProps {
  run: RunFiles;
  picture: string | null | undefined;
  caption: string;
  /** Without it the picture keeps its own shape. */
  viewport?: Size | null;
  /** Why there is no picture. */
  absence?: string;
  onClick?: (event: MouseEvent) => void;
  /** Shows the file, in place of an image. */
  media?: (address: string) => ReactNode;
  /** What is drawn over it. */
  children?: ReactNode;
}

/** A stored picture, to stand in a `.stage`. */
export function Picture(props: PictureProps): ReactNode {
  const { run, picture, caption, viewport, absence, onClick, media, children } = props;
  const { value: address, fault, outdated } = usePicture(run, picture);
  const hint = fault?.message ?? absence ?? 'The run kept none.';
  if (!address) return !outdated && <Empty icon={ImageOff} title="No picture" hint={hint} />;
  return (
    <div
      className={viewport ? 'picture' : 'own-shape'}
      style={viewport ? fitted(viewport) : undefined}
      data-picks={!!onClick}
      onClick={onClick}
    >
      {media ? media(address) : <img src={address} alt={caption} />}
      {viewport && !outdated && <div className="outlines">{children}</div>}
    </div>
  );
}

/** A picture with a caption, as one of several side by side. */
export function Figure({
  frame,
  onPoint,
  ...picture
}: PictureProps & { frame?: Frame | null; onPoint?: (point: Point) => void }): ReactNode {
  const { caption, viewport } = picture;
  return (
    <figure className="pane">
      <figcaption className="clip">{caption}</figcaption>
      <div className="stage">
        <Picture
          {...picture}
          onClick={
            onPoint ? (event) => viewport && onPoint(pointIn(event, viewport)) : picture.onClick
          }
        >
          {frame && viewport && <div className="outline" style={placed(frame, viewport)} />}
        </Picture>
      </div>
    </figure>
  );
}
