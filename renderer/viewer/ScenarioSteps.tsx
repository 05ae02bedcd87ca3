import { type ReactNode, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import type { ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import type { Frame } from '../../core/language/element/element.ts';
import { CLEANUP_FAILED } from '../../core/results/reports/outcome.ts';
import { gist } from '../../core/results/reports/text.ts';
import type { AppActivity } from '../../core/results/reports/viewer-data.ts';
import '../steps/steps.css';
import { Divider, Split } from '../ui/Split.tsx';
import type { RunFiles } from './files.ts';
import { Filmstrip } from './Filmstrip.tsx';
import { MomentList } from './MomentList.tsx';
import { MomentNotes, type OpenTab } from './MomentNotes.tsx';
import { MomentPicture } from './MomentPicture.tsx';
import type { Moment, Side } from './moments.ts';
import { TimeAxis } from './TimeAxis.tsx';
import './viewer.css';
import type { Approval } from './VisualDifference.tsx';

interface Props {
  run: RunFiles;
  scenario: ScenarioRecord;
  moments: Moment[];
  at: number;
  activity: AppActivity;
  touches: boolean | undefined;
  approval: Approval;
  /** Stand above the scenario's own warnings. */
  remarks?: ReactNode;
  moreTabs?: Record<string, ReactNode>;
  onChoose: (at: number) => void;
  onEnlarge?: (side: Side) => void;
  /** Where the step is written. */
  children: ReactNode;
}

/** One attempt at a scenario, as both the Studio and report.html show it. */
export function ScenarioSteps({ remarks, ...props }: Props): ReactNode {
  const { scenario, moments, at, activity } = props;
  const { description, warnings = [], skipped_captures = [], viewport } = scenario;
  const [playhead, setPlayhead] = useState<number>();
  const [listed, setListed] = useState<Frame>();
  const [tab, setTab] = useState<OpenTab>({ name: 'Step' });
  const moment = moments[at]!;
  const expectation = scenario.expect_results.findIndex((one) => one === moment.checks?.[0]);
  const shared = { ...props, moment, unmet: activity.unmet?.[expectation] };
  const notices = [
    ...(scenario.cleanup_failures ?? []).map((text) => `${CLEANUP_FAILED} ${gist(text)}`),
    ...warnings,
    ...skipped_captures.map(({ kind, reason }) => `Not captured: ${kind}. ${reason}`),
  ];
  return (
    <>
      <div className="remarks reason">
        {description && <p>{description}</p>}
        {remarks}
        {notices.map((text, key) => (
          <p key={key} className="warning">
            {text}
          </p>
        ))}
      </div>
      <Filmstrip {...props} viewport={viewport} />
      <TimeAxis {...props} playhead={playhead} />
      <Split id="run">
        <Panel id="moments" defaultSize="33%" minSize={240}>
          <MomentList
            {...props}
            requests={activity.requests}
            onRequest={(request) => setTab({ name: 'Network', request })}
          />
        </Panel>
        <Divider label="the steps" />
        <Panel id="evidence" minSize={320}>
          <Split id="run-evidence" orientation="vertical">
            <Panel id="picture" minSize={160}>
              <MomentPicture
                {...shared}
                listed={tab.name === 'Elements' ? listed : undefined}
                playhead={playhead}
                onTime={setPlayhead}
              />
            </Panel>
            <Divider label="the details" />
            <Panel id="notes" defaultSize="36%" minSize={36}>
              <MomentNotes {...shared} tab={tab} onTab={setTab} onHover={setListed} />
            </Panel>
          </Split>
        </Panel>
      </Split>
    </>
  );
}
