import { Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { artifactName } from '../../core/results/reports/outcome.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { aimedSide, MomentScreen, type ScreenProps } from './MomentScreen.tsx';
import type { Moment, Side } from './moments.ts';
import { type Playhead, Video } from './Video.tsx';
import { type Approval, VisualDifference } from './VisualDifference.tsx';

type View = Side | 'video' | 'baseline';

interface Props extends ScreenProps, Playhead {
  approval: Approval;
  onEnlarge?: (side: Side) => void;
}

function firstSide(moment: Moment): Side {
  if (moment.before && !moment.after) return 'before';
  return moment.status === 'failed' ? 'after' : aimedSide(moment);
}

export function MomentPicture({ approval, onEnlarge, ...props }: Props): ReactNode {
  const { run, moment, scenario, listed } = props;
  const video = artifactName(scenario.artifacts, 'video');
  const compared = moment.checks?.filter(({ ok, visual, golden }) => visual ?? (golden && !ok));
  const [choice, setChoice] = useState<{ of: Moment; view: View }>();
  // The video stays from step to step.
  const chosen = choice?.of === moment || choice?.view === 'video' ? choice.view : undefined;
  // The list of elements is of the same instant as the picture after the step.
  const view = listed ? 'after' : (chosen ?? (compared?.length ? 'baseline' : firstSide(moment)));
  const side = view === 'before' || view === 'after' ? view : undefined;
  const enlarge = side && moment[side] && onEnlarge ? () => onEnlarge(side) : undefined;
  return (
    <div className="pane" data-pane>
      <div className="pane-bar tight">
        <Choice<View>
          label="Picture"
          value={view}
          options={{
            before: 'Before',
            after: 'After',
            ...(compared?.length && {
              baseline: compared.some(({ visual }) => visual) ? 'Baseline' : 'Golden',
            }),
            ...(video && { video: 'Video' }),
          }}
          onChange={(next) => setChoice({ of: moment, view: next })}
        />
        <code className="clip grow muted moment-title">{moment.title}</code>
        {enlarge && <Button icon={Maximize2} label="Enlarge" onClick={enlarge} />}
      </div>
      {view === 'baseline' ? (
        <div className="scroll pane">
          {compared?.map((check) => (
            <VisualDifference
              key={(check.visual ?? check.golden)?.actual}
              run={run}
              check={check}
              approval={approval}
            />
          ))}
        </div>
      ) : (
        <div className="stage">
          {side && <MomentScreen {...props} side={side} onClick={enlarge} />}
          {!side && video && <Video {...props} name={video} />}
        </div>
      )}
    </div>
  );
}
