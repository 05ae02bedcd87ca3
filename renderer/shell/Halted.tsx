import type { ReactNode } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';

/** In place of the whole window, when it cannot go on. */
export function Halted({ title, fault }: { title: string; fault: Fault }): ReactNode {
  return (
    <main className="halted">
      <h1>{title}</h1>
      <FaultNote fault={fault} />
      <Button look="outlined" onClick={() => location.reload()}>
        Reload
      </Button>
    </main>
  );
}
