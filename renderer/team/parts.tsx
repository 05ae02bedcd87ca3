// What the team's pages are made of.
import type { ReactNode } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { useAttempt } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { refresh } from './state.ts';

export function Sheet({
  title,
  fault,
  children,
}: {
  title: string;
  fault?: Fault;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="pane" aria-label={title}>
      <div className="pane-bar run-title">
        <h2>{title}</h2>
      </div>
      <div
        className="scroll sheet team-sheet"
        tabIndex={0}
        role="group"
        aria-label={`${title}, in full`}
      >
        {fault ? <FaultNote fault={fault} /> : children}
      </div>
    </section>
  );
}

interface FormProps {
  submit: string;
  onSubmit: (values: Record<string, string>) => Promise<unknown>;
  children: ReactNode;
}

export function Form({ submit, onSubmit, children }: FormProps): ReactNode {
  const attempt = useAttempt();
  return (
    <form
      className="team-form"
      aria-label={submit}
      onSubmit={(event) => {
        const form = event.currentTarget;
        event.preventDefault();
        attempt.start(async () => {
          await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>);
          if (form.querySelector('[type=password]')) form.reset();
          refresh();
        });
      }}
    >
      {children}
      <Button look="primary" type="submit" disabled={attempt.pending}>
        {submit}
      </Button>
      <FaultNote fault={attempt.fault} />
    </form>
  );
}
