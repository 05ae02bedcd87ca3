import { ChevronsUpDown, FilePen } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import { api } from '../host/host.ts';
import { act, useAnswer } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { showLine } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { duration, moment } from '../ui/format.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Divider, Split } from '../ui/Split.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Filmstrip } from './Filmstrip.tsx';
import { MomentList } from './MomentList.tsx';
import { MomentNotes } from './MomentNotes.tsx';
import { MomentPicture } from './MomentPicture.tsx';
import { momentsOf } from './moments.ts';
import type { Manifest, ScenarioRecord } from './types.ts';

export function RunView({ uuid }: { uuid: string }): ReactNode {
  const { value: run, fault } = useAnswer(useCallback(() => api.runs.get({ uuid }), [uuid]));
  const [chosen, setChosen] = useState<ScenarioRecord>();
  if (!run) {
    return (
      <div className="inset">
        <FaultNote fault={fault} />
      </div>
    );
  }
  const { manifest } = run;
  const { scenarios } = manifest;
  const scenario = chosen ?? scenarios.find(({ status }) => status === 'failed') ?? scenarios[0];
  if (!scenario) return <Empty title="This run has no scenarios" />;

  return (
    <section className="pane" aria-label="Run">
      <div className="pane-bar run-title">
        <StatusIcon status={scenario.status} />
        <h2 className="clip">{scenario.scenario}</h2>
        {scenarios.length > 1 && (
          <ScenarioMenu manifest={manifest} open={scenario} onChoose={setChosen} />
        )}
        <small className="clip grow">
          {manifest.target} · {moment(scenario.started_at)} · {duration(scenario.duration_s)}
        </small>
        <small className="mono" title={run.directory}>
          {manifest.runId}
        </small>
      </div>
      <ScenarioView key={scenario.sid} uuid={uuid} scenario={scenario} />
    </section>
  );
}

interface ScenarioMenuProps {
  manifest: Manifest;
  open: ScenarioRecord;
  onChoose: (scenario: ScenarioRecord) => void;
}

function ScenarioMenu({ manifest: { scenarios }, open, onChoose }: ScenarioMenuProps): ReactNode {
  const trigger = (
    <Button label="Choose a scenario">
      <span className="figure">
        {scenarios.indexOf(open) + 1} of {scenarios.length}
      </span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {scenarios.map((scenario) => (
        <MenuItem
          key={scenario.sid}
          current={scenario === open}
          onSelect={() => onChoose(scenario)}
        >
          <span className="row">
            <StatusIcon status={scenario.status} />
            {scenario.scenario}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

function ScenarioView({ uuid, scenario }: { uuid: string; scenario: ScenarioRecord }): ReactNode {
  const [moments] = useState(() => momentsOf(scenario));
  const [at, setAt] = useState(
    Math.max(
      0,
      moments.findIndex(({ status }) => status === 'failed'),
    ),
  );
  const current = moments[at];
  if (scenario.status === 'skipped' || !current) {
    return (
      <Empty
        title={scenario.status === 'skipped' ? 'Skipped' : 'No steps'}
        hint={scenario.skip_reason ?? undefined}
      />
    );
  }
  return (
    <>
      <Filmstrip
        uuid={uuid}
        moments={moments}
        at={at}
        viewport={scenario.viewport}
        onChoose={setAt}
      />
      <Split id="run">
        <Panel id="moments" defaultSize="33%" minSize={240}>
          <MomentList moments={moments} at={at} onChoose={setAt} />
        </Panel>
        <Divider label="the steps" />
        <Panel id="evidence" minSize={320}>
          <Split id="run-evidence" orientation="vertical">
            <Panel id="picture" minSize={160}>
              <MomentPicture uuid={uuid} moment={current} viewport={scenario.viewport} />
            </Panel>
            <Divider label="the details" />
            <Panel id="notes" defaultSize="31%" minSize={36}>
              <MomentNotes uuid={uuid} moment={current} scenario={scenario}>
                <SourceLink file={scenario.file} line={current.line} />
              </MomentNotes>
            </Panel>
          </Split>
        </Panel>
      </Split>
    </>
  );
}

function SourceLink({ file, line }: { file: string; line: number }): ReactNode {
  const isOpen = useStudio((state) => state.flow?.file === file);
  const canOpen = useStudio((state) => !isBusy(state) && !!state.project?.flows.includes(file));
  const open = (): void =>
    act(async () => {
      if (!isOpen) await api.flow.open({ file });
      showLine(line);
    });
  if (!isOpen && !canOpen) return <code className="clip muted source">{`${file}:${line}`}</code>;
  return (
    <Button
      className="link source"
      icon={FilePen}
      label="Open the flow at this line"
      onClick={open}
    >
      <code className="clip">{`${file}:${line}`}</code>
    </Button>
  );
}
