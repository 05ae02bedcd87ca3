import { History, Play } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import type { RunSummary } from '../../core/services/studio/calls/runs.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api, isTeam } from '../host/host.ts';
import { useHistory } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { RunList } from './RunList.tsx';
import './runs.css';
import { RunView } from './RunView.tsx';

const listRuns = (): Promise<RunSummary[]> => api.runs.list();

export function RunsPage(): ReactNode {
  const hasFlow = useStudio((state) => state.flow !== null);
  const chosen = useView((view) => view.runUuid);
  const { value: runs, fault } = useHistory(listRuns);
  // The page opens on the newest run, and a run that ends later must not take its place.
  const [opening, setOpening] = useState<string>();
  const kept = (runs?.find((run) => run.uuid === opening) ?? runs?.[0])?.uuid;
  if (kept !== opening) setOpening(kept);
  useEffect(() => {
    useView.setState({ openingRun: kept });
    return () => useView.setState({ openingRun: undefined });
  }, [kept]);
  if (!runs) return <Awaited fault={fault} />;
  const uuid = chosen ?? kept;
  if (!uuid) {
    return (
      <div className="pane">
        <Empty
          icon={History}
          title="No runs yet"
          hint={
            isTeam
              ? 'Runs arrive with `reins run --server` and `reins push`. The results of purged ones stay under Flaky.'
              : 'Every run is listed here, from the Studio or the command line, with a picture of each step. Drop a CI run on the window to import it.'
          }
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
          <CommandButton command="runs.import" look="outlined">
            Import a run…
          </CommandButton>
        </Empty>
      </div>
    );
  }
  return (
    <Split id="runs">
      <Panel id="list" defaultSize="19%" minSize={240}>
        <RunList runs={runs} open={uuid} />
      </Panel>
      <Divider label="the list of runs" />
      <Panel id="run" minSize={600}>
        <RunView key={uuid} uuid={uuid} />
      </Panel>
    </Split>
  );
}
