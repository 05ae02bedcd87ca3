import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { Button } from '../ui/Button.tsx';

interface Props {
  label: string;
  /** Its title and controls. */
  bar: ReactNode;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

/** Gives a picture the whole window. A click on it, or Esc, closes it. */
export function Enlarged({ label, bar, onClose, onKeyDown, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      className="enlarged"
      aria-label={label}
      onClick={({ target }) => (target as Element).closest('.pane-bar') ?? close()}
      onClose={onClose}
      onKeyDown={onKeyDown}
    >
      <div className="pane-bar">
        {bar}
        <Button icon={X} label="Close" keys="Esc" onClick={close} />
      </div>
      <div className="stage" tabIndex={0} role="group" aria-label="The picture">
        {children}
      </div>
    </dialog>
  );
}
