import { Check, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { orderlessKey } from '../../core/language/element/selector.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { baseName } from '../ui/format.ts';

type Write = NonNullable<StabilityCheck['writes']>[number];

/** Whether the flow noticed an error in place of each of its writes. */
export function Writes({ check: { writes, file } }: { check: StabilityCheck }): ReactNode {
  if (!writes) return null;
  if (writes.length === 0) return <small>The flow sends no write that could be refused.</small>;
  return (
    <div className="matrix">
      <table aria-label="Writes">
        <thead>
          <tr>
            <th scope="col">Line</th>
            <th scope="col">Write</th>
            <th scope="col">If it gets an error</th>
          </tr>
        </thead>
        {writes.map((write, at) => (
          <tbody key={at}>
            <tr>
              <td className="figure" title={write.file}>
                {write.file === file ? write.line : `${baseName(write.file)}:${write.line}`}
              </td>
              <th scope="row">
                <code>{write.request}</code>
              </th>
              <td>
                <Outcome write={write} />
              </td>
            </tr>
            {write.outcome === 'unnoticed' && (
              <tr>
                <td />
                <td colSpan={2}>
                  <Offer write={write} at={at} />
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
    </div>
  );
}

function Outcome({ write: { outcome, failedAt } }: { write: Write }): ReactNode {
  if (outcome === 'unnoticed') return <span className="badge warn">the flow still passes</span>;
  if (outcome === 'noticed')
    return (
      <span className="badge good">
        <Check />
        noticed at line {failedAt}
      </span>
    );
  return (
    <span className="muted">not tried{failedAt !== null && `: line ${failedAt} fails anyway`}</span>
  );
}

function Offer({ write: { check, anchor, line }, at }: { write: Write; at: number }): ReactNode {
  const attempt = useAttempt();
  const isAdded = useStudio((state) =>
    (parsedFlow(state).scenario?.steps ?? []).some(
      (step) => check && step.at.line > line && orderlessKey(step.value) === orderlessKey(check),
    ),
  );
  if (!check)
    return <small>No check was found that holds without the error and fails with it.</small>;
  return (
    <>
      <div className="row swap">
        <small>Would notice</small>
        <code>{inlineYaml(check).replace(/^\{ (.*) \}$/s, '$1')}</code>
        {isAdded ? (
          <span className="badge good" role="status">
            <Check />
            Added
          </span>
        ) : (
          <Button
            look="outlined"
            icon={Plus}
            disabled={attempt.pending || !anchor}
            onClick={() => attempt.start(() => api.lab.addCheck({ write: at }))}
          >
            Add the check
          </Button>
        )}
      </div>
      <FaultNote fault={attempt.fault} />
    </>
  );
}
