import type { ReactNode } from 'react';
import { join } from 'shlex';
import { duration } from '../../core/base/wording.ts';
import type { AssertionRecord, ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import { distinctArtifacts } from '../../core/results/reports/outcome.ts';
import { linkTo } from '../../core/results/reports/viewer-data.ts';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { openingMoment, type Side } from '../viewer/moments.ts';
import { ScenarioSteps } from '../viewer/ScenarioSteps.tsx';
import { index, type Loaded } from './data.ts';

export interface Place {
  scenario: Loaded;
  attempt: number;
  at: number;
  enlarged?: Side;
}

interface Props {
  scenario: Loaded;
  /** Without one, it opens on what failed. */
  place: Place | undefined;
  onMove: (place: Place) => void;
}

export function ScenarioPage({ scenario, place, onMove }: Props): ReactNode {
  const { position, attempts, moments, run, yaml, preconditions } = scenario;
  const { title, place: written } = index.rows[position]!;
  const last = attempts.at(-1)!.record;
  const { status, skip_reason, viewport } = last;
  const openingOf = (attempt: number): Place => ({
    scenario,
    attempt,
    at: openingMoment(attempts[attempt]!.record, moments[attempt]!),
  });
  const here = place ?? openingOf(Math.max(attempts.length - (status === 'flaky' ? 2 : 1), 0));
  const { record, activity, advice } = attempts[here.attempt]!;
  const { file, line } = moments[here.attempt]![here.at]!;
  const details = [
    written,
    last.engine ?? last.backend,
    last.device_name ?? last.device,
    last.device_runtime,
    viewport && `${viewport.width} × ${viewport.height}`,
    status !== 'skipped' && duration(last.duration_s),
  ];
  const standing =
    status === 'flaky'
      ? `Flaky: it failed, then passed on attempt ${attempts.length}.`
      : skip_reason && `${status === 'skipped' ? 'Skipped' : 'In quarantine'}: ${skip_reason}`;
  const labels = attempts.map(
    (one, at) => [at, `Attempt ${at + 1} ${one.record.failure ? '✕' : '✓'}`] as const,
  );
  return (
    <>
      <div className="pane-bar scenario-title">
        <StatusIcon status={status} />
        <h2>{title}</h2>
        <small className="grow">{details.filter(Boolean).join(' · ')}</small>
        {attempts.length > 1 && (
          <Choice
            label="Attempt"
            value={String(here.attempt)}
            options={Object.fromEntries(labels)}
            onChange={(attempt) => onMove(openingOf(Number(attempt)))}
          />
        )}
      </div>
      <ScenarioSteps
        key={`${position} ${here.attempt}`}
        run={run}
        scenario={record}
        moments={moments[here.attempt]!}
        at={here.at}
        activity={activity}
        touches={index.touches}
        // `reins approve` reads a scenario's last attempt only.
        approval={(check) => record === last && <Command sid={last.sid} check={check} />}
        remarks={
          <>
            {standing && <p className="warning">{standing}</p>}
            {advice && <pre className="reason">{advice}</pre>}
          </>
        }
        moreTabs={{
          ...(preconditions && {
            Preconditions: <pre className="moment-notes reason">{preconditions}</pre>,
          }),
          Files: <Files record={record} />,
          YAML: <pre className="moment-notes reason">{yaml ?? 'The YAML was not captured.'}</pre>,
        }}
        onChoose={(at) => onMove({ ...here, at })}
        onEnlarge={(enlarged) => onMove({ ...here, enlarged })}
      >
        <code className="clip muted source">{`${file}:${line}`}</code>
      </ScenarioSteps>
    </>
  );
}

function Command({ sid, check }: { sid: string; check: AssertionRecord }): ReactNode {
  const flags = check.golden ? ['--goldens'] : [];
  return (
    <p className="approval">
      If this is right, accept it:{' '}
      <code>{join(['reins', 'approve', index.runId, '--scenario', sid, ...flags])}</code>
    </p>
  );
}

function Files({ record }: { record: ScenarioRecord }): ReactNode {
  const files = distinctArtifacts(record);
  if (files.length === 0) return <Empty title="No files were kept" />;
  return (
    <ul className="inset">
      {files.map(({ name, kind }) => (
        <li key={name}>
          <a href={linkTo(name)}>{name}</a> <small>{kind}</small>
        </li>
      ))}
    </ul>
  );
}
