import { FilePlus, KeyRound } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { FlowView } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { useAnswer, useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { Modal } from '../ui/Modal.tsx';
import './export.css';
import { Listing } from './Listing.tsx';
import { PANES } from '../features.ts';

type Provider = 'github' | 'gitlab';

const PROVIDERS = { github: 'GitHub Actions', gitlab: 'GitLab CI' };

export function ExportDialog(): ReactNode {
  const flow = useStudio((state) => state.flow);
  const [format, setFormat] = useState<string>(flow ? 'yaml' : 'github');
  return (
    <Modal
      wide
      title="Export"
      description="The flow is a plain YAML file, and can become code that runs without Reins. A workflow runs all flows of the project in CI."
    >
      <div>
        <Choice
          label="Format"
          value={format}
          options={flow ? { yaml: 'YAML', ...PANES.code?.formats, ...PROVIDERS } : PROVIDERS}
          onChange={setFormat}
        />
      </div>
      {format in PROVIDERS ? (
        <Workflow key={format} provider={format as Provider} />
      ) : (
        flow &&
        (format === 'yaml' ? (
          <Yaml flow={flow} />
        ) : (
          PANES.code && <PANES.code.View key={format + flow.text} format={format} />
        ))
      )}
    </Modal>
  );
}

function Yaml({ flow }: { flow: FlowView }): ReactNode {
  return (
    <>
      <Listing file={flow.file} text={flow.text} />
      <div className="dialog-actions">
        {(flow.dirty || flow.isNew) && (
          <small className="grow">It has unsaved edits, which CI will not see.</small>
        )}
        <CopyButton look="primary" text={flow.text}>
          Copy
        </CopyButton>
      </div>
    </>
  );
}

function Workflow({ provider }: { provider: Provider }): ReactNode {
  const { value: workflow, fault } = useAnswer(
    useCallback(() => api.export.workflow({ provider }), [provider]),
  );
  const [written, setWritten] = useState(false);
  const attempt = useAttempt();
  if (!workflow) return <FaultNote fault={fault} />;
  const { file, text, secrets, notes, exists } = workflow;
  const write = (): void =>
    attempt.start(() => api.export.writeWorkflow({ provider }).then(() => setWritten(true)));

  return (
    <>
      <Listing file={file} text={text} />
      {secrets.length > 0 && (
        <div className="row export-secrets" role="group" aria-label="Secrets it needs">
          <KeyRound />
          <b>Secrets it needs</b>
          {secrets.map((name) => (
            <code key={name} className="badge">
              {name}
            </code>
          ))}
        </div>
      )}
      {notes.length > 0 && (
        <ul className="export-notes" aria-label="Before it runs">
          {notes.map((note) => (
            <li key={note}>
              <Prose text={note} />
            </li>
          ))}
        </ul>
      )}
      <FaultNote fault={attempt.fault} />
      <div className="dialog-actions">
        <small className="grow" role="status">
          {written
            ? `Wrote ${file}`
            : exists && 'The project already has this file. Copy what you need.'}
        </small>
        <CopyButton look="outlined" text={text}>
          Copy
        </CopyButton>
        <Button
          look="primary"
          icon={FilePlus}
          disabled={exists || written || attempt.pending}
          onClick={write}
        >
          Write to project
        </Button>
      </div>
    </>
  );
}
