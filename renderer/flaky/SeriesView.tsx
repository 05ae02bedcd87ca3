import { Columns2 } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { counted, duration } from '../../core/base/wording.ts';
import type { Quarantine, RankedSeries } from '../../core/features/lab/studio/calls.ts';
import { api } from '../host/host.ts';
import { SourceLink } from '../runs/SourceLink.tsx';
import { useHistory } from '../state/calls.ts';
import { showRun } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { moment, percent } from '../ui/format.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Bars } from './Bars.tsx';
import { QuarantineButton, QuarantineMark } from './Quarantine.tsx';
import { statusOf } from './SeriesList.tsx';

interface Props {
  series: RankedSeries;
  quarantine: Quarantine | undefined;
  onChanged: () => void;
}

export function SeriesView({ series, quarantine, onChanged }: Props): ReactNode {
  const { id, scenario, file, target, runs, failed, flipRate, meanSeconds } = series;
  const { value: detail, fault } = useHistory(useCallback(() => api.lab.series({ id }), [id]));
  const results = detail?.results ?? [];
  const open = (at: number): void =>
    void (results[at] && showRun(results[at].runUuid, results[at].sid));
  return (
    <section className="pane" aria-label="Scenario" data-pane>
      <div className="pane-bar run-title">
        <StatusIcon status={statusOf(series)} />
        <h2 className="clip">{scenario}</h2>
        <small className="clip grow">
          {target} · {file}
        </small>
        <QuarantineMark quarantine={quarantine} />
        {detail?.isWritten && (
          <QuarantineButton
            id={id}
            scenario={scenario}
            quarantine={quarantine}
            onChanged={onChanged}
          />
        )}
      </div>
      <div className="scroll sheet" tabIndex={0} role="group" aria-label="Record">
        <FaultNote fault={fault} />
        <dl className="totals">
          {Object.entries({
            Failed: `${failed} of ${runs}`,
            'Flip rate': percent(flipRate),
            'Mean time': duration(meanSeconds),
          }).map(([name, value]) => (
            <div key={name}>
              <dt className="eyebrow">{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {series.class === 'flaky' && <Cause id={id} />}
        <Bars
          title="Time of each run"
          bars={results.map(({ passed, startedAt, durationSeconds }) => ({
            name: moment(startedAt),
            [passed ? 'passed' : 'failed']: durationSeconds * 1000,
          }))}
          spell={(milliseconds) => duration(milliseconds / 1000)}
          onChoose={open}
        />
      </div>
    </section>
  );
}

function Cause({ id }: { id: number }): ReactNode {
  const { value: report, fault } = useHistory(useCallback(() => api.lab.explain({ id }), [id]));
  if (!report) return <Awaited fault={fault} />;
  const {
    cause,
    passing,
    failing,
    failingElsewhere,
    step,
    failure,
    evidence,
    advice,
    newestFailing,
    newestPassing,
  } = report;
  return (
    <section className="cause" aria-label="Cause">
      <div className="row">
        <h3>Cause</h3>
        <span className={cause === 'unknown' ? 'badge' : 'badge warn'}>{cause}</span>
        <small className="grow">
          from {counted(failing, 'failing run')} and {passing} passing
          {failingElsewhere > 0 && `; ${failingElsewhere} more failed at other steps`}
        </small>
        {newestFailing && newestPassing && (
          <Button
            look="outlined"
            icon={Columns2}
            onClick={() =>
              showRun(newestFailing.runUuid, newestFailing.sid, {
                kind: 'compare',
                other: { uuid: newestPassing.runUuid, sid: newestPassing.sid },
              })
            }
          >
            Compare two runs
          </Button>
        )}
      </div>
      <dl className="facts">
        {evidence.length > 0 && <dt>Only when it fails</dt>}
        {evidence.length > 0 && <dd className="reason">{evidence.join('\n')}</dd>}
        {step && <dt>The runs part at</dt>}
        {step && (
          <dd className="row">
            <code className="clip">{step.title}</code>
            <SourceLink file={step.file} line={step.line} />
          </dd>
        )}
        <dt>The failure</dt>
        <dd className="reason">{failure}</dd>
        <dt>Try</dt>
        <dd>
          <Prose text={advice} />
        </dd>
      </dl>
    </section>
  );
}
