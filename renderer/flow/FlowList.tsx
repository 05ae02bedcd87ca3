import { FileText, Plus, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isBusy, useStudio } from '../state/studio.ts';
import { FaultNote } from '../ui/FaultNote.tsx';
import { baseName } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { openFlow } from './actions.ts';

export function FlowList(): ReactNode {
  const project = useStudio((state) => state.project);
  const open = useStudio(({ flow }) => (flow?.isNew ? undefined : flow?.file));
  const busy = useStudio(isBusy);
  const flows = project?.flows ?? [];
  const entry = flows.find((file) => file === open) ?? flows[0];

  return (
    <nav className="pane flow-list" aria-label="Flows" data-pane>
      <div className="pane-bar">
        <h2 className="grow">Flows</h2>
        <CommandButton command="ai.goal" icon={Sparkles} />
        <CommandButton command="flow.new" icon={Plus} />
      </div>
      <div className="scroll">
        {project?.fault && (
          <div className="inset">
            <FaultNote fault={project.fault} />
          </div>
        )}
        {flows.length === 0 && !project?.fault && (
          <p className="muted none">None yet. A recording appears here once it is saved.</p>
        )}
        <ul onKeyDown={walkRows}>
          {flows.map((file) => (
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
                <FileText className="muted" />
                <span className="clip">{baseName(file)}</span>
                <small className="clip grow">{subfolderOf(file)}</small>
              </button>
            </li>
          ))}
        </ul>
      </div>
    </nav>
  );
}

function subfolderOf(file: string): string {
  return file.slice(0, -baseName(file).length).replace(/^scenarios[/\\]/, '');
}
