import type { ReactNode } from 'react';
import { counted, duration } from '../../core/base/wording.ts';
import { sizeOf, totalsOf } from '../../core/engine/evidence/verdict.ts';
import type { SuiteView } from '../../core/services/studio/calls/suite.ts';
import { CLEANUP_FAILED } from '../../core/results/reports/outcome.ts';
import { showRun } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { moment } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';

const HEADLINES: Record<SuiteView['status'], [Status, string]> = {
  starting: ['running', 'Starting the app'],
  running: ['running', 'Running'],
  passed: ['passed', 'Passed'],
  failed: ['failed', 'Failed'],
  stopped: ['not run', 'Stopped'],
  refused: ['not run', 'Did not run'],
};

export function Progress({ suite }: { suite: SuiteView }): ReactNode {
  const { status, subject, target, total, tally, running, results, notes, runUuid } = suite;
  const [icon, headline] = HEADLINES[status];
  const done = sizeOf(tally);
  const counts = [
    status === 'running' && `${done} of ${total}`,
    done > 0 && totalsOf(tally),
    status === 'stopped' && total > done && `${total - done} not finished`,
    suite.uncleaned.count > 0 && `${counted(suite.uncleaned.count, 'cleanup')} failed`,
  ];
  return (
    <>
      <div className="suite-summary">
        <div className="row">
          <StatusIcon status={icon} />
          <span role="status" aria-label="Suite">
            <b>{headline}</b>
            {counts.map((count) => count && ` · ${count}`)}
          </span>
          <small className="clip grow">
            {subject} on {target} · {moment(suite.startedAt)}
          </small>
          {runUuid && (
            <Button look="outlined" onClick={() => showRun(runUuid)}>
              Open the run
            </Button>
          )}
        </div>
        {status === 'running' && <progress aria-label="Scenarios done" value={done} max={total} />}
        {notes.map((note) => (
          <small key={note} className="reason">
            <Prose text={note} />
          </small>
        ))}
        <Uncleaned {...suite.uncleaned} />
        <FaultNote fault={suite.fault} />
      </div>
      <ol className="scroll" aria-label="Results" onKeyDown={walkRows}>
        {running.map(({ sid, name, step }) => (
          <li key={sid} className="list-row run-row">
            <StatusIcon status="running" />
            <b className="clip">{name}</b>
            <small className="clip mono">{step || 'Opening the app'}</small>
          </li>
        ))}
        {results.map(({ sid, name, file, seconds, reason, ...result }, at) => (
          <li key={sid}>
            <button
              className="list-row run-row"
              aria-disabled={!runUuid}
              tabIndex={at === 0 ? 0 : -1}
              data-row
              onClick={() => runUuid && showRun(runUuid, sid)}
            >
              <StatusIcon status={result.status} />
              <span className="row">
                <b className="clip">{name}</b>
                <span className="clip muted">{file}</span>
              </span>
              <span className="figure">{duration(seconds)}</span>
              {reason && <small className="reason">{reason}</small>}
            </button>
          </li>
        ))}
        {done > results.length && (
          <li className="inset">
            <small>The run has {done - results.length} more.</small>
          </li>
        )}
      </ol>
    </>
  );
}

function Uncleaned({ count, listed }: SuiteView['uncleaned']): ReactNode {
  if (count === 0) return null;
  return (
    <div className="uncleaned reason" role="alert">
      <b>{CLEANUP_FAILED}</b>
      {listed.map(({ sid, name, reason }) => (
        <p key={sid}>
          {name}: <small>{reason}</small>
        </p>
      ))}
      {count > listed.length && <p>And {count - listed.length} more.</p>}
    </div>
  );
}
