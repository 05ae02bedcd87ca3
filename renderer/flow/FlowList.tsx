import { FileText, Import, Plus, Puzzle, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { unsavedFiles } from '../../core/services/studio/calls/state.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isBusy, useStudio } from '../state/studio.ts';
import { FaultNote } from '../ui/FaultNote.tsx';
import { baseName } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { openFlow } from './actions.ts';

export function FlowList(): ReactNode {
  const project = useStudio((state) => state.project);
  const flow = useStudio((state) => state.flow);
  const drafts = useStudio((state) => state.drafts);
  const busy = useStudio(isBusy);
  const open = flow?.file;
  const components = project?.components ?? [];
  const unsaved = unsavedFiles({ project, flow, drafts });
  // A flow that has no file is listed too, so that there is a way back to it.
  const flows = [...new Set([...(project?.flows ?? []), ...unsaved])].filter(
    (file) => !components.includes(file),
  );
  const entry =
    [...flows, ...components].find((file) => file === open) ?? flows[0] ?? components[0];
  const row = (file: string, Icon: typeof FileText): ReactNode => (
    <li key={file}>
      <button
        className="list-row"
        title={file}
        aria-current={file === open}
        aria-disabled={busy}
        tabIndex={file === entry ? 0 : -1}
        data-row
        data-pane-entry={file === entry || undefined}
        onClick={() => busy || file === open || openFlow(file)}
      >
        <Icon className="muted" />
        <span className="clip">{baseName(file)}</span>
        <small className="clip grow">{subfolderOf(file)}</small>
        {unsaved.includes(file) && (
          <span className="unsaved-mark" role="img" aria-label="Not saved" title="Not saved" />
        )}
      </button>
    </li>
  );

  return (
    <nav className="pane flow-list" aria-label="Flows" data-pane>
      <div className="pane-bar">
        <h2 className="grow">Flows</h2>
        <CommandButton command="suite.choose" className="link">
          Run suite…
        </CommandButton>
        <CommandButton command="flow.import" icon={Import} />
        <CommandButton command="ai.goal" icon={Sparkles} />
        <CommandButton command="flow.new" icon={Plus} />
      </div>
      <div className="scroll" onKeyDown={walkRows}>
        {project?.fault && (
          <div className="inset">
            <FaultNote fault={project.fault} />
          </div>
        )}
        {flows.length === 0 && !project?.fault && (
          <p className="muted none">None yet. A recording appears here once it is saved.</p>
        )}
        <ul>{flows.map((file) => row(file, FileText))}</ul>
        {components.length > 0 && (
          <>
            <h3 className="eyebrow">Components</h3>
            <ul aria-label="Components">{components.map((file) => row(file, Puzzle))}</ul>
          </>
        )}
      </div>
    </nav>
  );
}

function subfolderOf(file: string): string {
  return file.slice(0, -baseName(file).length).replace(/^scenarios\/(components\/)?/, '');
}
