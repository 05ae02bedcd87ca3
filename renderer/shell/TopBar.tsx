import { ChevronDown, Command, Globe, Share, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import logo from '../../resources/icon.svg';
import { CommandButton, CommandGroup } from '../commands/CommandButton.tsx';
import { openProject } from '../flow/actions.ts';
import { api } from '../host/host.ts';
import { devicePlatform } from '../start/target.ts';
import { act } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Menu, MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { Transport } from './Transport.tsx';

export function TopBar(): ReactNode {
  const page = useView((view) => view.page);
  const hasProject = useStudio((state) => state.project !== null);
  const hasFlow = useStudio((state) => state.flow !== null);
  const hasAgent = useStudio((state) => state.agent !== null);
  return (
    <header className="top-bar" data-pane>
      <div className="row">
        <h1>
          <img src={logo} alt="Reins" width={24} height={24} />
        </h1>
        <ProjectMenu />
        {hasProject && <TargetMenu />}
        {hasProject && (
          <Choice
            label="Page"
            value={page}
            options={{
              flow: 'Flows',
              suite: 'Suite',
              runs: 'Runs',
              flaky: 'Flaky',
              map: 'Map',
              api: 'API',
              ...((hasAgent || page === 'agent') && { agent: 'Agent' }),
            }}
            onChange={(chosen) => useView.setState({ page: chosen })}
          />
        )}
      </div>
      <div className="row">{hasFlow && <Transport />}</div>
      <div className="row">
        <CommandButton command="view.palette" icon={Command} showKeys>
          Commands
        </CommandButton>
        {hasProject && (
          <CommandButton command="flow.export" icon={Share}>
            Export
          </CommandButton>
        )}
        {hasFlow && <CommandButton command="flow.save" titled look="primary" />}
      </div>
    </header>
  );
}

function ProjectMenu(): ReactNode {
  const project = useStudio((state) => state.project);
  const recents = useStudio((state) => state.recents);
  const busy = useStudio(isBusy);
  const trigger = (
    <Button className="crumb" label={project?.directory}>
      <b className="clip">{project?.name ?? 'Reins'}</b>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {recents.length > 0 && (
        <MenuGroup title="Recent projects">
          {recents.map(({ directory, name }) => (
            <MenuItem
              key={directory}
              title={directory}
              disabled={busy}
              current={directory === project?.directory}
              onSelect={() => openProject(directory)}
            >
              {name}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
      <CommandGroup
        commands={['flow.new', 'project.open', 'project.demo', 'team.open', 'ai.settings']}
      />
    </Menu>
  );
}

function TargetMenu(): ReactNode {
  const isOnDevice = useStudio(devicePlatform) !== undefined;
  const project = useStudio((state) => state.project);
  const busy = useStudio(isBusy);
  const trigger = (
    <Button className="crumb" icon={isOnDevice ? Smartphone : Globe}>
      <span className="unseen">Target:</span>
      <span className="clip">{project?.target ?? 'No target'}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {!!project?.targets.length && (
        <MenuGroup title="Targets">
          {project.targets.map(({ name, url, appId }) => (
            <MenuItem
              key={name}
              title={url || appId}
              disabled={busy}
              current={name === project.target}
              onSelect={() => act(() => api.project.useTarget({ name }))}
            >
              {name}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
      <CommandGroup commands={['target.edit', 'target.add']} />
    </Menu>
  );
}
