import { FileClock, Folder, FolderOpen, Import, Store, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../core/base/wording.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { DeviceForm } from '../devices/DeviceForm.tsx';
import { openProject } from '../flow/actions.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { baseName } from '../ui/format.ts';
import { RecordForm } from './RecordForm.tsx';
import './start.css';
import { devicePlatform } from './target.ts';

export function Start(): ReactNode {
  const isOnDevice = useStudio(devicePlatform) !== undefined;
  const [chosen, setChosen] = useState<'web' | 'device'>();
  const kind = chosen ?? (isOnDevice ? 'device' : 'web');
  return (
    <section className="start" aria-label="Start" data-pane>
      <div>
        <header>
          <h2>Record a flow</h2>
          <p className="muted">
            Use your app as its users do, and point at what must be true. Reins writes the steps as
            YAML that replays in CI.
          </p>
        </header>
        <div className="kind-of-app">
          <Choice
            label="Kind of app"
            value={kind}
            options={{ web: 'Web app', device: 'Android or iOS app' }}
            onChange={setChosen}
          />
          {kind === 'web' ? <RecordForm /> : <DeviceForm />}
        </div>
        <Drafts />
        <Projects />
      </div>
    </section>
  );
}

function Drafts(): ReactNode {
  const drafts = useStudio((state) => state.drafts);
  if (drafts.length === 0) return null;
  return (
    <section aria-label="Unsaved drafts">
      <h3 className="eyebrow">Unsaved drafts</h3>
      <ul className="card">
        {drafts.map(({ id, name, project, steps }) => (
          <li key={id} className="row start-row">
            <FileClock />
            <b className="clip">{name}</b>
            <span className="muted clip grow" title={project}>
              {counted(steps, 'step')} · {baseName(project)}
            </span>
            <Button look="outlined" onClick={() => act(() => api.drafts.restore({ id }))}>
              Restore
            </Button>
            <Discard id={id} name={name} />
          </li>
        ))}
      </ul>
    </section>
  );
}

/** It asks first, as a draft is the only copy of its steps. */
function Discard({ id, name }: { id: string; name: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <Button
      icon={Trash2}
      look={asking ? 'danger' : 'quiet'}
      label={`Discard ${name}`}
      onBlur={() => setAsking(false)}
      onClick={() => (asking ? act(() => api.drafts.discard({ id })) : setAsking(true))}
    >
      {asking && 'Discard for good'}
    </Button>
  );
}

function Projects(): ReactNode {
  const recents = useStudio((state) => state.recents);
  const open = useStudio((state) => state.project?.directory);
  const others = recents.filter(({ directory }) => directory !== open);
  return (
    <section aria-label="Projects">
      <h3 className="eyebrow">{others.length > 0 ? 'Recent projects' : 'Or open a project'}</h3>
      {others.length > 0 && (
        <ul className="card">
          {others.map(({ directory, name }) => (
            <li key={directory}>
              <button className="row start-row" onClick={() => openProject(directory)}>
                <Folder />
                <b className="clip">{name}</b>
                <span className="muted clip grow">{directory}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <CommandButton command="project.open" titled look="outlined" icon={FolderOpen} showKeys />
        <CommandButton command="project.demo" titled look="outlined" icon={Store} />
        <CommandButton command="flow.import" titled look="outlined" icon={Import} />
      </div>
    </section>
  );
}
