import { ImageOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Size } from '../../core/language/element/element.ts';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { fitted, placed } from '../ui/placement.ts';
import { usePicture } from './artifacts.ts';
import { artifactOf, type Moment } from './moments.ts';
import type { ScenarioRecord } from './types.ts';
import { Video } from './Video.tsx';

type Side = 'before' | 'after';

interface Props {
  uuid: string;
  moment: Moment;
  scenario: ScenarioRecord;
  onTime: (epochSeconds: number | undefined) => void;
}

export function MomentPicture({ uuid, moment, scenario, onTime }: Props): ReactNode {
  const { viewport, artifacts, started_at, video_anchor_s: anchor = started_at } = scenario;
  const video = artifactOf(artifacts, 'video');
  const [playing, setPlaying] = useState(false);
  const [choice, setChoice] = useState<{ of: Moment; side: Side }>();
  // An action's target is on the screen before it; what a check saw, on the screen after.
  const targetSide = moment.points && moment.before ? 'before' : 'after';
  const firstSide = moment.status === 'failed' ? 'after' : targetSide;
  const side = choice?.of === moment ? choice.side : firstSide;
  const { value: picture, fault, outdated } = usePicture(uuid, moment[side]);

  return (
    <div className="pane" data-pane>
      <div className="pane-bar tight">
        <Choice
          label="Picture"
          value={playing ? 'video' : side}
          options={{ before: 'Before', after: 'After', ...(video && { video: 'Video' }) }}
          onChange={(chosen) => {
            setPlaying(chosen === 'video');
            if (chosen !== 'video') setChoice({ of: moment, side: chosen });
          }}
        />
        <code className="clip grow muted moment-title">{moment.title}</code>
      </div>
      <div className="stage">
        {playing && video ? (
          <Video uuid={uuid} name={video} anchor={anchor} at={moment.startedAt} onTime={onTime} />
        ) : picture && viewport ? (
          <div className="picture" style={fitted(viewport)}>
            <img src={picture} alt={`The screen ${side} this step`} />
            {side === targetSide && !outdated && <Target moment={moment} viewport={viewport} />}
          </div>
        ) : (
          !outdated && (
            <Empty
              icon={ImageOff}
              title="No picture"
              hint={fault?.message ?? absence(moment, side)}
            />
          )
        )}
      </div>
    </div>
  );
}

function absence({ status }: Moment, side: Side): string {
  return status === 'not run'
    ? 'The run ended before this step.'
    : `None was taken ${side} this step.`;
}

function Target({ moment, viewport }: { moment: Moment; viewport: Size }): ReactNode {
  return (
    <div className="outlines">
      {moment.frame && (
        <div
          className="outline"
          data-outline={moment.status}
          style={placed(moment.frame, viewport)}
        />
      )}
      {moment.points?.map(({ x, y }, at) => (
        <div key={at} className="tap-point" style={placed([x, y, 0, 0], viewport)} />
      ))}
    </div>
  );
}
