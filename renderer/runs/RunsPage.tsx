import { History, Play } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { Panel } from 'react-resizable-panels';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { RunList } from './RunList.tsx';
import './runs.css';
import { RunView } from './RunView.tsx';

export function RunsPage(): ReactNode {
  const revision = useStudio((state) => state.runsRevision);
  const hasFlow = useStudio((state) => state.flow !== null);
  const chosen = useView((view) => view.runUuid);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- A new revision is the reason to ask again.
  const { value: runs, fault } = useAnswer(useCallback(() => api.runs.list(), [revision]));

  if (!runs) {
    return (
      <div className="inset">
        <FaultNote fault={fault} />
      </div>
    );
  }
  const uuid = chosen ?? runs[0]?.uuid;
  if (!uuid) {
    return (
      <div className="pane">
        <Empty
          icon={History}
          title="No runs yet"
          hint="Every run is listed here, from the Studio or the command line, with a picture of each step."
        >
          {hasFlow ? (
            <CommandButton command="run.all" look="primary" icon={Play} showKeys>
              Run the flow
            </CommandButton>
          ) : (
            <CommandButton command="view.steps" look="outlined" showKeys>
              Choose a flow
            </CommandButton>
          )}
        </Empty>
      </div>
    );
  }
  return (
    <Split id="runs">
      <Panel id="list" defaultSize="21%" minSize={240}>
        <RunList runs={runs} open={uuid} />
      </Panel>
      <Divider label="the list of runs" />
      <Panel id="run" minSize={600}>
        <RunView key={uuid} uuid={uuid} />
      </Panel>
    </Split>
  );
}
