import { CircleCheck, CircleX, FilePlus, Play, Square } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { type Code, FRAMEWORKS } from '../../core/features/convert/studio/calls.ts';
import { api } from '../host/host.ts';
import { act, useAnswer, useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Listing } from '../export/Listing.tsx';

export function GeneratedCode({ format }: { format: string }): ReactNode {
  const emitter = format as keyof typeof FRAMEWORKS;
  const { value: plain, fault } = useAnswer(
    useCallback(() => api.conversions.code({ emitter }), [emitter]),
  );
  const [verified, setVerified] = useState<Code | null>(null);
  const [written, setWritten] = useState<string>();
  const [running, writing] = [useAttempt(), useAttempt()];
  const activity = useStudio((state) => state.replaying);
  const code = verified ?? plain;
  if (!code) return <FaultNote fault={fault} />;
  const verify = (): void => {
    setVerified(null);
    setWritten(undefined);
    running.start(() => api.conversions.verify({ emitter }).then(setVerified));
  };
  const write = (): void =>
    writing.start(() => api.conversions.write({ emitter, text: code.text }).then(setWritten));
  const note = written
    ? `Wrote ${written}`
    : code.gaps.length > 0
      ? 'Each of these is a statement that fails.'
      : code.helpers.length > 0 &&
        `It needs ${code.helpers.join(' and ')}, which are written beside it.`;

  return (
    <>
      <Listing file={code.file} text={code.text} />
      {code.gaps.length > 0 && (
        <ul className="export-notes" aria-label="Steps that fail in this code">
          {code.gaps.map((gap) => (
            <li key={gap}>{gap}</li>
          ))}
        </ul>
      )}
      {code.run && <Verdict run={code.run} framework={FRAMEWORKS[emitter]} />}
      <FaultNote fault={running.fault ?? writing.fault} />
      <div className="dialog-actions">
        <small className="grow" role="status">
          {running.pending ? `${activity ?? 'Starting'}…` : note}
        </small>
        {running.pending ? (
          <Button look="outlined" icon={Square} onClick={() => act(() => api.playback.stop())}>
            Stop
          </Button>
        ) : (
          code.canRun && (
            <Button look="outlined" icon={Play} onClick={verify}>
              Verify
            </Button>
          )
        )}
        <CopyButton look="outlined" text={code.text}>
          Copy
        </CopyButton>
        <Button
          look="primary"
          icon={FilePlus}
          disabled={written !== undefined || running.pending || writing.pending}
          onClick={write}
        >
          Write to project
        </Button>
      </div>
    </>
  );
}

function Verdict({
  run,
  framework,
}: {
  run: NonNullable<Code['run']>;
  framework: string;
}): ReactNode {
  const failed = run.outcomes.filter(({ status }) => status === 'failed');
  const verdict = run.passed ? 'Passed' : failed.length > 0 ? 'Failed' : 'No test ran';
  return (
    <section className="export-verdict" data-passed={run.passed} aria-label="Verdict">
      <b className="row">
        {run.passed ? <CircleCheck /> : <CircleX />}
        {verdict} under {framework}
      </b>
      {failed.map(({ title, failure }) => (
        <pre key={title} className="code-block">
          {`${title}\n${failure ?? ''}`}
        </pre>
      ))}
    </section>
  );
}
