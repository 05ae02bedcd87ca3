import { Check } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { stackAt } from '../../core/language/element/geometry.ts';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';
import type { Accepted, Repair } from '../../core/features/lab/studio/calls.ts';
import { api } from '../host/host.ts';
import { filesOf, useTree } from '../runs/artifacts.ts';
import { Figure } from '../viewer/Figure.tsx';
import { SourceLink } from '../runs/SourceLink.tsx';
import { useAnswer, useAttempt } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { setRunMode, showRun, useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Diff } from '../ui/Diff.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import './lab.css';
import { Replaying } from './Replaying.tsx';

const OUTCOMES = {
  proposed: ['good', 'Proposed'],
  declined: ['warn', 'Declined'],
  'not-a-selector': ['bad', 'Not a selector'],
};

const pick = (picked?: string): void => setRunMode({ kind: 'repair', picked });

interface Props extends AttemptName {
  picked: string | undefined;
  /** The name of the failing screen's tree. */
  tree: string | undefined;
}

export function RepairView({ uuid, sid, picked, tree: treeName }: Props): ReactNode {
  const {
    value: repair,
    fault,
    outdated,
  } = useAnswer(useCallback(() => api.lab.diagnose({ uuid, sid, picked }), [uuid, sid, picked]));
  const { value: tree } = useTree(uuid, treeName);
  if (!repair) return <Awaited fault={fault} />;
  const { before, after, outcome, reason, doubt, evidence } = repair;
  const [tone, title] = OUTCOMES[outcome];
  return (
    <section className="pane repair" aria-label="Repair" aria-busy={outdated} data-pane>
      {after && (
        <div className="figures">
          <Figure
            caption="When it passed"
            run={filesOf(before?.runUuid ?? uuid)}
            {...(before ?? after)}
            picture={before?.picture}
            absence={before ? undefined : 'No run on record has passed this step.'}
          />
          <Figure
            caption="When it failed. Click an element to use that one."
            run={filesOf(uuid)}
            {...after}
            onPoint={(point) => pick(stackAt(tree?.elements ?? [], point)[0]?.ref)}
          />
        </div>
      )}
      <div className="scroll findings" tabIndex={0} role="group" aria-label="Findings">
        <div className="row">
          <span className={`badge ${tone}`}>{title}</span>
          <p className="grow reason" role="status" aria-label="Outcome">
            <Prose text={reason} />
          </p>
          {picked && (
            <button className="link" onClick={() => pick()}>
              Undo the pick
            </button>
          )}
          <SourceLink file={repair.file} line={repair.line} />
        </div>
        {doubt !== null && (
          <div className="row">
            <span className="badge warn">Check the meaning</span>
            <p className="grow reason">{doubt}</p>
          </div>
        )}
        {evidence.map((text) => (
          <pre key={text} className="reason">
            {text}
          </pre>
        ))}
        {outcome === 'proposed' ? <Proposal repair={repair} /> : <Candidates repair={repair} />}
      </div>
      {outcome === 'proposed' && (
        <Accept key={picked} request={{ uuid, sid, picked }} disabled={outdated} />
      )}
    </section>
  );
}

function Proposal({ repair: { diff, changes, otherUses } }: { repair: Repair }): ReactNode {
  return (
    <>
      <Diff text={diff ?? ''} />
      {changes.length > 0 && (
        <dl className="facts" aria-label="What changed">
          {changes.flatMap(({ field, before, after }) => [
            <dt key={field}>{field}</dt>,
            <dd key={`${field}:`} className="mono">
              {before ?? 'none'} <span className="muted">→</span> {after ?? 'none'}
            </dd>,
          ])}
        </dl>
      )}
      {otherUses.length > 0 && (
        <div className="row other-uses">
          <small>The same selector stays as it is at</small>
          {otherUses.map(({ file, line }, at) => (
            <SourceLink key={at} file={file} line={line} />
          ))}
        </div>
      )}
    </>
  );
}

function Candidates({ repair: { candidates } }: { repair: Repair }): ReactNode {
  if (candidates.length === 0) return null;
  return (
    <div className="candidates" role="group" aria-label="Candidates">
      <small>If you know which is meant, choose it:</small>
      {candidates.map(({ ref, element, score, stoodBeside }) => (
        <button key={ref} className="alternative" onClick={() => pick(ref)}>
          <code className="grow">{element}</code>
          {stoodBeside && <span className="badge warn">was there before</span>}
          {score > 0 && <span className="figure">{Math.round(score * 100)}% alike</span>}
        </button>
      ))}
    </div>
  );
}

function Accept({
  request,
  disabled,
}: {
  request: Parameters<typeof api.lab.accept>[0];
  disabled: boolean;
}): ReactNode {
  const attempt = useAttempt();
  const busy = useStudio(isBusy);
  const [tried, setTried] = useState<Accepted>();
  const accept = async (): Promise<void> => {
    setTried(undefined);
    // Without a chosen run the page shows the newest, which the replay is about to become.
    useView.setState({ runUuid: request.uuid, runSid: request.sid });
    const accepted = await api.lab.accept(request);
    if (accepted) setTried(accepted);
    else if (useStudio.getState().flow?.dirty) useView.setState({ page: 'flow' });
  };
  return (
    <div className="accept">
      <FaultNote fault={attempt.fault} />
      {tried && <Tried {...tried} />}
      {tried?.verdict !== 'kept' && (
        <div className="row">
          <Button
            look="primary"
            icon={Check}
            disabled={disabled || busy || attempt.pending}
            onClick={() => attempt.start(accept)}
          >
            Accept and run again
          </Button>
          {attempt.pending ? (
            <Replaying />
          ) : (
            <small>The edit stays only if the step then passes.</small>
          )}
        </div>
      )}
    </div>
  );
}

function summaryOf({ verdict, reruns }: Accepted): string {
  if (verdict === 'failed') return 'The step did not pass, so the edit was taken back.';
  if (verdict === 'unreached')
    return 'The replay failed before this step, so the edit was taken back. The last run may have left its data in the app.';
  const passing = reruns.filter(({ failure }) => failure === null).length;
  if (reruns.length > 1)
    return `The repair is saved. Data rows that pass: ${passing} of ${reruns.length}.`;
  return `The repair is saved. ${passing > 0 ? 'The scenario passes.' : 'That step passes, and a later one fails.'}`;
}

function Tried(accepted: Accepted): ReactNode {
  const { verdict, reruns } = accepted;
  return (
    <div className="tried" role="status" aria-label="Result of the repair">
      <p>{summaryOf(accepted)}</p>
      {reruns.map(({ uuid, sid, scenario, failure }) => (
        <div key={uuid} className="row">
          <StatusIcon status={failure === null ? 'passed' : 'failed'} />
          <span className="grow clip" title={failure ?? undefined}>
            {scenario}
            {failure !== null && <span className="muted"> · {failure}</span>}
          </span>
          {failure !== null && verdict === 'kept' && (
            <button className="link" onClick={() => showRun(uuid, sid, { kind: 'repair' })}>
              Repair…
            </button>
          )}
          <button className="link" onClick={() => showRun(uuid, sid)}>
            Open that run
          </button>
        </div>
      ))}
    </div>
  );
}
