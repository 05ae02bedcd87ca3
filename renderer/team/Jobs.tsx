import { useCallback, useState, type ReactNode } from 'react';
import type { JobRow, Submission } from '../../core/hosts/team/page-calls.ts';
import { team } from '../host/host.ts';
import { usePolled } from '../state/polled.ts';
import { showRun } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { moment } from '../ui/format.ts';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';
import { Table } from '../ui/Table.tsx';
import { Sheet } from './parts.tsx';
import { change, useMay, useTeam } from './state.ts';

const listRuns = (): Promise<Submission[]> => team.jobs.list();
const listWorkers = (): ReturnType<typeof team.jobs.workers> => team.jobs.workers();

const iconOf = (state: JobRow['state']): Status =>
  state === 'queued' ? 'not run' : state === 'not run' ? 'failed' : state;

function stateOf(run: Submission): ReactNode {
  const { isDone, isCancelled, isUnroutable, needs, failed } = run;
  if (isCancelled && !isDone) return 'Cancelling';
  if (isUnroutable)
    return <span className="badge warn">No worker offers {needs.join(' and ')}</span>;
  if (!isDone) return 'Running';
  if (isCancelled) return <span className="badge">Cancelled</span>;
  return (
    <span className={failed > 0 ? 'badge bad' : 'badge good'}>
      {failed > 0 ? 'Failed' : 'Passed'}
    </span>
  );
}

function countsOf({ passed, failed, excused, finished, total }: Submission): string {
  const counts = {
    passed,
    failed,
    excused,
    cancelled: finished - passed - failed - excused,
    'to go': total - finished,
  };
  return Object.entries(counts)
    .flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []))
    .join(', ');
}

/** The failure's first line, or else the newest one. */
function gistOf(log: string): string | undefined {
  return /^(step \d+ \(|expect: |Cannot reach ).*/m.exec(log)?.[0] ?? log.trim().split('\n').at(-1);
}

export function JobsPage(): ReactNode {
  const { value: all, fault } = usePolled(listRuns);
  const project = useTeam((state) => state.project?.name);
  const runs = all?.filter((run) => run.project === project);
  const [chosen, setChosen] = useState<string>();
  const mayCancel = useMay('editor');
  const open = runs?.find(({ uuid }) => uuid === (chosen ?? uuid));
  return (
    <Sheet title="Jobs" fault={fault}>
      <div className="team-runs" tabIndex={0} role="group" aria-label="Runs on workers">
        <Table
          label="Runs on workers"
          columns={['Run', 'Started', 'By', 'Scenarios', 'State', 'Action']}
          none="Nothing has run on workers yet. Start a run under Scenarios."
          rows={runs?.map((run) => [
            run.uuid,
            <button
              className="link"
              aria-current={run === open}
              onClick={() => setChosen(run.uuid)}
            >
              {run.project} · {run.target}
            </button>,
            moment(run.startedAt),
            run.login,
            countsOf(run),
            stateOf(run),
            run.isDone ? (
              <Button look="outlined" onClick={() => showRun(run.uuid)}>
                Open the run
              </Button>
            ) : (
              mayCancel &&
              !run.isCancelled && (
                <Button look="outlined" onClick={() => change(() => team.jobs.cancel(run))}>
                  Cancel
                </Button>
              )
            ),
          ])}
        />
      </div>
      {open && <JobsOf key={open.uuid} run={open} />}
    </Sheet>
  );
}

function JobsOf({ run: { uuid, project, startedAt } }: { run: Submission }): ReactNode {
  const { value: jobs, fault } = usePolled(useCallback(() => team.jobs.of({ uuid }), [uuid]));
  return (
    <section>
      <h3 className="eyebrow">
        Jobs of {project}, {moment(startedAt)}
      </h3>
      <FaultNote fault={fault} />
      <Table
        label="Jobs"
        columns={['Scenario', 'State', 'Worker', 'Log']}
        none="It has none."
        rows={jobs?.map(({ position, scenario, state, worker, log }) => [
          String(position),
          <span className="row">
            <StatusIcon status={iconOf(state)} />
            {scenario}
          </span>,
          state,
          worker,
          log && (
            <details open={state === 'running'}>
              <summary className="clip">{gistOf(log)}</summary>
              <pre className="reason">{log}</pre>
            </details>
          ),
        ])}
      />
    </section>
  );
}

export function WorkersPage(): ReactNode {
  const { value: workers, fault } = usePolled(listWorkers);
  return (
    <Sheet title="Workers" fault={fault}>
      <Table
        label="Workers"
        columns={['Worker', 'Offers', 'Last heard']}
        none={
          <>
            None has called in the last day. Start one with{' '}
            <code>reins worker --server {location.origin}</code>
          </>
        }
        rows={workers?.map(({ id, capabilities, seenAt, isAlive }) => [
          id,
          <>
            {id}{' '}
            <span className={isAlive ? 'badge good' : 'badge'}>{isAlive ? 'alive' : 'silent'}</span>
          </>,
          <code>{capabilities.join(' ')}</code>,
          moment(seenAt),
        ])}
      />
    </Sheet>
  );
}
