import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAttempt } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Figure } from './Figure.tsx';
import type { AssertionRecord } from './types.ts';

/** A step's failed visual and golden checks, each with its approval. */
export function VisualDifference({
  checks,
  ...attempt
}: AttemptName & { checks: AssertionRecord[] }): ReactNode {
  return (
    <div className="pane" data-pane>
      {checks.map((check, at) => (
        <Difference key={at} {...attempt} check={check} />
      ))}
    </div>
  );
}

function Difference({
  uuid,
  sid,
  check: { visual, golden, reason },
}: AttemptName & { check: AssertionRecord }): ReactNode {
  const attempt = useAttempt();
  const [saved, setSaved] = useState<string>();
  const actual = (visual ?? golden)?.actual ?? '';
  const approve = async (): Promise<void> =>
    setSaved((await api.runs.approve({ uuid, sid, actual })).file);
  return (
    <>
      <div className="pane-bar">
        <b className="clip grow">{visual?.baseline_name ?? golden?.golden_name}</b>
        {saved ? (
          <span className="badge good" role="status">
            <Check />
            Saved as {saved}
          </span>
        ) : (
          <Button
            look="primary"
            icon={Check}
            disabled={attempt.pending}
            onClick={() => attempt.start(approve)}
          >
            Approve
          </Button>
        )}
      </div>
      {attempt.fault && (
        <div className="inset">
          <FaultNote fault={attempt.fault} />
        </div>
      )}
      {visual ? (
        <div className="figures">
          <Figure
            caption="Baseline"
            uuid={uuid}
            picture={visual.baseline}
            absence="There is no baseline yet."
          />
          <Figure caption="This run" uuid={uuid} picture={visual.actual} />
          {visual.diff && <Figure caption="Difference" uuid={uuid} picture={visual.diff} />}
        </div>
      ) : (
        <pre className="scroll reason moment-notes">{reason}</pre>
      )}
    </>
  );
}
