import { FolderDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import { sizeOf, totalsOf } from '../../core/engine/evidence/verdict.ts';
import type { RunSummary } from '../../core/services/studio/calls/runs.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { showRun } from '../state/view.ts';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { includesText, moment } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';

const VERDICTS = { all: 'All', failed: 'Failed', passed: 'Passed' };

const statusOf = ({ ok }: RunSummary): 'passed' | 'failed' => (ok ? 'passed' : 'failed');

export function RunList({ runs, open }: { runs: RunSummary[]; open: string }): ReactNode {
  const [search, setSearch] = useState('');
  const [verdict, setVerdict] = useState<keyof typeof VERDICTS>('all');
  const shown = runs.filter(
    (run) =>
      (verdict === 'all' || verdict === statusOf(run)) &&
      includesText(
        [run.scenario, run.sourceName, run.target, run.kind, run.failure].join(' '),
        search,
      ),
  );
  const entry = shown.find(({ uuid }) => uuid === open) ?? shown[0];

  return (
    <nav className="pane" aria-label="Runs" data-pane>
      <div className="pane-bar tight">
        <SearchBox label="Filter runs" placeholder="Filter" value={search} onChange={setSearch} />
        <Choice label="Verdict" value={verdict} options={VERDICTS} onChange={setVerdict} />
      </div>
      {shown.length === 0 ? (
        <Empty title="No run fits the filter" />
      ) : (
        <ol className="scroll" onKeyDown={(event) => walkRows(event)?.click()}>
          {shown.map((run) => (
            <li key={run.uuid}>
              <button
                className="list-row run-row"
                aria-current={run.uuid === open}
                tabIndex={run === entry ? 0 : -1}
                data-row
                onClick={() => showRun(run.uuid)}
              >
                <RunWords run={run} />
              </button>
            </li>
          ))}
        </ol>
      )}
      <CommandButton command="runs.import" className="import-run" icon={FolderDown}>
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
        <b className="clip">{total > 1 && run.ok ? run.sourceName : run.scenario}</b>
        {run.kind !== 'run' && <span className="badge">{run.kind}</span>}
      </span>
      <span className="figure">{duration(run.durationSeconds)}</span>
      <small>
        {moment(run.startedAt)} · {total > 1 ? totalsOf(run) : run.target}
      </small>
    </>
  );
}
