// What the app asks of its user, and a headless page cannot show.
import type { ReactNode } from 'react';
import type { Prompt } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { notifyError } from '../state/notices.ts';
import { isRecording, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Modal } from '../ui/Modal.tsx';

/** It waits for no input, as the input that opened a dialog lasts until this answer. */
function answer(given: Parameters<typeof api.prompt.answer>[0]): void {
  api.prompt.answer(given).catch(notifyError);
}

const cancel = (): void => answer({ answer: 'cancel' });

export function PageDialog({
  dialog,
  message,
  defaultText,
}: Extract<Prompt, { kind: 'dialog' }>): ReactNode {
  const recording = useStudio(isRecording);
  return (
    <Modal
      title={dialog === 'alert' ? 'The app says' : 'The app asks'}
      description={
        recording ? 'Your answer is recorded with the step.' : 'It waits for your answer.'
      }
      onClose={cancel}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          answer({
            answer: 'provide',
            values: Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>,
          });
        }}
      >
        <p className="reason page-message">{message}</p>
        {dialog === 'prompt' && <Field label="Answer" name="text" defaultValue={defaultText} />}
        <div className="dialog-actions">
          {dialog !== 'alert' && (
            <Button look="outlined" onClick={cancel}>
              Cancel
            </Button>
          )}
          <Button look="primary" type="submit" autoFocus={dialog !== 'prompt'}>
            OK
          </Button>
        </div>
      </form>
    </Modal>
  );
}

export function FileChooser({ multiple }: { multiple: boolean }): ReactNode {
  const recording = useStudio(isRecording);
  const kept = recording
    ? 'A copy is kept in the project, in files/ beside the flow.'
    : 'Choose or drop what to give it.';
  return (
    <Modal
      title={`The app asks for ${multiple ? 'files' : 'a file'}`}
      description={kept}
      onClose={cancel}
    >
      <div className="file-field">
        <Field
          label={multiple ? 'Files' : 'File'}
          type="file"
          multiple={multiple}
          onChange={({ target }) => answer({ answer: 'provide', files: [...(target.files ?? [])] })}
        />
      </div>
    </Modal>
  );
}
