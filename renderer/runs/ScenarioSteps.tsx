import { Wrench } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import { api, isTeam } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { setRunMode } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { Filmstrip } from './Filmstrip.tsx';
import { MomentList } from './MomentList.tsx';
import { MomentNotes } from './MomentNotes.tsx';
import { MomentPicture } from './MomentPicture.tsx';
import type { Moment } from './moments.ts';
import { SourceLink } from './SourceLink.tsx';
import { TimeAxis } from './TimeAxis.tsx';
import { TimeTravel } from './TimeTravel.tsx';
import type { ScenarioRecord } from './types.ts';
import { VisualDifference } from './VisualDifference.tsx';

interface Props {
  uuid: string;
  scenario: ScenarioRecord;
  moments: Moment[];
  at: number;
  /** Opens the step's screen in the inspector. */
  inspects: boolean;
  onChoose: (at: number) => void;
}

export function ScenarioSteps({
  uuid,
  scenario,
  moments,
  at,
  inspects,
  onChoose,
}: Props): ReactNode {
  const { sid, viewport } = scenario;
  const { value: activity = [] } = useAnswer(
    useCallback(() => api.runs.activity({ uuid, sid }), [uuid, sid]),
  );
  const [playhead, setPlayhead] = useState<number>();
  const current = moments[at]!;
  const filmstrip = (
    <Filmstrip uuid={uuid} moments={moments} at={at} viewport={viewport} onChoose={onChoose} />
  );
  if (inspects) {
    return (
      <>
        {filmstrip}
        <TimeTravel key={at} uuid={uuid} moment={current} />
      </>
    );
  }

  const [difference] = current.differences ?? [];
  return (
    <>
      {filmstrip}
      <TimeAxis
        scenario={scenario}
        moments={moments}
        at={at}
        activity={activity}
        playhead={playhead}
        onChoose={onChoose}
      />
      <Split id="run">
        <Panel id="moments" defaultSize="33%" minSize={240}>
          <MomentList moments={moments} at={at} onChoose={onChoose} />
        </Panel>
        <Divider label="the steps" />
        <Panel id="evidence" minSize={320}>
          <Split id="run-evidence" orientation="vertical">
            <Panel id="picture" minSize={160}>
              {difference ? (
                <VisualDifference
                  key={at}
                  uuid={uuid}
                  sid={sid}
                  checks={current.differences ?? []}
                />
              ) : (
                <MomentPicture
                  uuid={uuid}
                  moment={current}
                  scenario={scenario}
                  onTime={setPlayhead}
                />
              )}
            </Panel>
            <Divider label="the details" />
            <Panel id="notes" defaultSize="31%" minSize={36}>
              <MomentNotes moment={current} until={moments[at + 1]?.startedAt} activity={activity}>
                {current.hasBrokenSelector && !isTeam && (
                  <Button
                    className="link"
                    icon={Wrench}
                    onClick={() => setRunMode({ kind: 'repair' })}
                  >
                    Repair…
                  </Button>
                )}
                <SourceLink file={current.file ?? scenario.file} line={current.line} />
              </MomentNotes>
            </Panel>
          </Split>
        </Panel>
      </Split>
    </>
  );
}
