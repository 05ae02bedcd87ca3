import type { ReactNode } from 'react';
import type { ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import type { Frame } from '../../core/language/element/element.ts';
import { placed } from '../ui/placement.ts';
import { Picture } from './Figure.tsx';
import { type RunFiles, useListedTree } from './files.ts';
import type { Moment, Side } from './moments.ts';
import { Touches } from './Touches.tsx';

export interface ScreenProps {
  run: RunFiles;
  scenario: ScenarioRecord;
  moment: Moment;
  /** Draws touches over every picture, and not only the one that they were aimed at. */
  touches: boolean | undefined;
  /** Of the element that the expectation failed on. */
  unmet?: Frame | null;
  /** Of the element that is pointed at in the list. */
  listed?: Frame;
}

/** An action's target is on the screen before it; what a check saw, on the screen after. */
export function aimedSide({ step, before }: Moment): Side {
  return before && step?.actuations.length ? 'before' : 'after';
}

export function MomentScreen(props: ScreenProps & { side: Side; onClick?: () => void }): ReactNode {
  const { run, scenario, moment, side, touches, unmet, listed, onClick } = props;
  const { step, status } = moment;
  const viewport = useListedTree(run, moment.sizedBy?.[side])?.viewport ?? scenario.viewport;
  const isAimedAt = side === aimedSide(moment);
  const outline = (frame: Frame | null | undefined, look: string): ReactNode =>
    frame &&
    viewport && <div className="outline" data-outline={look} style={placed(frame, viewport)} />;
  return (
    <Picture
      run={run}
      picture={moment[side]}
      caption={`The screen ${side} this step`}
      viewport={viewport}
      absence={
        status === 'not run' ? 'This step did not run.' : `None was taken ${side} this step.`
      }
      onClick={onClick}
    >
      {(isAimedAt || status === 'failed') && outline(step?.fingerprint?.frame, status)}
      {(isAimedAt || touches) && step && viewport && <Touches step={step} viewport={viewport} />}
      {side === 'after' && outline(unmet, 'failed')}
      {outline(listed, 'listed')}
    </Picture>
  );
}
