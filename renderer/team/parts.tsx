// What the team's pages are made of.
import type { ReactNode } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';
import { useAttempt } from '../state/calls.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { refresh } from './state.ts';
import { TableHead } from '../ui/TableHead.tsx';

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

interface TableProps {
  label: string;
  columns: string[];
  /** Undefined while they load. Each starts with its key. */
  rows: [key: string, ...cells: ReactNode[]][] | undefined;
  none: ReactNode;
}

export function Table({ label, columns, rows, none }: TableProps): ReactNode {
  if (!rows) return <Awaited />;
  if (rows.length === 0) return <p className="muted">{none}</p>;
  return (
    <table aria-label={label} className="operations">
      <TableHead columns={columns} />
      <tbody>
        {rows.map(([key, ...cells]) => (
          <tr key={key}>
            {cells.map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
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
