import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { Panel } from 'react-resizable-panels';
import { AgentPage } from '../ai/AgentPage.tsx';
import { MapPage } from '../ai/MapPage.tsx';
import { DumpPage } from '../devices/DumpPage.tsx';
import { FlowList } from '../flow/FlowList.tsx';
import { FlowPane } from '../flow/FlowPane.tsx';
import { InspectorPane } from '../inspector/InspectorPane.tsx';
import { LogsPane } from '../logs/LogsPane.tsx';
import { MirrorPane } from '../mirror/MirrorPane.tsx';
import { DropZone } from '../runs/Import.tsx';
import { RunsPage } from '../runs/RunsPage.tsx';
import { Start } from '../start/Start.tsx';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { SuitePage } from '../suite/SuitePage.tsx';
import { Awaited } from '../ui/Awaited.tsx';
import { baseName } from '../ui/format.ts';
import { Divider, Split } from '../ui/Split.tsx';
import { Dialogs } from './Dialogs.tsx';
import { useConnection } from './events.ts';
import { Halted } from './Halted.tsx';
import { Notices } from './Notices.tsx';
import './shell.css';
import { TopBar } from './TopBar.tsx';
import { PANES } from '../features.ts';

// Its charts are large, and would slow the start.
const FlakyPage = lazy(async () => ({
  default: (await import('../flaky/FlakyPage.tsx')).FlakyPage,
}));

export function App(): ReactNode {
  const { ready, fault } = useConnection();
  const title = useStudio(({ flow, project }) =>
    [flow && baseName(flow.file), project?.name, 'Reins'].filter(Boolean).join(' – '),
  );
  useEffect(() => void (document.title = title), [title]);

  if (fault) return <Halted title="Not connected" fault={fault} />;
  if (!ready) return null;
  return (
    <div className="pane">
      <TopBar />
      <main className="page">
        <Page />
      </main>
      <Dialogs />
      <DropZone />
      <Notices />
    </div>
  );
}

function Page(): ReactNode {
  const page = useView((view) => view.page);
  const project = useStudio((state) => state.project?.directory);
  const hasFlow = useStudio((state) => state.flow !== null);
  const target = useStudio((state) => state.project?.target);
  const dump = useStudio((state) => state.dump);
  if (dump) return <DumpPage dump={dump} />;
  if (project && page === 'suite') return <SuitePage key={`${project} ${target}`} />;
  if (project && page === 'runs') return <RunsPage key={project} />;
  if (project && page === 'map') return <MapPage key={`${project} ${target}`} />;
  if (project && page === 'api' && PANES.ApiPage)
    return <PANES.ApiPage key={`${project} ${target}`} />;
  if (page === 'agent') return <AgentPage />;
  if (project && page === 'flaky')
    return (
      <Suspense fallback={<Awaited />}>
        <FlakyPage key={project} />
      </Suspense>
    );
  if (hasFlow) return <Workspace />;
  return (
    <div className="start-page">
      {project && <FlowList />}
      <Start key={project} />
    </div>
  );
}

/** The panes that the mirror covers stay mounted, so that nothing typed in them is lost. */
function Workspace(): ReactNode {
  const isMirrorAlone = useView((view) => view.isMirrorAlone);
  return (
    <div className="pane" data-mirror-alone={isMirrorAlone}>
      <Split id="workspace" disabled={isMirrorAlone}>
        <Panel id="flow" defaultSize="26%" minSize={260}>
          <Split id="flow-column" orientation="vertical" disabled={isMirrorAlone}>
            <Panel
              id="flows"
              defaultSize={148}
              minSize={36}
              groupResizeBehavior="preserve-pixel-size"
            >
              <FlowList />
            </Panel>
            <Divider label="the list of flows" />
            <Panel id="steps" minSize={200}>
              <FlowPane />
            </Panel>
          </Split>
        </Panel>
        <Divider label="the flow" />
        <Panel id="app" minSize={400}>
          <Split id="app-column" orientation="vertical" disabled={isMirrorAlone}>
            <Panel id="mirror" minSize={240}>
              <MirrorPane />
            </Panel>
            <Divider label="the logs" />
            <Panel id="logs" defaultSize="27%" minSize={36}>
              <LogsPane />
            </Panel>
          </Split>
        </Panel>
        <Divider label="the inspector" />
        <Panel id="inspector" defaultSize="23%" minSize={260}>
          <InspectorPane />
        </Panel>
      </Split>
    </div>
  );
}
