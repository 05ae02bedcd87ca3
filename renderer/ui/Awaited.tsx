import type { ReactNode } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { FaultNote } from './FaultNote.tsx';

/** Stands where an answer will be: until it comes, or to say why it did not. */
export function Awaited({ fault }: { fault?: Fault }): ReactNode {
  return (
    <div className="inset" aria-busy={!fault}>
      {fault ? <FaultNote fault={fault} /> : <p className="muted loading">Loading…</p>}
    </div>
  );
}
