import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fault } from '../../core/services/studio/calls/state.ts';

/** Messages put commands and keys between backticks. */
export function Prose({ text }: { text: string }): ReactNode {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

export function FaultText({ fault }: { fault: Fault }): ReactNode {
  return (
    <>
      <p className="reason">
        <Prose text={fault.message} />
      </p>
      {fault.remedy && (
        <p className="reason muted">
          <b>Try:</b> <Prose text={fault.remedy} />
        </p>
      )}
    </>
  );
}

export function FaultNote(props: { fault?: Fault | null; children?: ReactNode }): ReactNode {
  if (!props.fault) return null;
  return (
    <div className="fault" role="alert">
      <CircleAlert />
      <div>
        <FaultText fault={props.fault} />
        {props.children}
      </div>
    </div>
  );
}
