import { ChevronsUpDown, Wrench } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import {
  attemptsOf,
  type ScenarioRecord,
  wasCancelled,
} from '../../core/engine/evidence/manifest.ts';
import { titleOf } from '../../core/results/reports/outcome.ts';
import { AdviceView } from '../ai/AdviceView.tsx';
import { api, isTeam } from '../host/host.ts';
import { RepairView } from '../lab/RepairView.tsx';
import { useAnswer } from '../state/calls.ts';
import { type RunMode, setRunMode, showRun, useView } from '../state/view.ts';
import { Standing } from '../team/Standing.tsx';
import { useMayChangeFiles } from '../team/state.ts';
import { TrashButton } from '../team/Trash.tsx';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { moment } from '../ui/format.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';
import { Filmstrip } from '../viewer/Filmstrip.tsx';
import { momentsOf, openingMoment } from '../viewer/moments.ts';
import { ScenarioSteps } from '../viewer/ScenarioSteps.tsx';
import { Approve } from './Approve.tsx';
import { filesOf } from './artifacts.ts';
import { Comparison } from './Comparison.tsx';
import { SourceLink } from './SourceLink.tsx';
import { TimeTravel } from './TimeTravel.tsx';

const statusOf = (one: ScenarioRecord): Status => (wasCancelled(one) ? 'cancelled' : one.status);

export function RunView({ uuid }: { uuid: string }): ReactNode {
  const { value: run, fault } = useAnswer(useCallback(() => api.runs.get({ uuid }), [uuid]));
  const chosen = useView((view) => view.runSid);
  const asked = useView((view) => view.runMode);
  if (!run) return <Awaited fault={fault} />;
  const { manifest } = run;
  const attempts = manifest.scenarios.flatMap(attemptsOf);
  const scenario =
    attempts.find(({ sid }) => sid === chosen) ??
    manifest.scenarios.find((one) => statusOf(one) === 'failed') ??
    attempts.find(({ failure }) => failure !== null) ??
    attempts[0];
  if (!scenario) return <Empty title="This run has no scenarios" />;
  if (chosen && chosen !== scenario.sid)
    return <Empty title={`This run has no scenario ${chosen}`} />;
  const modes = {
    steps: 'Steps',
    inspect: 'Inspect',
    compare: 'Compare',
    ...(scenario.failure && !isTeam && { repair: 'Repair', explain: 'Explain' }),
  };
  const cancelled = manifest.scenarios.filter(wasCancelled);
  const { gitBranch, gitRevision } = manifest.provenance;
  const mode: RunMode = asked.kind in modes ? asked : { kind: 'steps' };

  return (
    <section className="pane" aria-label="Run">
      <div className="pane-bar run-title">
        <StatusIcon status={statusOf(scenario)} />
        <h2 className="clip">{titleOf(scenario)}</h2>
        {attempts.length > 1 && <ScenarioMenu uuid={uuid} attempts={attempts} open={scenario} />}
        <small className="clip grow" title={run.directory}>
          {manifest.target} · {moment(scenario.started_at)} · {duration(scenario.duration_s)} ·{' '}
          {manifest.chaos && `seed ${manifest.chaos.seed} · `}
          {gitBranch && `${gitBranch} · `}
          {gitRevision && `${gitRevision.slice(0, 8)} · `}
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
      {isTeam && <Standing uuid={uuid} sid={scenario.sid} />}
      {scenario.unreachable && (
        <p className="run-note">The app could not be reached, so this counts in no flake rate.</p>
      )}
      {cancelled.length > 0 && (
        <details className="run-note" open={cancelled.length <= 10}>
          <summary>
            Cancelled. {cancelled.length} of {manifest.scenarios.length} did not run to their end.
          </summary>
          <p className="scroll">{cancelled.map((one) => titleOf(one)).join(', ')}</p>
        </details>
      )}
      <ScenarioView
        key={scenario.sid}
        uuid={uuid}
        scenario={scenario}
        mode={mode}
        touches={manifest.touch_markers}
      />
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
            <StatusIcon status={statusOf(one)} />
            {titleOf(one)}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}

interface ScenarioProps {
  uuid: string;
  scenario: ScenarioRecord;
  mode: RunMode;
  touches: boolean | undefined;
}

function ScenarioView({ uuid, scenario, mode, touches }: ScenarioProps): ReactNode {
  const { sid, status, skip_reason } = scenario;
  const [moments] = useState(() => momentsOf(scenario));
  const step = useView((view) => view.runStep);
  const at = step !== null && moments[step] ? step : openingMoment(scenario, moments);
  const setAt = (runStep: number): void => useView.setState({ runUuid: uuid, runStep });
  const activity = useAnswer(useCallback(() => api.runs.activity({ uuid, sid }), [uuid, sid]));
  const mayApprove = useMayChangeFiles();
  const current = moments[at]!;
  const walk = { run: filesOf(uuid), moments, at, onChoose: setAt };
  if (status === 'skipped') return <Empty title="Skipped" hint={skip_reason ?? undefined} />;
  if (wasCancelled(scenario) && scenario.steps.length === 0)
    return <Empty title="Cancelled" hint="It did not run." />;
  if (mode.kind === 'repair') {
    const tree = moments.find((one) => one.status === 'failed')?.trees?.after;
    return <RepairView uuid={uuid} sid={sid} picked={mode.picked} tree={tree} />;
  }
  if (mode.kind === 'explain') return <AdviceView uuid={uuid} sid={sid} />;
  if (mode.kind === 'compare')
    return <Comparison uuid={uuid} scenario={scenario} other={mode.other} />;
  if (mode.kind === 'inspect')
    return (
      <>
        <Filmstrip {...walk} viewport={scenario.viewport} />
        <TimeTravel key={at} uuid={uuid} moment={current} />
      </>
    );
  return (
    <ScenarioSteps
      {...walk}
      scenario={scenario}
      activity={activity.value ?? {}}
      touches={touches}
      approval={(check) => mayApprove && <Approve uuid={uuid} sid={sid} check={check} />}
    >
      {current.hasBrokenSelector && !isTeam && (
        <Button className="link" icon={Wrench} onClick={() => setRunMode({ kind: 'repair' })}>
          Repair…
        </Button>
      )}
      <SourceLink file={current.file} line={current.line} />
    </ScenarioSteps>
  );
}
