import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { Prompt } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { FileChooser, PageDialog } from '../mirror/PagePrompts.tsx';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal, Modal } from '../ui/Modal.tsx';

const answer = (chosen: 'mine' | 'theirs' | 'stay' | 'cleanup' | 'replay' | 'cancel') => () =>
  act(() => api.prompt.answer({ answer: chosen }));

export function PromptDialog({ prompt }: { prompt: Prompt }): ReactNode {
  switch (prompt.kind) {
    case 'replay':
      return (
        <FormModal
          title="Replay to verify?"
          description={
            prompt.isForAll
              ? 'Each form of a step takes a replay of its own, so these requests may be sent up to 12 more times. They may change data.'
              : 'Reins checks a recording by replaying it from a clean state. That sends these requests, which may change data.'
          }
          submit="Replay"
          cancel="Skip"
          onClose={answer('cancel')}
          onSubmit={() => api.prompt.answer({ answer: 'replay' })}
        >
          <pre className="code-block reason">
            {[
              ...prompt.requests,
              ...(prompt.unseen
                ? [
                    `Whatever is sent by ${counted(prompt.unseen, 'step')} that did not run just now`,
                  ]
                : []),
            ].join('\n')}
          </pre>
          {prompt.offersCleanup && (
            <div className="row offer">
              <span className="grow">
                Did this create something? A cleanup removes it now, and after every run.
              </span>
              <Button look="outlined" onClick={answer('cleanup')}>
                Record a cleanup
              </Button>
            </div>
          )}
        </FormModal>
      );
    case 'rewind':
      return (
        <Modal
          title="Replay the steps first?"
          description="The app may not be where the earlier steps leave it. Replaying them from a clean state may send these requests again."
          onClose={answer('cancel')}
        >
          <pre className="code-block reason">{prompt.requests.join('\n')}</pre>
          <div className="dialog-actions">
            <Button look="outlined" onClick={answer('replay')}>
              Replay first
            </Button>
            <Button look="primary" autoFocus onClick={answer('stay')}>
              Record as it stands
            </Button>
          </div>
        </Modal>
      );
    case 'secrets':
      return (
        <FormModal
          title="This flow needs secrets"
          description="They are held in memory until Reins closes, and written to no file."
          submit="Continue"
          onClose={answer('cancel')}
          onSubmit={(values) => api.prompt.answer({ answer: 'provide', values })}
        >
          {prompt.names.map((name) => (
            <Field key={name} label={name} name={name} type="password" required />
          ))}
        </FormModal>
      );
    case 'value':
      return (
        <FormModal
          title="The model needs a value"
          description={prompt.question}
          submit="Continue"
          cancel="Take over"
          onClose={answer('cancel')}
          onSubmit={(values) => api.prompt.answer({ answer: 'provide', values })}
        >
          <Field
            label="Value"
            name="text"
            type="password"
            hint="The model does not see it, and the flow holds only a placeholder."
            required
          />
        </FormModal>
      );
    case 'dialog':
      return <PageDialog {...prompt} />;
    case 'files':
      return <FileChooser multiple={prompt.multiple} />;
    case 'conflict':
      return <Conflict file={prompt.file} theirs={prompt.theirs} />;
  }
}

function Conflict({ file, theirs }: { file: string; theirs: string }): ReactNode {
  const mine = useStudio((state) => state.flow?.text ?? '');
  return (
    <Modal
      wide
      title="The file changed on disk"
      description={`${file} also has unsaved edits here. The version that you do not choose is kept as a copy.`}
      onClose={answer('mine')}
    >
      <div className="versions">
        <Version title="Yours" text={mine} other={theirs} />
        <Version title="On disk" text={theirs} other={mine} />
      </div>
      <div className="dialog-actions">
        <Button look="outlined" onClick={answer('theirs')}>
          Use the one on disk
        </Button>
        <Button look="primary" onClick={answer('mine')}>
          Keep mine
        </Button>
      </div>
    </Modal>
  );
}

function revealFirstDifference(listing: HTMLElement | null): void {
  listing?.querySelector('mark')?.scrollIntoView({ block: 'center' });
}

function Version({
  title,
  text,
  other,
}: {
  title: string;
  text: string;
  other: string;
}): ReactNode {
  const shared = new Set(other.split(/\r?\n/));
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <pre ref={revealFirstDifference} className="code-block reason" tabIndex={0}>
        {text
          .split(/\r?\n/)
          .map((line, at) =>
            shared.has(line) ? `${line}\n` : <mark key={at}>{`${line}\n`}</mark>,
          )}
      </pre>
    </section>
  );
}
