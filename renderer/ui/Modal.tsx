import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import type { ReactNode } from 'react';
import { useAttempt } from '../state/calls.ts';
import { closeDialog } from '../state/view.ts';
import { Button } from './Button.tsx';
import { FaultNote } from './FaultNote.tsx';
import { useReturnFocus } from './return-focus.ts';

interface ModalProps {
  title: string;
  description: ReactNode;
  wide?: boolean | 'very';
  onClose?: () => void;
  children?: ReactNode;
}

export function Modal(props: ModalProps): ReactNode {
  const { title, description, wide, onClose = closeDialog, children } = props;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          className="dialog"
          data-wide={wide}
          onCloseAutoFocus={useReturnFocus()}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <div>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="muted">{description}</Dialog.Description>
          </div>
          {children}
          <Button className="close" icon={X} label="Close" onClick={onClose} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface FormModalProps extends ModalProps {
  submit: string;
  cancel?: string;
  /** Takes the fields by their names. Without `onClose`, the dialog closes once it succeeds. */
  onSubmit: (values: Record<string, string>) => Promise<unknown>;
}

export function FormModal(props: FormModalProps): ReactNode {
  const { submit, cancel = 'Cancel', onSubmit, children, ...modal } = props;
  const attempt = useAttempt();
  return (
    <Modal {...modal}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const values = Object.fromEntries(new FormData(event.currentTarget));
          attempt.start(async () => {
            await onSubmit(values as Record<string, string>);
            if (!modal.onClose) closeDialog();
          });
        }}
      >
        {children}
        <FaultNote fault={attempt.fault} />
        <div className="dialog-actions">
          <Button look="outlined" onClick={modal.onClose ?? closeDialog}>
            {cancel}
          </Button>
          <Button look="primary" type="submit" disabled={attempt.pending}>
            {submit}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
