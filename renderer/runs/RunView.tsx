import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import { AdviceView } from '../ai/AdviceView.tsx';
import { api, isTeam } from '../host/host.ts';
import { RepairView } from '../lab/RepairView.tsx';
import { useAnswer } from '../state/calls.ts';
import { type RunMode, setRunMode, showRun, useView } from '../state/view.ts';
import { TrashButton } from '../team/Trash.tsx';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { moment } from '../ui/format.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Comparison } from './Comparison.tsx';
import { attemptsIn, momentsOf } from './moments.ts';
import { ScenarioSteps } from './ScenarioSteps.tsx';
import type { ScenarioRecord } from './types.ts';

export function RunView({ uuid }: { uuid: string }): ReactNode {
  const { value: run, fault } = useAnswer(useCallback(() => api.runs.get({ uuid }), [uuid]));
  const chosen = useView((view) => view.runSid);
  const mode = useView((view) => view.runMode);
  if (!run) return <Awaited fault={fault} />;
  const { manifest } = run;
  const attempts = attemptsIn(manifest);
  const scenario =
    attempts.find(({ sid }) => sid === chosen) ??
    manifest.scenarios.find(({ status }) => status === 'failed') ??
    attempts.find(({ failure }) => failure !== null) ??
    attempts[0];
  if (!scenario) return <Empty title="This run has no scenarios" />;
  const modes = {
    steps: 'Steps',
    inspect: 'Inspect',
    compare: 'Compare',
    ...(scenario.failure && !isTeam && { repair: 'Repair', explain: 'Explain' }),
  };

  return (
    <section className="pane" aria-label="Run">
      <div className="pane-bar run-title">
        <StatusIcon status={scenario.status} />
        <h2 className="clip">{scenario.scenario}</h2>
        {attempts.length > 1 && <ScenarioMenu uuid={uuid} attempts={attempts} open={scenario} />}
        <small className="clip grow" title={run.directory}>
          {manifest.target} · {moment(scenario.started_at)} · {duration(scenario.duration_s)} ·{' '}
          {manifest.chaos && `seed ${manifest.chaos.seed} · `}
          <span className="mono">{manifest.runId}</span>
        </small>
        <Choice
          label="View of the run"
          value={mode.kind}
          options={modes}
          onChange={(kind) => setRunMode({ kind })}
        />
        {isTeam && <TrashButton uuid={uuid} />}
      </div>
      <ScenarioView key={scenario.sid} uuid={uuid} scenario={scenario} mode={mode} />
    </section>
  );
}

interface ScenarioMenuProps {
  uuid: string;
  attempts: ScenarioRecord[];
  open: ScenarioRecord;
}

function ScenarioMenu({ uuid, attempts, open }: ScenarioMenuProps): ReactNode {
  const trigger = (
    <Button label="Choose a scenario">
      <span className="figure">
        {attempts.indexOf(open) + 1} of {attempts.length}
      </span>
      <ChevronsUpDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {attempts.map((one) => (
        <MenuItem
          key={one.sid}
          current={one === open}
          hint={(one.attempt ?? 1) > 1 ? `attempt ${one.attempt}` : undefined}
          onSelect={() => showRun(uuid, one.sid)}
        >
          <span className="row">
            <StatusIcon status={one.status} />
            {one.scenario}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

function ScenarioView({
  uuid,
  scenario,
  mode,
}: {
  uuid: string;
  scenario: ScenarioRecord;
  mode: RunMode;
}): ReactNode {
  const [moments] = useState(() => momentsOf(scenario));
  const failedAt = moments.findIndex(({ status }) => status === 'failed');
  const [at, setAt] = useState(Math.max(0, failedAt));
  const { sid, status, skip_reason } = scenario;
  if (status === 'skipped' || moments.length === 0)
    return (
      <Empty
        title={status === 'skipped' ? 'Skipped' : 'No steps'}
        hint={skip_reason ?? undefined}
      />
    );
  if (mode.kind === 'repair')
    return (
      <RepairView
        uuid={uuid}
        sid={sid}
        picked={mode.picked}
        tree={moments[failedAt]?.trees?.after}
      />
    );
  if (mode.kind === 'explain') return <AdviceView uuid={uuid} sid={sid} />;
  if (mode.kind === 'compare')
    return <Comparison uuid={uuid} scenario={scenario} other={mode.other} />;
  return (
    <ScenarioSteps
      uuid={uuid}
      scenario={scenario}
      moments={moments}
      at={at}
      inspects={mode.kind === 'inspect'}
      onChoose={setAt}
    />
  );
}
