import { FolderDown, RotateCcw } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { duration, includesText } from '../../core/base/wording.ts';
import { failuresIn, sizeOf, totalsOf } from '../../core/engine/evidence/verdict.ts';
import type { RunSummary } from '../../core/services/studio/calls/runs.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api, isTeam } from '../host/host.ts';
import { useHistory } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { showRun } from '../state/view.ts';
import { runSuite } from '../suite/actions.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { moment } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';

const VERDICTS = { all: 'All', failed: 'Failed', passed: 'Passed' };

function statusOf({ ok, cancelled, failed, flaky }: RunSummary): 'passed' | 'failed' | 'cancelled' {
  return ok ? 'passed' : cancelled && failed + flaky === 0 ? 'cancelled' : 'failed';
}

export function RunList({ runs, open }: { runs: RunSummary[]; open: string }): ReactNode {
  const [search, setSearch] = useState('');
  const [verdict, setVerdict] = useState<keyof typeof VERDICTS>('all');
  const text = search.trim();
  // A summary names only one of its scenarios.
  const {
    value: sids = {},
    fault,
    outdated,
  } = useHistory(
    useCallback(async () => (text ? api.runs.withScenario({ text }) : undefined), [text]),
  );
  const [branch, setBranch] = useState('');
  const commit = /^[\da-f]{7,64}$/i.test(text) ? text : undefined;
  // These may be older than the runs that are listed.
  const { value: narrowed = runs } = useHistory(
    useCallback(async () => {
      const found = branch || commit ? await api.runs.list({ branch, commit }) : [];
      return found.length > 0 ? found : undefined;
    }, [branch, commit]),
  );
  const branches = [...new Set(runs.flatMap((run) => run.branch ?? []))].sort();
  const shown = narrowed.filter((run) => {
    if (branch && run.branch !== branch) return false;
    const words = [
      run.runId,
      run.branch,
      commit && run.commit,
      run.scenario,
      run.sourceName,
      run.target,
      run.kind,
      run.failure,
    ];
    const fits = run.uuid in sids || includesText(words.join(' '), text);
    return fits && (verdict === 'all' || verdict === statusOf(run));
  });
  const entry = shown.find(({ uuid }) => uuid === open) ?? shown[0];
  const hasFailures = runs.some((run) => run.uuid === open && failuresIn(run) > 0);
  const busy = useStudio(isBusy);

  return (
    <nav className="pane" aria-label="Runs" data-pane>
      <div className="pane-bar tight">
        <SearchBox label="Filter runs" placeholder="Filter" value={search} onChange={setSearch} />
        <Choice label="Verdict" value={verdict} options={VERDICTS} onChange={setVerdict} />
      </div>
      {branches.length > 1 && (
        <select
          className="run-branch"
          aria-label="Branch"
          value={branch}
          onChange={({ target }) => setBranch(target.value)}
        >
          <option value="">All branches</option>
          {branches.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
      )}
      <FaultNote fault={fault} />
      {shown.length === 0 ? (
        <Empty title={outdated ? 'Searching…' : 'No run fits the filter'} />
      ) : (
        <ol className="scroll" onKeyDown={(event) => walkRows(event)?.click()}>
          {shown.map((run) => (
            <li key={run.uuid}>
              <button
                className="list-row run-row"
                aria-current={run.uuid === open}
                tabIndex={run === entry ? 0 : -1}
                data-row
                onClick={() => showRun(run.uuid, sids[run.uuid])}
              >
                <RunWords run={run} />
              </button>
            </li>
          ))}
        </ol>
      )}
      {hasFailures && !isTeam && (
        <Button
          className="list-action"
          icon={RotateCcw}
          label="Of the run that is open"
          disabled={busy}
          onClick={() => runSuite({ failedIn: open })}
        >
          Run the failed ones again
        </Button>
      )}
      <CommandButton command="runs.import" className="list-action" icon={FolderDown}>
        Import a run…
      </CommandButton>
    </nav>
  );
}

function RunWords({ run }: { run: RunSummary }): ReactNode {
  const total = sizeOf(run);
  return (
    <>
      <StatusIcon status={statusOf(run)} />
      <span className="row">
        <b className="clip">
          {total > 1 && statusOf(run) !== 'failed' ? run.sourceName : run.scenario}
        </b>
        {!!run.cancelled && <span className="badge">Cancelled</span>}
        {total === 1 && run.quarantined > 0 && <span className="badge">Quarantined</span>}
        {run.kind !== 'run' && <span className="badge">{run.kind}</span>}
      </span>
      <span className="figure">{duration(run.durationSeconds)}</span>
      <small>
        {moment(run.startedAt)} · {total > 1 ? totalsOf(run) : run.target}
      </small>
      {run.commit && (
        <small className="clip">
          {[run.branch, run.commit.slice(0, 8)].filter(Boolean).join(' · ')}
        </small>
      )}
    </>
  );
}
