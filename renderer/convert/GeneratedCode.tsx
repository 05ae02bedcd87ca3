import { type ReactNode, useCallback } from 'react';
import { FRAMEWORKS } from '../../core/features/convert/studio/calls.ts';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Listing } from '../export/Listing.tsx';

export function GeneratedCode({ format }: { format: string }): ReactNode {
  const { value: code, fault } = useAnswer(
    useCallback(
      () => api.conversions.code({ emitter: format as keyof typeof FRAMEWORKS }),
      [format],
    ),
  );
  if (!code) return <FaultNote fault={fault} />;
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
      <div className="dialog-actions">
        {code.gaps.length > 0 && (
          <small className="grow">Each of these is a statement that fails.</small>
        )}
        <CopyButton look="primary" text={code.text}>
          Copy
        </CopyButton>
      </div>
    </>
  );
}
